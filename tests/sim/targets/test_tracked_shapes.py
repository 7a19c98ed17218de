"""One shape as a target: a tile of the level, or a part of a boss."""

import copy

import pymunk
import pytest
from busy_world import play
from flying import DT, TOUGH, UNGUIDED, box, names, only, run

import physics_homing as ph


def wall_of_tiles(world, spec, owner="library"):
    """Five tiles from (200, 0) to (216, 80). The second and the fourth are targets."""
    boxes = [(200, 16 * n, 216, 16 * n + 16) for n in range(5)]
    if owner == "library":
        tiles = [world.add_box(each) for each in boxes]
    else:
        tiles = [pymunk.Poly.create_box_bb(world.space.static_body, pymunk.BB(*b)) for b in boxes]
        world.space.add(*tiles)
    return tiles, [world.track(tiles[n], spec) for n in (1, 3)]


@pytest.mark.parametrize("owner", ["library", "game"])
@pytest.mark.parametrize("collider", ["on_hit", "always"])
def test_a_tile_is_picked_hit_once_and_broken_by_itself(owner, collider):
    world = ph.World()
    tiles, (upper, lower) = wall_of_tiles(world, ph.TargetSpec(), owner)
    world.on(ph.Destroyed, lambda event: world.space.remove(event.target.source))
    assert (upper.position, world.find(tiles[1]), world.find(tiles[0])) == ((208, 24), upper, None)
    missile = world.fire((0, 0), 0, ph.MissileSpec(collider=collider))
    world.step(DT)
    assert (world.incoming(upper), world.incoming(lower)) == ([missile], [])
    assert world.snapshot().target_positions.tolist() == [[208, 24], [208, 56]]
    events = run(world, 1)
    assert names(events) == ["Hit", "Explosion", "Destroyed", "Explosion"]
    assert (events[0].shape, events[-1].point, lower.alive) == (tiles[1], (208, 24), True)
    world.fire_many([(0, 24), (0, 40)], 0, UNGUIDED)
    assert [(hit.shape, hit.target) for hit in only(ph.Hit, run(world, 1))] == [(tiles[2], None)]


def test_a_blast_hurts_each_tile_by_its_own_distance():
    world = ph.World()
    _, targets = wall_of_tiles(world, ph.TargetSpec(health=10))
    world.fire((0, 4), 0, ph.MissileSpec(targeting="none", blast=ph.Blast(100, 10)))
    run(world, 1)
    assert [target.health for target in targets] == pytest.approx([1.2, 4.4])


def test_a_missile_finds_its_way_to_the_open_side_of_a_tile():
    world = ph.World()
    _, (_, lower) = wall_of_tiles(world, ph.TargetSpec())
    world.add_box((150, 0, 200, 80))
    world.fire((0, 56), 0, ph.MissileSpec(navigate=True, min_speed=15), target=lower)
    (hit,) = only(ph.Hit, run(world, 6))
    assert (hit.target, hit.point.x) == (lower, pytest.approx(216))


def test_a_boss_and_its_parts_have_their_own_health_and_a_gun_stops_with_its_part():
    world = ph.World()
    body, hull = box(world.space, (400, 0), (40, 200), pymunk.Body.KINEMATIC)
    body.velocity, eye = (0, 10), pymunk.Circle(body, 8, (-24, 80))
    world.space.add(eye)
    boss, part = (world.track(each, ph.TargetSpec(health=2, team="red")) for each in (body, eye))
    world.add_target((9000, 9000), ph.TargetSpec(team="blue"))
    red = ph.MissileSpec(targeting="none", team="red")
    world.add_launcher((-24, 80), ph.LauncherSpec(missile=red, automatic=True), mount=part)
    world.fire_many((0, 0), [0, 0.1], target=part)
    world.fire((100, 0), 0, UNGUIDED)
    hits = only(ph.Hit, run(world, 2))
    assert [(hit.shape, hit.target) for hit in hits] == [(hull, boss), (eye, part), (eye, part)]
    fired = world.fired
    run(world, 3)
    assert (boss.health, part.alive, world.fired > 3, world.fired) == (1, False, True, fired)


def test_a_tile_respawns_in_place_and_is_dropped_when_the_game_removes_it():
    world = ph.World()
    tiles, (upper, lower) = wall_of_tiles(world, ph.TargetSpec(respawn=ph.Respawn(0.5)))
    upper.destroy()
    world.space.remove(tiles[3])
    assert names(run(world, 1)) == ["Destroyed", "Explosion", "Respawned"]
    assert (list(world.targets), lower.alive, upper.position) == ([upper], False, (208, 24))


def test_a_tile_that_fires_hits_the_rest_of_its_level_and_ignore_spares_one_tile():
    world = ph.World()
    tiles, (upper, lower) = wall_of_tiles(world, TOUGH)
    far = world.add_box((300, 0, 316, 80))
    world.fire((208, 24), 0, UNGUIDED, owner=upper)
    world.fire_many([(0, 24), (-50, 56)], 0, UNGUIDED, ignore=lower)
    assert [hit.shape for hit in only(ph.Hit, run(world, 2))] == [far, tiles[1], far]


def test_tiles_that_broke_come_back_with_a_restore_a_load_and_a_copy():
    def breaking(world):
        world.on(ph.Destroyed, lambda event: world.space.remove(event.target.source))
        return world

    world = ph.World(seed=1)
    wall_of_tiles(world, ph.TargetSpec())
    world.fire_many([(0, 24), (-90, 0), (-200, 56)], 0)
    run(world, 0.2)
    saved, twin = world.save(), copy.deepcopy(world)
    expected = play(breaking(world), 120)
    assert len(ph.World.from_bytes(world.save().to_bytes()).walls) == len(world.walls) < 5
    world.restore(saved)
    assert play(world, 120) == play(breaking(ph.World.from_bytes(saved.to_bytes())), 120)
    world.restore(saved)
    assert play(world, 120) == play(breaking(twin), 120) == expected


def test_mistakes_are_refused():
    world = ph.World()
    tiles, _ = wall_of_tiles(world, TOUGH, "game")
    roaming = ph.TargetSpec(respawn=ph.Respawn(area=(0, 0, 9, 9)))
    for arguments, message in [
        ((tiles[1],), "already a target"),
        ((pymunk.Circle(None, 1),), "not in this world's Space"),
        ((tiles[0], roaming), "respawn.area"),
    ]:
        with pytest.raises(ValueError, match=message):
            world.track(*arguments)
    saved = world.save()
    world.space.remove(tiles[1])
    with pytest.raises(ValueError, match=r"space\.add\(shape\)"):
        world.restore(saved)
