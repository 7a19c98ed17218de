import math
import weakref
from collections import Counter

import numpy as np
import pytest
from flying import DT, TOUGH, ball, missile_spec, names, only, outcomes, run
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph


def seeking(**seeker):
    return missile_spec(seeker=ph.Seeker(**seeker))


def test_each_missile_takes_its_own_nearest_and_then_the_next():
    world = ph.World()
    left, right = world.add_target((-500, 0)), world.add_target((500, 0))
    first, second = world.fire((-10, 0), math.pi), world.fire((10, 0), 0)
    world.step(DT)
    assert (first.target, second.target, world.incoming(left)) == (left, right, [first])
    left.destroy()
    assert names(world.step(DT)) == ["Destroyed", "Explosion", "LockLost", "Locked"]
    assert world.incoming(right.body) == [second, first]


@pytest.mark.parametrize("how", ["dies", "removed"])
@pytest.mark.parametrize(
    ("rule", "after", "end"),
    [
        ("retarget", ["Locked", "Hit", "Explosion", "Destroyed", "Explosion"], (600, -381)),
        ("straight", ["Expired", "Explosion"], (3000, 0)),
        ("last_place", ["Explosion"], (500, 0)),
        ("detonate", ["Explosion"], (150, 0)),
    ],
)
def test_a_lost_lock(how, rule, after, end):
    world = ph.World()
    body, shape = ball(world.space, (500, 0))
    target = world.track(body)
    world.add_target((600, -400))
    missile = world.fire((0, 0), 0, seeking(on_lost=rule))
    run(world, 0.5)
    if how == "dies":
        target.destroy()
    world.space.remove(body, shape)
    death = ["Destroyed", "Explosion"] if how == "dies" else []
    assert names(run(world, 10)) == [*death, "LockLost", *after]
    assert missile.position == pytest.approx(end, abs=20)
    assert not target.alive


def test_a_plain_body_can_be_chased_and_lost():
    world = ph.World()
    body, shape = ball(world.space, (300, 300))
    first, late = world.fire((0, 0), 0, target=body), world.fire((-900, 0), 0, target=body)
    events = run(world, 2)
    assert [(hit.missile, hit.target) for hit in only(ph.Hit, events)] == [(first, None)]
    world.space.remove(body, shape)
    (lost,) = run(world, 1)
    assert (type(lost), lost.missile, lost.target, late.target) == (ph.LockLost, late, body, None)


def test_a_respawn_is_a_new_target():
    world = ph.World(seed=1)
    target = world.add_target((300, 0), ph.TargetSpec(respawn=ph.Respawn(0, (0, 5000, 0, 5000))))
    other = world.add_target((900, 0))
    world.fire((250, 0), 0)
    follower = world.fire((0, 0), 0, target=target)
    events = run(world, 0.5)
    assert (target.alive, target.position, follower.target) == (True, (0, 5000), other)
    assert [event.target for event in only(ph.LockLost, events)] == [target]


def test_firing_at_the_dead_loses_the_lock_at_once():
    world = ph.World()
    dead, living = world.add_target((100, 0)), world.add_target((0, 900))
    dead.remove()
    missile = world.fire((0, 0), 0, target=dead)
    assert names(outcomes(world.step(DT))) == ["Locked", "LockLost", "Locked"]
    assert missile.target is living


@pytest.mark.parametrize("one_a_step", [False, True])
def test_spread_shares_by_health(one_a_step):
    world = ph.World()
    targets = [world.add_target((900, h * 9), ph.TargetSpec(health=h)) for h in (10, 20, 30)]
    spec = missile_spec(targeting="spread", damage=10)
    for _ in range(6):
        world.fire((0, 0), 0, spec)
        if one_a_step:
            world.step(DT)
    world.step(DT)
    assert [len(world.incoming(target)) for target in targets] == [1, 2, 3]
    world.incoming(targets[1])[0].remove()
    spare = world.fire((0, 0), 0, spec)
    world.step(DT)
    assert spare.target is targets[1]


def test_spread_shares_a_swarm_and_survives_endless_health():
    world = ph.World()
    targets = [world.add_target((900, 0), ph.TargetSpec(health=h)) for h in (1, 3, math.inf)]
    swarm = world.fire_many((0, 0), [0] * 700, missile_spec(targeting="spread"))
    world.step(DT)
    shares = Counter(missile.target for missile in swarm)
    assert [shares[target] for target in targets] == [100, 300, 300]


@pytest.mark.parametrize("sticky", [True, False])
def test_it_holds_one_enemy(sticky):
    world = ph.World()
    world.add_target((80, 0), ph.TargetSpec(team="us"))
    first, second = world.add_target((199, 0)), world.add_target((-201, 0))
    world.fire((0, 0), 0, missile_spec(speed=0, team="us", seeker=ph.Seeker(sticky=sticky)))
    events = []
    for step in range(30):
        first.body.position, second.body.position = (199 + step % 2 * 2, 0), (step % 2 * 2 - 201, 0)
        events += outcomes(world.step(DT))
    assert [event.target for event in events] == [first]
    second.body.position = (-100, 0)
    assert names(world.step(DT)) == ([] if sticky else ["LockLost", "Locked"])


@given(st.floats(-math.pi, math.pi), st.floats(100, 700), st.floats(0, 0.5), st.booleans())
def test_can_lock_agrees_with_the_flight(bearing, distance, spread, wall):
    world = ph.World(seed=1)
    target = world.add_target((distance * math.cos(bearing), distance * math.sin(bearing)))
    if wall:
        world.add_wall((50, 0.5), (50, 900), thickness=0.1)
    spec = missile_spec(
        seeker=ph.Seeker(cone=math.radians(45), range=500.5, line_of_sight=True),
        launch=ph.Launch(delay=0.3, spread=spread),
    )
    answer = world.can_lock((0, 0), 0, spec)
    assert answer is world.can_lock((0, 0), 0, spec, target=target)
    hidden = wall and 50 * math.tan(bearing) > 0.45
    assert (answer is target) == (abs(bearing) <= math.pi / 4 and distance <= 500.5 and not hidden)
    missile = world.fire((0, 0), 0, spec)
    world.step(DT)
    assert missile.target is answer
    if not wall and (answer or abs(bearing) > math.pi / 2):
        run(world, 5)
        assert target.alive == (answer is None)


def test_a_lock_that_is_not_sticky_breaks_behind_a_wall():
    world = ph.World()
    world.add_target((300, 0), velocity=(0, 200))
    world.add_wall((150, 50), (150, 900))
    world.fire((0, 0), 0, missile_spec(speed=0, seeker=ph.Seeker(line_of_sight=True, sticky=False)))
    locked, lost = run(world, 2)
    assert (type(locked), type(lost)) == (ph.Locked, ph.LockLost)
    assert lost.time == pytest.approx(92 / 200, abs=2 * DT)


def test_a_scoring_function_picks():
    world = ph.World()
    targets = [world.add_target((100 * h, 300), ph.TargetSpec(health=h)) for h in (1, 2, 3)]
    spec = missile_spec(targeting=lambda _, t: None if t.health == 3 else t.health)
    missile = world.fire((0, 0), 0, spec)
    world.step(DT)
    assert missile.target is world.can_lock((0, 0), 0, spec) is targets[1]


@pytest.mark.parametrize("answer", [math.nan, "high"])
def test_a_bad_score_is_named(answer):
    def picky(missile, target):
        return answer

    world = ph.World()
    world.add_target((300, 0))
    with pytest.raises(ph.RuleError, match="picky"):
        world.can_lock((0, 0), 0, missile_spec(targeting=picky))
    world.fire((0, 0), 0, missile_spec(targeting=picky))
    with pytest.raises(ph.RuleError, match="picky"):
        world.step(DT)


def test_a_missile_can_be_redirected():
    world = ph.World()
    near, far = world.add_target((200, 0)), world.add_target((0, 600))
    missile = world.fire((0, 0), 0, target=(-50, -50))
    assert missile.target == (-50, -50)
    missile.target = None
    assert [event.target for event in outcomes(world.step(DT))] == [near]
    missile.target = far
    events = run(world, 4)
    assert names(events[:3]) == ["LockLost", "Locked", "Hit"]
    assert (near.alive, far.alive, missile.target) == (True, False, far)


@pytest.mark.parametrize("wrap", [None, (4000, 4000)])
@pytest.mark.parametrize("reach", [None, 90])
def test_a_big_search_finds_the_true_nearest(wrap, reach):
    rng = np.random.default_rng(1)
    world = ph.World(wrap=wrap)
    sites, starts = rng.uniform(0, 3000, (300, 2)), rng.uniform(0, 4000, (1500, 2))
    targets = [world.add_target(site, ph.TargetSpec(team=n % 3)) for n, site in enumerate(sites)]
    spec = missile_spec(team=0, seeker=ph.Seeker(range=reach))
    swarm = world.fire_many(starts, 0, spec, owner=targets[1])
    locks = {event.missile: event.target for event in only(ph.Locked, world.step(DT))}
    gaps = np.abs(starts[:, None] - sites)
    distance = np.linalg.norm(np.minimum(gaps, 4000 - gaps) if wrap else gaps, axis=2)
    distance[:, ::3] = distance[:, 1] = np.inf
    farthest = (reach or 1e9) + ph.TargetSpec().radius
    expected = [targets[row.argmin()] if row.min() < farthest else None for row in distance]
    assert [locks.get(missile) for missile in swarm] == expected


def test_points_that_nothing_follows_are_forgotten():
    world = ph.World()
    world.add_target((0, 900), TOUGH)
    markers, watched = weakref.WeakSet(), type("Watched", (ph.Marker,), {})
    for _ in range(100):
        markers.add(marker := watched((50, 50)))
        world.fire((0, 0), 0, missile_spec(lifetime=DT), target=marker)
        world.step(DT)
    assert len(markers) < 8


def test_a_chased_body_that_is_tracked_later_can_die():
    world = ph.World()
    body, _ = ball(world.space, (900, 0))
    missile = world.fire((0, 0), 0, target=body)
    world.step(DT)
    target = world.track(body)
    assert missile.target is target
    target.destroy()
    assert names(world.step(DT)) == ["Destroyed", "Explosion", "LockLost"]


@pytest.mark.parametrize("targeting", ["nearest", "none", "owner"])
def test_only_a_weapon_that_seeks_enemies_would_pick_one(targeting):
    world = ph.World()
    enemy, (owner, _) = world.add_target((200, 0)), ball(world.space, (-50, 0))
    picked = world.can_lock((0, 0), 0, missile_spec(targeting=targeting), owner=owner)
    assert picked is (enemy if targeting == "nearest" else None)
