"""Tiled maps, written here as Tiled writes them."""

import itertools
import json
import math
import struct

import numpy as np
import pymunk
import pytest
from flying import only, run
from hypothesis import example, given
from hypothesis import strategies as st
from tiled_maps import (
    DIAGONAL,
    HEAD,
    TILESET,
    X,
    Y,
    boxes,
    json_objects,
    objects,
    packed,
    solids,
    tiles,
)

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


def test_every_way_of_saving_gives_the_same_solids(write, tmp_path):
    expected = [(32, 16, 48, 32)]
    for compression in ("", "zlib", "gzip", "zstd"):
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


def test_tiles_as_xml_elements_may_stop_early(write):
    data = '<data><tile/><tile gid="0"/><tile/><tile gid="1"/></data>'
    assert boxes(write(f'<layer name="walls" width="3" height="2">{data}</layer>')) == [
        (0, 16, 16, 32)
    ]


def test_an_infinite_map_may_have_empty_layers_chunks_left_of_zero_and_any_size(write):
    head = 'orientation="orthogonal" infinite="1" width="5000" height="5000"'
    empty = '<layer name="walls" width="3" height="2"><data encoding="csv"/></layer>'
    assert boxes(write(empty, head)) == []
    chunk = {"x": -4, "y": 2, "width": 2, "height": 1, "data": [0, 1]}
    layers = [{"type": "tilelayer", "name": "walls", "chunks": each} for each in ([], [chunk])]
    assert boxes(write.json(*layers, infinite=True, width=0)) == [(-48, 32, -32, 48)]


def test_an_old_tile_layer_is_moved_by_its_x_and_y_in_cells(write):
    assert boxes(write(tiles(1, more='x="2" y="1"'))) == [(32, 16, 48, 32)]


def test_what_solids_do_not_need_cannot_stop_a_map(write):
    tileset = """<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="a.png"/>
    <wangsets><wangset><wangtile tileid="0" wangid="0x10101010"/></wangset></wangsets>
    </tileset><tileset firstgid="9" source="gone.tsx"/>"""
    unset = '<properties><property name="tint" type="color" value=""/></properties>'
    others = '<imagelayer/><layer name="art" offsetx="?"><data encoding="?">?</data></layer><new/>'
    walls = f'<objectgroup name="walls"><object width="4" height="2">{unset}</object></objectgroup>'
    path = write(others + walls + tiles(0, 1), f'{HEAD} backgroundcolor="" xmlns="old"', tileset)
    write.file("level.tmx", '<!DOCTYPE map SYSTEM "map.dtd">' + path.read_text())
    assert boxes(path) == [(0, 0, 4, 2), (16, 0, 32, 16)]


def test_an_absent_size_is_zero_or_else_that_of_the_tile(write):
    path = write(objects('y="9" width="30">', 'y="16" gid="1">', 'y="16" gid="1" width="40">'))
    assert boxes(path) == [(-0.5, 8.5, 30.5, 9.5), (0, 0, 16, 16), (0, 0, 40, 16)]


@pytest.mark.parametrize(("width", "height"), [(100, 40), (40, 100), (40, 40)])
def test_a_capsule_has_round_ends(write, width, height):
    in_xml = write(objects(f'width="{width}" height="{height}"><capsule/>'))
    in_json = write.json(json_objects({"width": width, "height": height, "capsule": True}))
    for path in (in_xml, in_json):
        (capsule,) = solids(path)
        assert boxes(path) == [(0, 0, width, height)]
        assert capsule.area == pytest.approx(width * height - 40**2 + math.pi * 20**2, abs=15)


def test_json_objects(write):
    corner = [{"x": 0, "y": 0}, {"x": 8}, {"x": 8, "y": 4}]
    path = write.json(
        json_objects(
            {"width": 4, "height": 2, "ellipse": False, "point": False},
            {"width": 4, "height": 2, "text": {"text": "Exit"}},
            {"point": True},
            {"x": 10, "polygon": corner},
            {"polyline": corner[:2]},
        )
    )
    assert boxes(path) == [(0, 0, 4, 2), (10, 0, 18, 4), (-0.5, -0.5, 8.5, 0.5)]
    assert solids(path)[0].area == 8


@given(
    st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), min_size=3, max_size=9, unique=True)
)
@example([(20, 0), (32, 38), (1, 14), (39, 14), (8, 38)])  # a star, with a hollow middle
def test_any_polygon_is_solid_where_a_ray_from_outside_has_crossed_it_an_odd_time(write, corners):
    text = " ".join(f"{x},{y}" for x, y in corners)
    pieces = solids(write(objects(f'><polygon points="{text}"/>')))
    pieces = [each for each in pieces if isinstance(each, pymunk.Poly)]
    sides = list(zip(corners, corners[1:] + corners[:1], strict=True))
    for x, y in itertools.product(np.arange(0.137, 40, 3), np.arange(0.419, 40, 3)):
        spanning = [(a, b) for a, b in sides if (a[1] < y) != (b[1] < y)]
        crossed = sum(x > a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) for a, b in spanning)
        assert any(each.point_query((x, y)).distance < 0 for each in pieces) == crossed % 2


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
