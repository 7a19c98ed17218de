"""Each of `ph.weapons` has the feel that it promises."""

import dataclasses
import json

import pytest
from flying import DT, ball, only, run
from pygame_sprites import sprite

import physics_homing as ph
from physics_homing.cli import main


def shot_at(velocity_at):
    """Whether a shot from 400 px above hits a player, and whether it ever turns back."""
    world, player, x = ph.World(), sprite((0, 400), (32, 32)), 0.0
    world.track(player)
    missile, has_turned_back = world.fire((0, 0), (0, 1), ph.weapons.DODGEABLE), False
    while missile.alive:
        x += velocity_at(world.time) * DT
        player.rect.centerx = round(x)
        if only(ph.Hit, world.advance(DT)):
            return True, has_turned_back
        has_turned_back |= missile.velocity.y < 0
    return False, has_turned_back


def test_a_dodgeable_shot_can_be_sidestepped_and_never_comes_back():
    starts = [n * 0.05 for n in range(30)]
    flights = [shot_at(lambda time, s=s: 300 * (s <= time < s + 0.75)) for s in starts]
    assert sum(hit for hit, _ in flights) <= 15 and not any(back for _, back in flights)


@pytest.mark.parametrize("speed", [0, 60])
def test_a_dodgeable_shot_hits_a_player_who_stands_or_walks(speed):
    assert shot_at(lambda time: speed) == (True, False)


def test_a_dodgeable_shot_that_has_lost_its_player_does_not_turn_on_another():
    world = ph.World()
    first, _ = world.add_target((300, 0)), world.add_target((600, 150))
    missile = world.fire((0, 0), 0, ph.weapons.DODGEABLE)
    run(world, 0.5)
    first.body.position = (0, 300)
    assert [type(event) for event in run(world, 6)] == [ph.LockLost, ph.Expired]
    assert missile.position == pytest.approx((240 * 6, 0))


def test_a_bullet_flies_straight_past_a_target_and_fizzles():
    world = ph.World()
    world.add_target((300, 40))
    bullet = world.fire((0, 0), 0, ph.weapons.BULLET)
    assert [type(event) for event in run(world, 3)] == [ph.Expired]
    assert bullet.position == pytest.approx((1400, 0))


def test_a_pathfinder_gets_through_doors_that_are_one_tile_wide():
    world = ph.World()
    world.add_walls((0, 0, 400, 320))
    for x, door in (128, 272), (256, 32):
        world.add_box((x, 0, x + 16, door)), world.add_box((x, door + 16, x + 16, 320))
    target = world.add_target((340, 280))
    world.fire((60, 60), 0, ph.weapons.PATHFINDER)
    assert [hit.target for hit in only(ph.Hit, run(world, 15))] == [target]


def test_a_grenade_falls_bounces_lower_and_bursts_on_its_timer():
    world = ph.World(gravity=(0, 900))
    world.add_wall((-99, 50), (2000, 50))
    world.fire((0, 0), -0.9, dataclasses.replace(ph.weapons.GRENADE))
    events = run(world, 3)
    first, second, *_ = only(ph.Bounced, events)
    assert second.time - first.time < first.time / 2
    (burst,) = only(ph.Explosion, events)
    assert (burst.time, burst.radius) == pytest.approx((2, 90)) and burst.point.y > 30


def test_a_grenade_hurts_and_throws_what_is_near_its_burst():
    world = ph.World()
    body, _ = ball(world.space, (420 * 2, 55))  # its surface is half the blast's radius away
    target = world.track(body, ph.TargetSpec(health=10))
    world.fire((0, 0), 0, ph.weapons.GRENADE)
    run(world, 2.1)
    assert (target.health, *body.velocity) == pytest.approx((10 - 3 / 2, 0, 300 / 2), abs=1e-6)


@pytest.mark.parametrize("name", ph.weapons.__all__)
def test_the_playground_loads_each_by_name(name, capsys):
    assert ph.scenes.load_weapon(name.lower()) is getattr(ph.weapons, name)
    assert main(["run", "--weapon", name.lower(), "--seconds", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["fired"] > 1
