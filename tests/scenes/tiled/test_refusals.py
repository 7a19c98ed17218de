"""Damaged maps, and maps past a limit."""

import json
import random
import re
import struct
import tracemalloc
import warnings
import zlib

import pytest
from tiled_maps import HEAD, TILESET, boxes, json_objects, objects, packed, tiles

import physics_homing as ph
from physics_homing.scenes import FileFormatError, add_tiled_map


def layer(data, size='width="3" height="2"'):
    return f'<layer name="walls" {size}>{data}</layer>'


def zigzag(count):
    return " ".join(f"{n},{n % 2}" for n in range(count))


STAR = " ".join(f"{n * 101 % 401},{(n * 101 % 401) ** 2 % 397}" for n in range(401))
BAD = {
    r"no layer 'walls'.*'Walls', 'art'": tiles(1, name="Walls") + tiles(name="art"),
    "'walls': its zstd data is damaged.*choose CSV": packed(b"abcd", "zstd", bytes),
    "'walls': its zlib data is damaged": packed(bytes(24), "zlib", lambda d: zlib.compress(d)[:-2]),
    "'walls': compression is 'lz4'": packed(bytes(24), "lz4", bytes),
    "'walls': it is damaged: it has 2 cells for 3 by 2": layer('<data encoding="csv">1,1</data>'),
    "'walls': it is damaged: 'x' is not": tiles("x"),
    "'walls': it is damaged: '4294967296' is not": tiles(2**32),
    "'walls': it is damaged: it has no size": "<layer name='walls'/>",
    "'walls': it has more than the limit of 1,000,000": layer("<data>0</data>", 'width="600000"'),
    "'walls': object 2: x is nan": objects('width="1" height="1">', 'x="nan">'),
    "'walls': object 1: width must be a number, not '1,5'": objects('width="1,5">'),
    "'walls': a solid must be": objects('x="2e9" width="1" height="1">'),
    "'walls': object 1: a point's y": objects('><polygon points="0,0 1 2,2"/>'),
    "'walls': object 1: .*10,000 points": objects(f'><polyline points="{zigzag(10_001)}"/>'),
    "'walls': object 1: it crosses itself": objects(f'><polygon points="{STAR}"/>'),
    "'walls': .*100,000 solids": objects(*[f'><polyline points="{zigzag(10_000)}"/>'] * 11),
    "'walls': object 1: template .*gone.tx: ": objects('template="gone.tx">'),
    "'walls': object 1: template .* is not a template": objects('template="level.tmx">'),
    "limit of 1,000 letters": "<group>" * 2000 + "</group>" * 2000,
    "not a map as Tiled saves it": "<layer",
}


def refused(path, message):
    world = ph.World()
    with pytest.raises(FileFormatError, match=rf"{path.name}: .*{message}"):
        add_tiled_map(world, path, ["walls"])
    assert not world.space.shapes


@pytest.mark.parametrize("message", BAD)
def test_a_bad_layer_is_named_with_its_cause_and_the_world_is_unchanged(write, message):
    refused(write(BAD[message]), message)


def test_a_bad_map_or_tileset_is_named(write):
    refused(write(tiles(1), HEAD.replace("orthogonal", "isometric")), "isometric, and only orth")
    refused(write(tiles(1), HEAD.replace('"3"', '"500001"')), "limit of 1,000,000")
    refused(write.json({"name": "walls", "type": "Tiles"}), "'walls': its type must be")
    refused(write.file("t.tsx", TILESET.format("")), "not a Tiled map")
    refused(write.file("big.tmx", " " * 20_000_001), "limit of 20 MB")
    refused(write.file("deep.tmj", '{"a":' * 200_000), "not a map as Tiled saves it")
    refused(write(tiles(1), tileset=TILESET.format('firstgid="2"')), "tile 1 is in none")
    refused(write(tiles(1), tileset='<tileset firstgid="1"/>'), "tilewidth and tileheight must")
    refused(write(tiles(1), tileset=TILESET.format('fillmode="crop"')), "fillmode is 'crop'")
    slanted = TILESET.format("").replace("<image", '<grid orientation="isometric"/><image')
    refused(write(tiles(2), tileset=slanted), "collision shapes of tile 1: they are isometric")


def test_templates_that_refer_to_each_other_are_refused(write):
    write.file("a.tx", '<template><object template="./b.tx"/></template>')
    write.file("b.tx", '<template><object template="a.tx"/></template>')
    refused(write(objects('template="a.tx">')), r"'walls': .*a\.tx refers to itself")


def with_entities(write, entities, name):
    text = write(tiles(1, name=name)).read_text()
    return write.file("level.tmx", f"<!DOCTYPE map [{entities}]>{text}")


def test_a_small_file_cannot_fill_memory(write):
    def cheaply_refused(path, message):
        tracemalloc.start()
        refused(path, message)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 15e6

    for compression in ("zlib", "gzip", "zstd"):
        cheaply_refused(write(packed(bytes(40_000_000), compression)), "'walls': .*1,000,000 cells")
    laughs = (
        "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(9)) + '<!ENTITY e9 "ha">'
    )
    cheaply_refused(with_entities(write, laughs, "&e0;"), "entities could expand")
    cheaply_refused(with_entities(write, f'<!ENTITY e "{"a" * 9999}">', "&e;" * 9999), "entities")
    cheaply_refused(with_entities(write, '<!ATTLIST layer a CDATA "b">', ""), "DOCTYPE")
    assert boxes(with_entities(write, '<!ENTITY w "walls">', "&w;")) == [(0, 0, 16, 16)]


def test_a_full_layer_stops_at_the_limit_on_solids(write):
    full = packed(struct.pack("<I", 1) * 10**6, "zlib").replace(
        '"3" height="2"', '"1000" height="1000"'
    )
    refused(write(full), "'walls': .*100,000 solids")


ODD = ["", "-1", "0", "1.5", "1e308", "nan", "x", "9" * 400, "2147483649", "../", "a.tx", "t.tsx"]
ODD_JSON = [
    *ODD,
    None,
    True,
    [],
    {},
    [[]],
    [None],
    {"a": {}},
    -1,
    0,
    1e308,
    10**400,
    "\0",
    "\ud800",
]


def mutated_json(value, chance):
    if chance.random() < 0.02:
        return chance.choice(ODD_JSON)
    if isinstance(value, dict):
        return {k: mutated_json(v, chance) for k, v in value.items() if chance.random() > 0.01}
    return [mutated_json(each, chance) for each in value] if isinstance(value, list) else value


def mutated_xml(text, chance):
    def value(found):
        return f'"{chance.choice(ODD)}"' if chance.random() < 0.03 else found[0]

    text, cut = re.sub(r'"[^"]*"', value, text), chance.randrange(len(text) * 10)
    return text[:cut] + text[cut + chance.randrange(9) :]


def fuzz(write, seed):
    """Whether a map with random damage loaded."""
    chance = random.Random(seed)
    things = objects(
        'x="1" y="2" width="3" height="4" rotation="5"><capsule/>',
        'x="1" y="2"><polygon points="0,0 9,0 2,2 9,9 0,9"/>',
        'template="a.tx" x="1" width="3" height="4">',
    )
    body = f'<group name="g" offsetx="1">{tiles(1, 2)}{things}{packed(bytes(24), "zlib")}</group>'
    path = write(body, tileset='<tileset firstgid="1" source="t.tsx"/>')
    template = '<template><tileset firstgid="1" source="t.tsx"/><object gid="2"/></template>'
    for name, text in ("t.tsx", TILESET.format("")), ("a.tx", template), (path, path.read_text()):
        write.file(name, mutated_xml(text, chance))
    if seed % 2:
        corners = [{"x": x, "y": y} for x, y in [(0, 0), (9, 0), (2, 2), (9, 9), (0, 9)]]
        chunk = {"x": 1, "y": 1, "width": 2, "height": 1, "data": [1, 2]}
        tile = {"id": 1, "type": "a", "image": "a.png", "imagewidth": 4, "imageheight": 4}
        tile["objectgroup"] = {"objects": [{"width": 2, "height": 2, "ellipse": True}]}
        tileset = {"firstgid": 1, "tilewidth": 8, "tileheight": 8, "tileoffset": {"x": 1}}
        path = write.json(
            {
                "type": "group",
                "layers": [{"type": "tilelayer", "name": "walls", "chunks": [chunk]}],
            },
            json_objects({"id": 1, "polygon": corners}, {"template": "a.tx"}, {"gid": 2, "x": 1}),
            tilesets=[tileset | {"tiles": [tile]}],
        )
        write.file(path, json.dumps(mutated_json(json.loads(path.read_text()), chance)))
    world = ph.World()
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            shapes = add_tiled_map(world, path, "walls/a" if seed % 7 == 1 else "walls")
    except FileFormatError as error:
        assert str(error).startswith(str(path)) and not world.space.shapes
        return False
    world.fire((-50, 5), 0)
    world.step(1 / 60)
    assert all(abs(edge) < 2e9 for shape in shapes for edge in shape.bb)
    return True


def test_a_map_with_random_damage_is_refused_or_gives_a_level(write):
    assert 100 < sum(fuzz(write, seed) for seed in range(600)) < 500
