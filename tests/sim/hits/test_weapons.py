"""Piercing, bouncing, splitting, arming, blasts, and the game's say in a hit."""

import itertools
import math
from collections import Counter

import numpy as np
import pymunk
import pytest
from flying import DT, TOUGH, all_events, ball, box, names, only, run, unguided
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph

any_speed = pytest.mark.parametrize("speed", [300, 90_000])
every_drive = pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])


@any_speed
@every_drive
def test_it_pierces_overlapping_enemies_once_each_and_explodes_on_the_next(speed, drive):
    world = ph.World()
    line = [world.add_target((x, 0), ph.TargetSpec(health=5)) for x in (100, 110, 120, 200, 300)]
    world.fire((0, 0), 0, unguided(speed, pierce=3, drive=drive))
    events = run(world, 1.5)
    assert names(events) == ["Hit"] * 4 + ["Explosion"]
    assert [(hit.target, hit.point.x) for hit in events[:4]] == [
        (target, pytest.approx(target.position.x - 16)) for target in line[:4]
    ]
    assert [target.health for target in line] == [4, 4, 4, 4, 5]


@pytest.mark.parametrize("targeting", ["nearest", "spread", lambda m, t: -t.serial])
def test_a_chain_takes_each_life_once(targeting):
    world = ph.World()
    group = [world.add_target(place, TOUGH) for place in ((150, 0), (260, 90), (150, 220))]
    world.fire((0, 0), 0, ph.MissileSpec(pierce=9, targeting=targeting))
    events = run(world, 8)
    assert [hit.target for hit in only(ph.Hit, events)] == group
    assert [event.target for event in only(ph.Locked, events)] == group


def test_a_respawned_target_is_a_new_life_to_a_piercing_missile():
    world = ph.World()
    world.add_target((100, 0), ph.TargetSpec(respawn=ph.Respawn(0.5)))
    world.fire((0, 0), 0, ph.MissileSpec(pierce=1))
    assert len(only(ph.Destroyed, run(world, 5))) == 2


@any_speed
@every_drive
def test_it_bounces_out_of_a_corner_in_order(speed, drive):
    world = ph.World()
    right, floor = (
        world.add_wall((103, -900), (103, 900), 0),
        world.add_wall((-900, 105), (900, 105), 0),
    )
    back = world.add_wall((-103, -900), (-103, 900), 0)
    world.fire((0, 0), math.pi / 4, unguided(speed, bounces=2, drive=drive))
    first, second, hit, _ = run(world, 2)
    assert (first.shape, *first.point, *first.normal) == (
        right,
        *map(pytest.approx, (103, 100, -1, 0)),
    )
    assert (second.shape, *second.point) == (floor, pytest.approx(98), pytest.approx(105))
    assert (hit.shape, *hit.point, *hit.normal) == (back, *map(pytest.approx, (-103, -96, 1, 0)))


@given(st.integers(0, 1000), st.sampled_from([500, 40_000]))
def test_nothing_bounces_out_of_a_closed_room(seed, speed):
    world, rng = ph.World(), np.random.default_rng(seed)
    corners = [(200 * math.cos(a), 200 * math.sin(a)) for a in (0, 1, 2.9, 4, 5.5, 0)]
    for start, end in itertools.pairwise(corners):
        world.add_wall(start, end, 0)
    salvo = world.fire_many((0, 0), rng.uniform(0, 7, 5), unguided(speed, bounces=1000))
    assert set(names(run(world, 0.5))) == {"Bounced"}
    assert all(missile.position.length < 200 for missile in salvo)
    assert [m.velocity.length for m in salvo] == pytest.approx([speed] * 5)


def test_a_wall_that_overtakes_a_bouncing_missile_explodes_it():
    world = ph.World()
    piston, _ = box(world.space, (-60, 0), (2, 400), pymunk.Body.KINEMATIC)
    piston.velocity = 3000, 0
    world.fire((0, 0), 0, unguided(bounces=50))
    assert names(run(world, 0.2))[-2:] == ["Hit", "Explosion"]


def test_children_fan_round_the_normal_and_keep_the_parents_side():
    world = ph.World()
    world.add_wall((100, -900), (100, 900), 0)
    ship, _ = ball(world.space, (0, 0))
    spec = unguided(team="blue", split=ph.Split(unguided(radius=5), count=3, fan=1))
    launcher = world.add_launcher(
        (0, 0), ph.LauncherSpec(missile=spec, turn_rate=0), angle=0.4, mount=ship
    )
    launcher.fire()[0].data = "mine"
    assert names(run(world, 0.5)) == ["Hit", "Explosion"]
    assert [math.cos(child.angle) for child in world.missiles] == pytest.approx(
        -np.cos([0.5, 0, 0.5])
    )
    assert {(c.owner, c.team, c.launcher, c.data) for c in world.missiles} == {
        (ship, "blue", launcher, "mine")
    }


def test_a_timer_splits_each_generation_at_its_exact_age():
    world = ph.World()
    child = unguided(split=ph.Split(unguided(), count=4, fan=math.tau, after=0.2))
    world.fire((0, 0), 0, unguided(split=ph.Split(child, count=2, after=0.105)))
    events = run(world, 0.5)
    assert (names(events), events[0].point) == (["Explosion"] * 3, pytest.approx((31.5, 0)))
    assert len({round(missile.angle, 6) for missile in world.missiles}) == 8


def test_children_do_not_burst_on_the_target_that_their_parent_struck():
    world = ph.World()
    world.add_target((100, 0), TOUGH, velocity=(-400, 0))
    world.fire((0, 0), 0, unguided(split=ph.Split(unguided(), fan=2)))
    assert len(only(ph.Hit, run(world, 0.2))) == 1


@pytest.mark.parametrize("counts", [(2, 2, 2, 2), (40, 40)])
def test_a_split_that_is_too_deep_or_too_large_is_refused(counts):
    spec = unguided()
    with pytest.raises(ValueError, match="limit is 1,000 in 3"):
        for count in counts:
            spec = unguided(split=ph.Split(spec, count))


def test_knockback_pushes_at_the_point_of_the_hit():
    world = ph.World()
    crate, _ = box(world.space, (100, 0), (40, 40))
    floater = world.add_target((96, 300), ph.TargetSpec(health=5, mass=4))
    world.fire_many([(0, 10), (0, 300)], 0, unguided(knockback=200))
    while world.missiles:
        world.step(DT)
    assert (*crate.velocity, crate.angular_velocity) == pytest.approx((200, 0, -10 * 200 / 1000))
    assert floater.velocity == pytest.approx((50, 0))


@any_speed
def test_it_passes_targets_until_it_is_armed_but_never_walls(speed):
    world = ph.World()
    _, far = world.add_target((100, 0)), world.add_target((200, 0))
    wall = world.add_wall((100, 400), (100, 600))
    world.fire_many([(0, 0), (0, 500)], 0, unguided(speed, arming=150 / speed))
    assert [hit.target or hit.shape for hit in only(ph.Hit, run(world, 1))] == [wall, far]


@pytest.mark.parametrize("cover", ["wall", "dome"])
def test_an_occluded_blast_spares_what_is_behind_cover(cover):
    def health(occluded):
        world = ph.World()
        if cover == "wall":
            world.add_wall((100, -25), (100, 25), 20)
        else:
            world.track(ball(world.space, (130, 0), 40, pymunk.Body.STATIC)[0], TOUGH)
        units = [
            world.add_target(p, ph.TargetSpec(radius=8, health=99)) for p in ((130, 0), (70, 40))
        ]
        world.fire((0, 0), 0, unguided(blast=ph.Blast(60, 9, occluded=occluded, falloff="none")))
        run(world, 1)
        return [unit.health for unit in units]

    assert (health(False), health(True)) == ([90, 90], [99, 90])


def test_a_negative_impulse_pulls():
    world = ph.World()
    crate, _ = ball(world.space, (0, 60))
    world.fire((0, 0), 0, unguided(0, blast=ph.Blast(100, 0, -80))).destroy()
    world.step(DT)
    assert crate.velocity == pytest.approx((0, -40))


@any_speed
@pytest.mark.parametrize("answer", ["pass", None])
def test_a_parry_sends_the_missile_back_to_kill_its_first_owner(speed, answer):
    world, asked = ph.World(), []
    boss = world.add_target((0, 0), ph.TargetSpec(team="red"))
    player = world.add_target((400, 0), ph.TargetSpec(team="blue"))

    def parry(contact):
        asked.append((contact.target, *contact.point, *contact.normal, contact.missile.position.x))
        if contact.target is player:
            contact.missile.redirect(angle=math.pi, owner=player, team="blue")
            return answer

    world.on_contact(parry)
    missile = world.fire(
        (0, 0), 0, ph.MissileSpec(speed=speed, team="red", blast=ph.Blast()), owner=boss
    )
    events = run(world, 3)
    assert asked[0] == (player, *map(pytest.approx, (384, 0, -1, 0, 381)))
    assert (boss.alive, player.health, missile.team, missile.owner) == (
        False,
        1,
        "blue",
        player.body,
    )
    assert all(boom.point.x < 20 for boom in only(ph.Explosion, events))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("pass", []), ("bounce", ["Bounced"]), ("explode", ["Hit", "Explosion"]), (None, ["Hit"])],
)
def test_on_contact_is_asked_once_and_decides(answer, expected):
    world, asked = ph.World(), []
    world.add_target((100, 0), TOUGH)
    world.on_contact(lambda contact: asked.append(1) or answer)
    world.fire((0, 0), 0, unguided(pierce=1))
    assert (names(run(world, 1)), asked) == (expected, [1])


def test_a_portal_keeps_the_rest_of_the_steps_distance():
    world = ph.World()
    world.add_wall((53, -9), (53, 9), 0)
    world.on_contact(lambda c: c.missile.redirect(position=(0, 500), angle=math.pi / 2) or "pass")
    missile = world.fire((0, 0), 0, unguided(6000))
    world.step(DT)
    assert missile.position == pytest.approx((0, 550))


@pytest.mark.parametrize("hook", ["on_contact", "on_damage"])
@pytest.mark.parametrize("answer", [lambda: 1 / 0, lambda: "boom", lambda: math.nan, lambda: True])
def test_a_bad_hook_is_named_and_the_usual_happens(hook, answer):
    def mine(question):
        return answer()

    world = ph.World()
    first, second = world.add_target((20, 0)), world.add_target((0, 900))
    getattr(world, hook)(mine)
    world.fire((0, 0), 0)
    with pytest.raises(ph.RuleError, match=f"{hook} function .*mine"):
        world.step(DT)
    getattr(world, hook.replace("on_", "off_"))(mine)
    world.fire((0, 850), 1.5)
    run(world, 1)
    assert (first.alive, second.alive) == (False, False)


def test_armour_comes_before_a_lethal_blow_and_every_victim_is_reported():
    world, asked, damaged = ph.World(), [], []
    knight, squire = (
        world.add_target((100, 0)),
        world.add_target((100, 50), ph.TargetSpec(health=9)),
    )
    world.on_damage(lambda d: asked.append(d.direct) or (0.25 if d.target is knight else None))
    world.on_damage(lambda d: d.amount if d.target is knight else d.amount * 2)
    world.on(ph.Damaged, damaged.append)
    weapon = unguided(damage=9, blast=ph.Blast(60, 2, falloff="none"))
    tower = world.add_launcher((0, 0), ph.LauncherSpec(missile=weapon))
    (missile,) = tower.fire()
    run(world, 1)
    knight.damage(1, missile), knight.damage(1, missile)
    (death,) = only(ph.Destroyed, world.step(DT))
    assert asked == [True, False, False, False, False]
    assert [(e.target, e.amount) for e in damaged[:3]] == [
        (knight, 0.25),
        (knight, 0.25),
        (squire, 4),
    ]
    assert (death.target, death.missile.launcher) == (knight, tower)


@pytest.mark.parametrize("listened_to", [None, ph.Event, ph.Fired, ph.Damaged])
def test_every_event_is_sent_whoever_listens(listened_to):
    world, heard = ph.World(), []
    world.add_target((50, 0), ph.TargetSpec(health=9))
    if listened_to:
        world.on(listened_to, heard.append)
    missile = world.fire((0, 0), 0, ph.MissileSpec(fuel=2))
    events = all_events(world, 0.5)
    assert names(events) == ["Fired", "Locked", "Hit", "Explosion", "Damaged"]
    assert heard == (only(listened_to, events) if listened_to else [])
    assert all(event.missile is missile for event in events)
    assert (missile.age, missile.fuel) == pytest.approx((7 * DT, 2 - 7 * DT))


def test_a_flare_can_fool_a_missile_without_setting_it_off():
    def survives(detonates):
        world = ph.World()
        player = world.add_target((400, 0), velocity=(0, 0))
        world.add_flare(
            (400, 45), ph.FlareSpec(chance=1, range=900, detonates=detonates, lifetime=9)
        )
        world.fire((0, 45), 0, ph.MissileSpec(blast=ph.Blast(60, 9)))
        run(world, 1.5)
        return player.alive

    assert (survives(True), survives(False)) == (False, True)


def test_a_score_of_none_drops_a_lock_that_is_not_sticky():
    world = ph.World()
    enemy = world.add_target((900, 0))
    spec = ph.MissileSpec(
        targeting=lambda _, t: None if t.data else 1, seeker=ph.Seeker(sticky=False)
    )
    world.fire((0, 0), 0, spec)
    assert names(run(world, 0.1)) == ["Locked"]
    enemy.data = "cloaked"
    assert names(run(world, 0.1)) == ["LockLost"]


def test_a_hidden_target_loses_every_lock_but_can_be_struck():
    world = ph.World()
    enemy = world.add_target((300, 0), TOUGH)
    world.fire((0, 0), 0), world.fire((0, 0), 0, target=enemy)
    world.step(DT)
    enemy.hidden = True
    assert (world.can_lock((0, 0), 0), world.can_lock((0, 0), 0, target=enemy)) == (None, None)
    assert names(run(world, 1)) == ["LockLost"] * 2 + ["Hit", "Explosion"] * 2
    enemy.hidden = False
    assert world.can_lock((0, 0), 0) is enemy


def test_a_target_that_changes_sides_is_dropped_by_its_new_team():
    world = ph.World()
    turncoat = world.add_target((300, 0), ph.TargetSpec(team="red"))
    blue, green = (world.fire((0, 0), 0, ph.MissileSpec(team=team)) for team in ("blue", "green"))
    world.step(DT)
    turncoat.team = "blue"
    assert (turncoat.team, blue.target, green.target) == ("blue", None, turncoat)
    assert [hit.missile for hit in only(ph.Hit, run(world, 2))] == [green]


def test_a_grace_time_lets_a_side_launch_lock():
    def hits(grace):
        world = ph.World()
        world.add_target((0, 400))
        seeker = ph.Seeker(cone=math.pi / 4, keep_cone=1, grace=grace)
        world.fire((0, 0), 0, ph.MissileSpec(seeker=seeker))
        return len(only(ph.Hit, run(world, 3)))

    assert (hits(0), hits(0.6)) == (0, 1)


@pytest.mark.parametrize("given_target", [True, False])
def test_a_dodged_missile_with_a_keep_cone_does_not_come_back(given_target):
    world = ph.World()
    player = world.add_target((300, 0))
    spec = ph.MissileSpec(seeker=ph.Seeker(keep_cone=1))
    world.fire((0, 0), 0, spec, target=player if given_target else None)
    events = run(world, 0.85)
    player.body.position = 280, 70
    assert names(events + run(world, 10)) == ["Locked", "LockLost", "Expired", "Explosion"]


def test_a_seeker_gains_no_lock_inside_its_least_range():
    world = ph.World()
    _, far = world.add_target((0, 90), velocity=(300, 0)), world.add_target((300, 0))
    spec = ph.MissileSpec(seeker=ph.Seeker(min_range=100, sticky=False))
    world.fire((0, 0), 0, spec)
    assert [(type(e), e.target) for e in run(world, 1)[:2]] == [(ph.Locked, far), (ph.Hit, far)]


def weapons(splits):
    return st.builds(
        ph.MissileSpec,
        speed=st.sampled_from([200, 900, 20_000]),
        drive=st.sampled_from(["physics", "kinematic", "thrust"]),
        collider=st.sampled_from(["on_hit", "always"]),
        lifetime=st.just(0.4),
        pierce=st.integers(0, 3),
        bounces=st.integers(0, 3),
        arming=st.sampled_from([0, 0.05]),
        knockback=st.sampled_from([0, 50]),
        fuse=st.sampled_from([0, 10]),
        health=st.sampled_from([None, 1]),
        team=st.sampled_from([None, "red"]),
        blast=st.sampled_from([None, ph.Blast(40, 1, -20, occluded=True)]),
        split=splits,
    )


splits = st.builds(ph.Split, weapons(st.none()), st.just(2), after=st.sampled_from([None, 0.1]))


@given(st.lists(weapons(st.none() | splits), min_size=1, max_size=4), st.integers(0, 99))
def test_every_missile_ends_once_and_hits_no_life_twice(specs, seed):
    world, rng, events = ph.World(seed=seed), np.random.default_rng(seed), []
    world.add_walls((0, 0, 300, 300))
    enemy = ph.TargetSpec(health=3, motion=ph.Drift(150), respawn=ph.Respawn(0, (30, 30, 270, 270)))
    for place in rng.uniform(30, 270, (8, 2)):
        world.add_target(place, enemy)
    world.on(ph.Event, events.append)
    world.on_contact(lambda contact: rng.choice([None, None, None, "pass", "bounce", "explode"]))
    for spec in specs:
        world.fire_many(rng.uniform(10, 290, (4, 2)), rng.uniform(0, 7, 4), spec)
    run(world, 0.9)
    ends = Counter(boom.missile for boom in only(ph.Explosion, events) if boom.missile)
    assert ends == Counter(event.missile for event in only(ph.Fired, events))
    lives, struck = Counter(), []
    for event in events:
        if isinstance(event, ph.Respawned):
            lives[event.target] += 1
        elif isinstance(event, ph.Hit) and event.target:
            struck.append((event.missile, event.target, lives[event.target]))
    assert len(struck) == len(set(struck))


def test_a_coasting_shell_that_bounces_gains_no_height():
    world = ph.World(gravity=(0, 500))
    world.add_wall((-900, 104), (900, 104), 2)
    spec = ph.MissileSpec(drive="thrust", fuel=0, bounces=20, speed=0, lifetime=20)
    shell, heights, bounces = world.fire((0, 0), 0, spec), [], 0
    while bounces < 10:
        bounces += len(only(ph.Bounced, world.step(DT)))
        heights += [shell.position.y] * (bounces == 9)
    assert min(heights) == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize(("fuel", "swaps"), [(None, True), (0.1, False)])
def test_a_missile_with_no_fuel_swaps_no_lock(fuel, swaps):
    world = ph.World()
    first = world.add_target((900, 0))
    missile = world.fire((0, 0), 0, ph.MissileSpec(fuel=fuel, seeker=ph.Seeker(sticky=False)))
    run(world, 0.2)
    nearer = world.add_target((300, 100))
    run(world, 0.1)
    assert missile.target is (nearer if swaps else first)


@pytest.mark.parametrize(("fuel", "fooled"), [(None, True), (0.1, False)])
def test_a_flare_fools_no_coasting_missile(fuel, fooled):
    world = ph.World()
    target, missile = world.add_target((900, 0)), world.fire((0, 0), 0, ph.MissileSpec(fuel=fuel))
    run(world, 0.2)
    flare = world.add_flare((150, 80), ph.FlareSpec(chance=1))
    run(world, 0.1)
    assert missile.target is (flare if fooled else target)


def test_a_bounce_mirrors_inherited_velocity_too():
    world = ph.World()
    world.add_wall((200, -900), (200, 900))
    ship = pymunk.Body(1, 1)
    ship.velocity = 100, 40
    spec = ph.MissileSpec(bounces=1, launch=ph.Launch(inherit=1, fade=1e9))
    missile = world.fire((0, 0), 0, spec, owner=ship)
    assert len(only(ph.Bounced, run(world, 1))) == 1
    assert missile.velocity == pytest.approx((-400, 40), abs=1e-3)


@pytest.mark.parametrize("lead", [0, 1])
def test_a_launcher_points_where_its_missile_will_meet_the_target(lead):
    world = ph.World()
    world.add_target((400, 0), velocity=(0, 180))
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(missile=ph.MissileSpec(lead=lead)))
    world.step(DT)
    assert launcher.angle == pytest.approx(lead * math.asin(180 / 300))


def test_a_target_respawns_away_from_missiles_if_it_can():
    for seed in range(20):
        world = ph.World(seed=seed)
        mines = ph.MissileSpec(speed=0, targeting="none")
        target = world.add_target((0, 500), ph.TargetSpec(respawn=ph.Respawn(0, (0, 0, 900, 0))))
        world.fire_many([(x, 0) for x in range(0, 300, 20)], 0, mines)
        target.destroy()
        assert "Respawned" in names(world.step(DT))
        assert target.position.x > 280 + 16 + 3
