"""Seeded levels of 16 px tiles, as caves, or as rooms with pillars and doors one tile wide."""

import math
import random

import pymunk

import physics_homing as ph

TILE = 16


def dungeon(seed, columns=64, rows=48):
    """The boxes of a level in which every open tile can be reached."""
    chance = random.Random(seed)
    solid = {(x, y) for x in range(columns) for y in (0, rows - 1)}
    solid |= {(x, y) for x in (0, columns - 1) for y in range(rows)}
    rooms = [((1, 1), (columns - 2, rows - 2))]
    while rooms:
        low, high = rooms.pop()
        axis = int(high[1] - low[1] > high[0] - low[0])

        def tile(across, along, axis=axis):
            return (along, across) if axis else (across, along)

        first, last, thick = low[1 - axis], high[1 - axis], chance.choice((1, 1, 2))
        lines = [
            line
            for line in range(low[axis] + 2, high[axis] - 2)
            if {tile(line + n, end) for n in range(thick) for end in (first - 1, last + 1)} <= solid
        ]
        if not lines or high[axis] - low[axis] < chance.randint(6, 14):
            if min(high[0] - low[0], high[1] - low[1]) >= 4:
                solid.add(tuple(chance.randint(low[n] + 1, high[n] - 1) for n in (0, 1)))
            continue
        line, doors = chance.choice(lines), {chance.randint(first, last) for _ in range(2)}
        wall = [along for along in range(first, last + 1) if along not in doors]
        solid |= {tile(line + n, along) for n in range(thick) for along in wall}
        rooms += [(low, tile(line - 1, last)), (tile(line + thick, first), high)]
    return [(x * TILE, y * TILE, (x + 1) * TILE, (y + 1) * TILE) for x, y in sorted(solid)]


def cave(seed, columns=64, rows=48):
    """Random tiles, smoothed by their neighbours. Some hollows are cut off from the others."""
    chance, tiles = random.Random(seed), [(x, y) for x in range(columns) for y in range(rows)]
    edge = {(x, y) for x, y in tiles if x in (0, columns - 1) or y in (0, rows - 1)}
    solid = {tile for tile in tiles if chance.random() < 0.45} | edge
    around = [(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)]
    for _ in range(3):
        solid = edge | {
            (x, y) for x, y in tiles if sum((x + a, y + b) in solid for a, b in around) > 4
        }
    return [(x * TILE, y * TILE, (x + 1) * TILE, (y + 1) * TILE) for x, y in sorted(solid)]


def world_of(boxes):
    world, boxes = ph.World(seed=1), list(boxes)
    random.Random(1).shuffle(boxes)  # pymunk's tree is slow when shapes are added in order
    for box in boxes:
        world.add_box(box)
    return world


def open_place(world, boxes, chance, room=TILE / 2 - 0.01):
    left, top, right, bottom = zip(*boxes, strict=True)
    while True:
        place = chance.uniform(min(left), max(right)), chance.uniform(min(top), max(bottom))
        if world.space.point_query_nearest(place, room, pymunk.ShapeFilter()) is None:
            return place


def roomiest_heading(world, place):
    def room(angle):
        end = place + pymunk.Vec2d.from_polar(300, angle)
        hit = world.space.segment_query_first(place, end, 3, pymunk.ShapeFilter())
        return 1 if hit is None else hit.alpha

    return max((n * math.tau / 16 for n in range(16)), key=room)


def fly(world, start, goal, spec):
    """Whether it hit a target of radius 6, and the places that it passed."""
    angle, target = roomiest_heading(world, start), world.add_target(goal, ph.TargetSpec(radius=6))
    missile, path = world.fire(start, angle, spec, target=target), [start]
    while missile.alive:
        world.step(1 / 60)
        path.append(missile.position)
    was_hit = not target.alive
    target.remove()
    return was_hit, path
