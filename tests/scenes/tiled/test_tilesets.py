"""Where a tile is drawn, and what an object takes from its tile and its template."""

import pytest
from PIL import Image
from tiled_maps import DIAGONAL, TILESET, X, boxes, json_objects, objects, solids, tiles

SHAPE = '<objectgroup><object x="4" y="8" width="8" height="4"/></objectgroup>'


def tileset(attributes="", inside="", size=(32, 32)):
    head = f'firstgid="1" tilewidth="{size[0]}" tileheight="{size[1]}" {attributes}'
    return f'<tileset {head}>{inside}<tile id="1">{SHAPE}</tile></tileset>'


@pytest.mark.parametrize(
    ("alignment", "left", "top"),
    [
        *[("", 100, 80), ("unspecified", 100, 80)],
        *[("topleft", 100, 100), ("top", 80, 100), ("topright", 60, 100)],
        *[("left", 100, 90), ("center", 80, 90), ("right", 60, 90)],
        *[("bottomleft", 100, 80), ("bottom", 80, 80), ("bottomright", 60, 80)],
    ],
)
def test_a_tile_object_is_placed_by_its_tilesets_alignment(write, alignment, left, top):
    things = objects('x="100" y="100" width="40" height="20" gid="1">')
    path = write(things, tileset=tileset(f'objectalignment="{alignment}"'))
    assert boxes(path) == [(left, top, left + 40, top + 20)]


def test_a_large_tile_stands_on_the_bottom_left_of_its_cell_also_when_turned(write):
    tall = tileset(inside='<tileoffset x="1" y="2"/>', size=(16, 48))
    assert boxes(write(tiles(1, 1 | DIAGONAL), tileset=tall)) == [(1, -30, 17, 18), (17, 2, 65, 18)]


def test_a_tile_that_is_drawn_at_the_grids_size_shrinks_with_its_shapes_and_its_offset(write):
    small = tileset('tilerendersize="grid"', '<tileoffset x="2"/>')
    assert boxes(write(tiles(1, 2), tileset=small)) == [(1, 0, 17, 16), (19, 4, 23, 6)]
    assert boxes(write(objects('y="32" gid="1">'), tileset=small)) == [(2, 0, 34, 32)]


def test_a_tile_that_keeps_its_aspect_sits_in_the_middle_of_its_box(write):
    wide = tileset('tilerendersize="grid" fillmode="preserve-aspect-fit"', size=(32, 16))
    assert boxes(write(tiles(1), tileset=wide)) == [(0, 4, 16, 12)]
    thing = objects(f'y="32" width="100" height="32" gid="{2 | X}">')
    assert boxes(write(thing, tileset=wide)) == [(58, 16, 74, 24)]


def test_a_tile_of_a_collection_has_the_size_of_its_own_picture(write, tmp_path):
    Image.new("RGB", (6, 10)).save(tmp_path / "small.png")
    collection = """<tileset firstgid="1" tilewidth="64" tileheight="64">
    <tile id="0"><image source="absent.png" width="8" height="4"/></tile>
    <tile id="1" width="2" height="3"><image source="absent.png" width="8" height="4"/></tile>
    <tile id="2"><image source="small.png"/></tile>
    <tile id="3"><image source="absent.png"/></tile></tileset>"""
    expected = [(0, 12, 8, 16), (16, 13, 18, 16), (32, 6, 38, 16)]
    assert boxes(write(tiles(1, 2, 3), tileset=collection)) == expected
    with pytest.raises(FileNotFoundError, match=r"absent\.png cannot be opened"):
        boxes(write(tiles(4), tileset=collection))
    sized = objects('gid="4" y="9" width="5" height="7">')  # the picture decides nothing
    assert boxes(write(sized, tileset=collection)) == [(0, 2, 5, 9)]


@pytest.mark.parametrize("by_id", [False, True], ids=["a list", "the old table"])
def test_a_json_tileset_serves_an_xml_map_by_a_windows_path(write, by_id):
    tile = {"id": 1, "objectgroup": {"objects": [{"x": 1, "y": 3, "width": 4, "height": 2}]}}
    described = {"1": tile} if by_id else [tile]
    write.file("art/t.tsj", {"tilewidth": 16, "tileheight": 16, "tiles": described})
    path = write(tiles(6), tileset=r'<tileset firstgid="5" source="art\t.tsj"/>')
    assert boxes(path) == [(1, 3, 5, 5)]


@pytest.mark.parametrize("key", ["type", "class"])
def test_an_object_takes_its_class_from_its_template_and_then_from_its_tile(write, key):
    write.file("door.tx", f'<template><object {key}="door"/></template>')
    things = ['gid="1">', f'x="1" gid="1" {key}="door">', 'x="2" gid="1" template="door.tx">']
    path = write(objects(*things), tileset=tileset(inside=f'<tile id="0" {key}="rock"/>'))
    assert [box[0] for box in boxes(path, "walls/rock")] == [0]
    assert [box[0] for box in boxes(path, "walls/door")] == [1, 2]


def test_a_missing_tileset_is_an_error_only_if_it_decides_a_class(write):
    gone, wall = '<tileset firstgid="1" source="gone.tsx"/>', 'name="wall" width="1" height="1">'
    path = write(objects(wall, 'type="tree" gid="1">') + tiles(1, name="art"), tileset=gone)
    assert boxes(path, "walls/wall") == [(0, 0, 1, 1)]
    with pytest.raises(FileNotFoundError, match=r"gone\.tsx"):
        boxes(write(objects(wall, 'name="tree" gid="1">'), tileset=gone), "walls/wall")


def test_an_instance_overrides_what_it_names_and_takes_the_rest(write):
    bar = {"name": "bar", "x": 500, "width": 30, "height": 4, "rotation": 90}
    write.file("bar.tj", {"type": "template", "object": bar})
    own = ["", 'rotation="0"', 'width="8" height="2"', 'name="other"']
    path = write(objects(*(f'template="bar.tj" x="10" {each}>' for each in own)))
    assert boxes(path, "walls/bar") == [(6, 0, 10, 30), (10, 0, 40, 4), (8, 0, 10, 8)]


def test_an_instance_may_reshape_its_templates_polygon(write):
    write.file("p.tx", '<template><object><polygon points="0,0 10,0 0,10"/></object></template>')
    large = [{"x": 0, "y": 0}, {"x": 100, "y": 0}, {"x": 0, "y": 100}]
    path = write.json(json_objects({"template": "p.tx"}, {"template": "p.tx", "polygon": large}))
    assert [shape.area for shape in solids(path)] == [50, 5000]


def test_a_templates_tile_is_one_of_its_own_tileset_and_an_instances_one_of_the_maps(write):
    write.file("art/t.tsx", TILESET.format('objectalignment="topleft"'))
    thing = '<tileset firstgid="7" source="t.tsx"/><object gid="8" width="32" height="32"/>'
    write.file("art/crate.tx", f"<template>{thing}</template>")
    path = write(objects('template="art/crate.tx">', 'template="art/crate.tx" gid="1">'))
    assert boxes(path) == [(2, 6, 10, 10), (0, -32, 32, 0)]
