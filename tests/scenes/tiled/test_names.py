"""Which layers and objects a name picks."""

import pytest
from tiled_maps import boxes, objects, tiles


def group(name, *layers):
    return f'<group name="{name}">{"".join(layers)}</group>'


def things(layer, *names):
    inner = (f'<object name="{it}" x="{x}" width="1" height="1"/>' for x, it in names)
    return f'<objectgroup name="{layer}">{"".join(inner)}</objectgroup>'


def lefts(path, name):
    return sorted(box[0] for box in boxes(path, name))


def test_a_group_may_hold_a_layer_of_its_own_name(write):
    path = write(group("Walls", tiles(1, name="Walls"), tiles(0, 0, 1, name="Doors")))
    assert lefts(path, "Walls/Doors") == lefts(path, "Doors") == [32]
    assert lefts(path, "Walls/Walls") == [0]
    assert lefts(path, "Walls") == [0, 32]


def test_an_object_may_be_in_only_one_of_two_layers_of_the_same_name(write):
    first, second = things("Objects", (1, "coin")), things("Objects", (2, "wall"), (3, "key"))
    path = write(group("Up", first) + group("Down", second))
    assert lefts(path, "Objects/wall") == lefts(path, "Down/Objects/wall") == [2]
    with pytest.raises(ValueError, match=r"no object .* 'wal'.*'coin', 'key', 'wall'"):
        lefts(path, "Objects/wal")
    with pytest.raises(ValueError, match=r"no object .* 'wall'"):
        lefts(path, "Up/Objects/wall")


def test_an_object_is_found_whichever_of_two_layers_of_the_same_name_holds_it(write):
    first, second = things("Objects", (1, "coin")), things("Objects", (2, "wall"))
    path = write(group("Up", first) + group("Down", second))
    assert (lefts(path, "Objects/coin"), lefts(path, "Objects/wall")) == ([1], [2])


def test_an_accented_class_is_found_however_its_accent_is_stored(write):
    whole, parted = "b\u00e9ton", "be\u0301ton"
    path = write(objects(f'type="{parted}" x="7" width="1" height="1">'))
    assert lefts(path, f"walls/{whole}") == lefts(path, f"walls/{parted}") == [7]


def test_a_name_may_have_a_slash_in_it(write):
    decor, people = tiles(0, 0, 1, name="Walls/floor decor"), things("NPCs", (5, "Talk/Shop"))
    path = write(tiles(1, name="Walls") + decor + people)
    assert lefts(path, "Walls") == [0]
    assert lefts(path, "Walls/floor decor") == [32]
    assert lefts(path, "NPCs/Talk/Shop") == [5]
    with pytest.raises(ValueError, match="there is no layer 'floor decor'"):
        lefts(path, "floor decor")
