"""Tiled maps, written here as Tiled writes them."""

import base64
import gzip
import json
import math
import struct
import zlib

import pymunk
import pytest
from flying import only, run

import physics_homing as ph
from physics_homing.cli import main
from physics_homing.scenes import (
    FileFormatError,
    Scene,
    add_tiled_map,
    list_scenes,
    load_scene,
    save_scene,
    tiled,
)

X, Y, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
# Tile 1 is plain. Tile 2 collides only in a box of 4 by 2 px, near its top left corner.
TILESET = """<tileset {} name="t" tilewidth="16" tileheight="16" tilecount="2" columns="2">
<image source="absent.png" width="32" height="16"/>
<tile id="1"><objectgroup><object id="1" x="1" y="3" width="4" height="2"/></objectgroup></tile>
</tileset>"""


@pytest.fixture
def write(tmp_path):
    def write(body, head='orientation="orthogonal" width="3" height="2"', tileset=None):
        tileset = tileset or TILESET.format('firstgid="1"')
        text = f'<map version="1.0" {head} tilewidth="16" tileheight="16">{tileset}{body}</map>'
        (tmp_path / "level.tmx").write_text(text, "utf-8")
        return tmp_path / "level.tmx"

    return write


def tiles(*gids, name="walls", more=""):
    data = ",".join(map(str, [*gids, 0, 0, 0, 0, 0, 0][:6]))
    head = f'name="{name}" width="3" height="2" {more}'
    return f'<layer {head}><data encoding="csv">{data}</data></layer>'


def objects(*things):
    inner = "".join(f'<object id="{n}" {each}</object>' for n, each in enumerate(things, 1))
    return f'<objectgroup name="walls">{inner}</objectgroup>'


def boxes(path, layers="walls"):
    return [tuple(round(v, 6) for v in s.bb) for s in add_tiled_map(ph.World(), path, layers)]


def test_tiles_come_row_by_row_with_the_offsets_of_their_layer_and_groups(write):
    layer = tiles(0, 1, 0, 1, more='offsetx="5" offsety="0"')
    path = write(f'<group name="g" offsetx="0" offsety="100">{layer}</group>{tiles(1, name="art")}')
    expected = [(21, 100, 37, 116), (5, 116, 21, 132)]
    assert [boxes(path, each) for each in ("walls", ["g"], ["g/walls", "g"])] == [expected] * 3


@pytest.mark.parametrize(
    ("flips", "expected"),
    [
        (0, (1, 3, 5, 5)),
        (X, (11, 3, 15, 5)),
        (Y, (1, 11, 5, 13)),
        (DIAGONAL, (3, 1, 5, 5)),
        (DIAGONAL | X, (11, 1, 13, 5)),  # a quarter turn clockwise
        (DIAGONAL | X | Y | 1 << 28, (11, 11, 13, 15)),
    ],
)
def test_a_tiles_collision_shape_flips_with_it(write, flips, expected):
    assert boxes(write(tiles(2 | flips))) == [expected]


def test_objects(write):
    path = write(
        objects(
            'x="10" y="20" width="30" height="5">',
            'x="10" y="20" width="30" height="5" rotation="90">',
            'x="1" y="1"><polyline points="0,0 10,0 10,20"/>',
            'x="0" y="0" width="20" height="10"><ellipse/>',
            'x="0" y="32" width="32" height="32" gid="2">',
            'x="5" y="5"><point/>',
        )
    )
    lines = [(0.5, 0.5, 11.5, 1.5), (10.5, 0.5, 11.5, 21.5)]
    assert boxes(path) == [
        (10, 20, 40, 25),
        (5, 20, 10, 50),
        *lines,
        (0, 0, 20, 10),
        (2, 6, 10, 10),
    ]


def test_a_hollow_polygon_stays_hollow_in_play_and_in_a_save(write):
    cup = 'x="100" y="0"><polygon points="0,0 60,0 60,60 0,60 0,50 50,50 50,10 0,10"/>'
    world = ph.World()
    shapes = add_tiled_map(world, write(objects(cup)), "walls")
    assert sum(shape.area for shape in shapes) == pytest.approx(60 * 60 - 50 * 40)
    world.fire((0, 30), 0)
    for each in (ph.World.from_bytes(world.save().to_bytes()), world):
        assert only(ph.Hit, run(each, 1))[0].point == pytest.approx((150, 30))


def test_objects_can_be_picked_by_name_or_class(write):
    size = 'y="0" width="1" height="1"'
    kinds = enumerate(['name="wall"', 'name="player"', 'type="wall"'])
    path = write(objects(*(f'x="{n}" {size} {kind}>' for n, kind in kinds)))
    assert boxes(path, "walls/wall") == [(0, 0, 1, 1), (2, 0, 3, 1)]
    with pytest.raises(FileFormatError, match=r"'door'. Its objects: 'player', 'wall'"):
        boxes(path, "walls/door")


def packed(data, compression):
    pack = {"zlib": zlib.compress, "gzip": gzip.compress}.get(compression, bytes)
    text = base64.b64encode(pack(data)).decode()
    data = f'<data encoding="base64" compression="{compression}">{text}</data>'
    return f'<layer name="walls" width="3" height="2">{data}</layer>'


def test_every_way_of_saving_gives_the_same_solids(write, tmp_path):
    expected = [(32, 16, 48, 32)]
    for compression in ("", "zlib", "gzip"):
        assert boxes(write(packed(struct.pack("<6I", 0, 0, 0, 0, 0, 1), compression))) == expected
    chunk = '<chunk x="2" y="0" width="2" height="2">0,0,1,0</chunk>'
    endless = (
        f'<layer name="walls" width="3" height="2"><data encoding="csv">{chunk}</data></layer>'
    )
    assert boxes(write(endless)) == expected
    (tmp_path / "t.tsx").write_text(TILESET.format(""), "utf-8-sig")
    assert boxes(write(tiles(0, 0, 0, 0, 0, 1), tileset='<tileset firstgid="1" source="t.tsx"/>'))
    layer = {"type": "tilelayer", "name": "walls", "width": 3, "height": 2, "opacity": 1}
    level = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16}
    level |= {"tileheight": 16, "tilesets": [{"firstgid": 1, "source": "t.tsx"}]}
    level["layers"] = [layer | {"visible": True, "data": [0, 0, 0, 0, 0, 1]}]
    (tmp_path / "level.tmj").write_text(json.dumps(level), "utf-8-sig")
    assert boxes(tmp_path / "level.tmj") == expected


@pytest.mark.parametrize(
    ("body", "head", "message"),
    [
        (tiles(1, name="Walls") + tiles(name="art"), None, r"no layer 'walls'.*'Walls', 'art'"),
        (tiles(1), 'orientation="isometric" width="3" height="2"', "isometric, and only orth"),
        (tiles(1), 'orientation="orthogonal" width="1001" height="1000"', "limit of 1,000,000"),
        (packed(bytes(10**7), "zlib"), None, "limit of 1,000,000"),
        (packed(b"abcd", "zstd"), None, "choose CSV"),
        (
            objects('x="0" y="0" width="1" height="1">', 'x="nan" y="0" width="1" height="1">'),
            None,
            "a solid",
        ),
        ("<layer name='walls'/>", None, "damaged"),
        ("<layer", None, "not a map as Tiled saves it"),
    ],
    ids=range(8),
)
def test_a_bad_map_is_refused_and_the_world_is_unchanged(write, body, head, message):
    world, path = ph.World(), write(body, head) if head else write(body)
    with pytest.raises(FileFormatError, match=f"level.tmx: .*{message}"):
        add_tiled_map(world, path, ["walls"])
    assert not world.space.shapes


def test_a_missing_file_or_tileset_or_extra_is_named(write, tmp_path, monkeypatch, capsys):
    with pytest.raises(FileNotFoundError, match=r"nothing\.tmx"):
        boxes(tmp_path / "nothing.tmx")
    with pytest.raises(FileNotFoundError, match=r"gone\.tsx"):
        boxes(write(tiles(1), tileset='<tileset firstgid="1" source="gone.tsx"/>'))
    monkeypatch.setattr(tiled.importlib.util, "find_spec", lambda name: None)
    assert ("dungeon" in list_scenes(), main(["run", "dungeon"])) == (False, 2)
    assert 'pip install ".[tiled]"' in capsys.readouterr().err


def test_a_scene_finds_its_map_from_its_own_folder_also_after_it_is_saved(write, tmp_path):
    write(tiles(1) + tiles(0, 0, 1, name="crates"))
    (tmp_path / "scenes").mkdir()
    file, text = tmp_path / "scenes" / "mine.toml", "format = 1\nmap = '..\\level.tmx'\n"
    file.write_text(f"{text}layers = ['walls']\n[[targets]]\nlayer = 'crates'")
    spec = load_scene(file)
    save_scene(spec, tmp_path / "moved.toml")
    assert 'map = "level.tmx"' in (tmp_path / "moved.toml").read_text()
    assert load_scene(tmp_path / "moved.toml") == spec
    scene = Scene(spec)
    assert (scene.area, len(scene.world.walls)) == ((0, 0, 48, 32), 2)
    assert [target.position for target in scene.world.targets] == [(40, 8)]
    for rest, message in [("", "layers is missing"), ("layers = ['wals']", "Did you mean 'walls'")]:
        file.write_text(text + rest)
        with pytest.raises(FileFormatError, match=message):
            load_scene(file)


def test_the_dungeons_crates_open_a_short_cut_until_they_respawn_or_are_rewound():
    scene = Scene(load_scene("dungeon"), seed=1)
    scene.point((0, 0))

    def way():
        route = scene.world.route((460, 96), (520, 96))
        return sum(map(math.dist, route, route[1:]))

    saved, long_way = scene.save(), way()
    for target in scene.world.targets:
        if isinstance(target.source, pymunk.Shape):
            target.destroy()
    scene.step()
    assert (long_way > 300, way()) == (True, 60)
    scene.restore(saved)
    assert way() == long_way
