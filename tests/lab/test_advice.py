"""Each sentence of advice, where it is true and where it must not appear."""

import json
import math
import re

import pytest

import physics_homing as ph
from physics_homing import tuning
from physics_homing.cli import main

SHOT = ph.MissileSpec(lifetime=2)


def staged(distances, spec=SHOT, seeds=range(4), steps=9, **options):
    """The advice for a game in which `distances(drive, seed)` puts the targets straight ahead.

    A missile flies 600 px in its life, and None stands for a wall in the way.
    """

    def play(spec, seed):
        world = ph.World()
        for lane, distance in enumerate(distances(spec.drive, seed)):
            y = 9000 * lane
            if distance is None:
                world.add_wall((50, y - 900), (50, y + 900))
            world.fire((0, y), 0, spec, target=world.add_target(((distance or 300) + 19, y)))
        for _ in range(steps):
            yield world
            world.step(0.5)

    return tuning.compare_game(play, spec, seeds=seeds, **options).advice


def by_drive(physics, kinematic, thrust):
    return lambda drive, seed: {"physics": physics, "kinematic": kinematic, "thrust": thrust}[drive]


def test_equal_drives_get_no_difference_and_the_default():
    same, drive = staged(by_drive([300], [300], [300]))
    assert same.startswith("There is no difference between physics and kinematic")
    assert drive == "Take physics: no other drive clearly hits more often, or a tenth sooner."


def test_a_gap_in_hits_is_given_with_its_size_and_its_reason():
    differ, drive = staged(by_drive([300, None], [300, 300], [300, 900]))
    assert 'physics hits 50%, and kinematic 100% (physics has more "hit a wall")' in differ
    assert "no difference" not in differ and "luck" not in differ
    assert drive.startswith("Take kinematic: it hits 100%, and physics 50%")
    assert 'thrust 50% (thrust has more "out of time")' in drive


@pytest.mark.parametrize(("scatter", "differs"), [(0, True), (200, False)])
def test_a_gap_counts_only_beyond_the_spread_between_seeds(scatter, differs):
    def distances(drive, seed):
        return (
            [300]
            + [300 if drive == "physics" and seed == 0 else 900] * (scatter > 0)
            + [900 if drive == "physics" and not scatter else 300]
        )

    first = staged(distances, seeds=range(8))[0]
    assert (first.startswith("Physics and kinematic differ"), "no difference" in first) == (
        differs,
        not differs,
    )


def test_a_slower_drive_is_named_when_all_hit_alike():
    drive = staged(by_drive([290], [290], [590]))[1]
    assert drive == "Take physics: it takes 1.00 s to hit, and thrust 2.00 s."
    assert staged(by_drive([590], [590], [290]))[1].startswith("Take thrust: it takes 1.00 s")


def test_one_game_or_one_drive_is_said_to_be_too_little():
    assert "may be luck" in staged(by_drive([None], [300], [300]), seeds=[1])[0]
    alone = staged(by_drive([], [], [300]), drives="thrust")
    assert "not both flown" in alone[0] and alone[1].startswith("Only thrust was flown")
    assert not any("flown" in each for each in staged(by_drive([300], [300], [300])))


def test_a_change_is_named_only_if_it_was_tried_and_helped():
    def third(*distances):
        return staged(by_drive(*[distances] * 3), seeds=[1, 2], try_changes=True)[2:]

    assert third(300, 1100) == ("`lifetime=4` raises the hit rate of physics from 50% to 100%.",)
    assert third(300, 5000) == ("No single change that was tried clearly helps physics.",)
    assert third(300) == ()
    assert len(staged(by_drive([1100], [1100], [1100]))) == 2  # a game is replayed only if asked


@pytest.mark.slow
def test_in_an_orbit_kinematic_hits_more_often_and_far_ahead_they_are_alike():
    trial = tuning.Trial(launches=20)
    options = {"drives": ["physics", "kinematic"], "aids": "off"}
    orbits = tuning.compare(ph.MissileSpec(), "inside", trial, **options)
    rates = [round(100 * row.hit_rate) for row in orbits.rows]
    assert (
        f'"inside" with aids off: physics hits {rates[0]}%, and kinematic {rates[1]}%'
        in orbits.advice[0]
    )
    ahead = tuning.compare(SHOT, "still", tuning.Trial(launches=20, cone=0), **options)
    assert "no difference" in ahead.advice[0] and len(ahead.advice) == 2


def report(capsys, *flags):
    assert main(["compare", "--launches", "20", "--lifetime", "4", "--json", *flags]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.slow
def test_curved_aids_are_named_for_bouncing_targets_and_do_what_it_says(capsys):
    flags = "--against", "still", "bouncing", "faster", "--drive", "thrust"
    (named,) = re.findall(
        r"^`--aids curved` raises .* to (\d+)%", report(capsys, *flags)["advice"][2]
    )
    cured = report(capsys, "--against", "bouncing", "--drive", "thrust", "--aids", "curved")
    assert int(named) == round(100 * cured["rows"][0]["hit_rate"])
    assert "--aids curved" not in " ".join(cured["advice"])


def test_a_situation_that_nothing_helps_is_passed_over():
    far = tuning.Trial(launches=4, near=5000, far=5000)
    hopeless = tuning.compare(SHOT, "still", far, drives="physics", aids="on").advice[2]
    assert hopeless == 'No single change that was tried helps "still".'
    mixed = tuning.compare(
        ph.MissileSpec(lifetime=3), ["still", "inside"], far, drives="physics", aids="off"
    )
    assert mixed.advice[2].startswith('Nothing tried helps "still", but `--')


def test_a_first_pass_rate_is_the_worst_figure_when_all_hit():
    trial = tuning.Trial(launches=12, near=200, cone=0.2, target_speed=90)
    result = tuning.compare(
        ph.MissileSpec(lifetime=20), "crossing", trial, drives="physics", aids="off"
    )
    assert math.isclose(result.rows[0].hit_rate, 1)
    assert "raises the first-pass rate of physics" in result.advice[2]


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["", "--full", "--scene tracker --games 2 --seconds 3"])
def test_each_report_ends_with_the_advice_that_the_json_holds(capsys, flags):
    words = [
        "compare",
        "--lifetime",
        "1",
        *flags.split(),
        *["--launches", "2"] * ("scene" not in flags),
    ]
    assert main([*words, "--json"]) == 0
    advice = json.loads(capsys.readouterr().out)["advice"]
    assert main(words) == 0
    assert re.sub(r"\s", "", capsys.readouterr().out).endswith(re.sub(r"\s", "", "".join(advice)))


def test_a_drive_that_is_barely_sooner_does_not_replace_the_default():
    slow_start = by_drive([590 * 5], [590 * 5 - 150], [590 * 5])
    differ, drive = staged(slow_start, ph.MissileSpec(lifetime=11), steps=30)
    assert "physics takes 10.00 s to hit, and kinematic 9.50 s" in differ
    assert drive.startswith("Take physics: no other")
