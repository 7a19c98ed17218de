"""Each sentence of advice, where it is true and where it must not appear."""

import json
import math
import random
import re

import pytest

import physics_homing as ph
from physics_homing import tuning
from physics_homing.cli import main
from physics_homing.lab import advice, evidence
from physics_homing.lab.referee import Flight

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


def test_it_first_says_what_you_would_see_and_when_to_choose_each():
    sight, when, verdict = staged(by_drive([300], [300], [300]))
    assert "you would see physics and kinematic fly almost the same path" in sight
    assert re.fullmatch("Choose physics if .*; kinematic if .*; thrust if .*", when)
    assert verdict == "Here, no drive is better than another by more than luck."


def test_a_gap_in_hits_is_given_with_its_size_and_its_reason():
    assert staged(by_drive([300, None], [300, 300], [300, 900]))[2] == (
        'Here, kinematic does best: physics hits 50%, against 100% (more of its misses are "hit a '
        'wall"); thrust hits 50%, against 100% (more of its misses are "out of time").'
    )


def test_luck_that_all_drives_share_does_not_hide_a_gap():
    def distances(drive, seed):
        return [300] * (1 + seed) + [900] * (9 - seed) + [300 if drive == "thrust" else 900]

    assert "thrust does best" in staged(distances, seeds=range(8))[2]


def test_a_gap_in_one_game_of_eight_is_luck():
    def distances(drive, seed):
        return [300, 300 if drive == "physics" and seed == 0 else 900]

    assert "no drive is better" in staged(distances, seeds=range(8))[2]


@pytest.mark.parametrize(("games", "missiles"), [(4, 1), (8, 1), (8, 30), (40, 5)])
def test_equal_drives_on_other_seeds_are_called_different_at_most_one_time_in_twenty(
    games, missiles
):
    chance = random.Random(1)

    def game():
        skill = chance.uniform(0.3, 0.9)
        hits = [chance.random() < skill for _ in range(missiles)]
        return [
            Flight(
                None if hit else "orbited",
                chance.expovariate(1),
                hit and chance.random() < 0.8,
                0,
                0,
                0,
                False,
                [],
                [],
            )
            for hit in hits
        ]

    reports = [
        advice.rank({"Here": {d: [game() for _ in range(games)] for d in ("physics", "thrust")}})[
            0
        ][0]
        for _ in range(300)
    ]
    assert sum("no drive is better" not in each for each in reports) <= 15


@pytest.mark.parametrize(
    ("t", "freedom", "chance"),
    [(12.706, 1, 0.05), (3.182, 3, 0.05), (4.604, 4, 0.01), (2.365, 7, 0.05), (2.704, 40, 0.01)],
)
def test_students_t_agrees_with_the_printed_tables(t, freedom, chance):
    assert evidence.chance_of(t, freedom) == pytest.approx(chance, rel=2e-3)


def test_the_quickest_drive_is_named_when_all_hit_alike():
    assert staged(by_drive([290], [290], [590]))[2] == (
        "Here, neither physics nor kinematic is better by more than luck, but thrust takes 2.00 s "
        "to hit, against 1.00 and 1.00 s."
    )
    slow_start = by_drive([590 * 5], [590 * 5 - 150], [590 * 5])
    verdict = staged(slow_start, ph.MissileSpec(lifetime=11), steps=30)[2]
    assert (
        "kinematic does best: physics takes 10.00 s to hit, against 9.50 s, a gap that" in verdict
    )


def test_the_time_to_hit_is_the_median_so_one_slow_missile_does_not_move_it():
    verdict = staged(by_drive([140, 140, 590], [140, 140, 140], [440, 440, 440]))[2]
    assert "thrust takes 1.50 s to hit, against 0.50 and 0.50 s" in verdict


def test_three_games_or_one_drive_are_said_to_be_too_little():
    assert "too few runs" in staged(by_drive([None], [300], [300]), seeds=[1, 2, 3])[2]
    assert "only thrust was flown" in staged(by_drive([], [], [300]), drives="thrust")[2]


def test_a_change_is_tried_only_on_request_and_for_the_best_drive():
    def last(*distances, **options):
        return staged(by_drive([None, *distances], distances, [None, *distances]), **options)[3:]

    helped = "`lifetime=4` raises the hit rate of kinematic from 50% to 100%."
    assert last(300, 1100, try_changes=True) == (helped,)
    hopeless = "No single change that was tried clearly helps kinematic."
    assert last(300, 5000, try_changes=True) == (hopeless,)
    assert last(300, try_changes=True) == last(300, 1100) == ()


@pytest.mark.slow
def test_the_verdict_agrees_with_the_table():
    result = tuning.compare(against=["wind", "inside", "still"], drives=["physics", "kinematic"])
    rates = {
        drive: [row.hit_rate for row in result.rows[4:] if (row.aids, row.drive) == ("off", drive)]
        for drive in ("physics", "kinematic")
    }
    physics, kinematic = (round(50 * sum(each)) for each in rates.values())
    sight, _, aids_off, _ = result.advice
    assert f"off course by {result.rows[2].thrown:.0f} / 0 px" in sight
    assert f"kinematic does best: physics hits {physics}%, against {kinematic}%" in aids_off


@pytest.mark.slow
@pytest.mark.parametrize("seed", ["0", "8"])
def test_the_heat_seeker_gives_no_winner_in_hits(capsys, seed):
    flags = ["--scene", "heat-seeker", "--drive", "physics", "kinematic", "--seconds", "15"]
    assert main(["compare", *flags, "--seed", seed, "--json"]) == 0
    assert "no drive is better" in json.loads(capsys.readouterr().out)["advice"][2]


def report(capsys, *flags):
    assert main(["compare", "--launches", "40", "--lifetime", "4", "--json", *flags]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.slow
def test_the_change_that_is_named_for_the_worst_situation_does_what_it_says(capsys):
    weapon = "--drive", "thrust", "--aids", "on"
    said = report(capsys, "--against", "still", "bouncing", "faster", *weapon, "--try-changes")
    ((flag, named),) = re.findall(r'^`(.*)` raises .*"bouncing".* to (\d+)%', said["advice"][-1])
    cured = report(capsys, "--against", "bouncing", *weapon, *flag.split())
    assert int(named) == round(100 * cured["rows"][-1]["hit_rate"])


def test_a_first_pass_rate_is_the_worst_figure_when_all_hit():
    trial = tuning.Trial(launches=24, near=200, cone=0.2, target_speed=90)
    result = tuning.compare(
        ph.MissileSpec(lifetime=20),
        "crossing",
        trial,
        drives="physics",
        aids="off",
        try_changes=True,
    )
    assert math.isclose(result.rows[0].hit_rate, 1)
    assert "raises the first-pass rate of physics" in result.advice[-1]


def test_a_title_is_reported_as_typed(capsys, tmp_path):
    text = 'format = 1\ntitle = ":100: [red]"\ntargets = [{ count = 1 }]\n'
    (tmp_path / "a.toml").write_text(text + "launchers = [{ automatic = true }]", "utf-8")
    assert main(["compare", "--scene", str(tmp_path / "a.toml"), "--games", "1"]) == 0
    assert ":100: [red]" in capsys.readouterr().out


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
