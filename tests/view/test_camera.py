import math

import pygame
import pytest

from physics_homing.view import Camera


def test_a_camera_shifts_then_zooms_and_undoes_both():
    camera = Camera((100, -50), zoom=2)
    assert camera.to_screen((130, 0)) == (60, 100)
    assert camera.to_world(pygame.Vector2(60, 100)) == (130, 0)


def test_a_centered_camera_puts_the_point_in_the_middle():
    assert Camera.centered((500, 70), (200, 100), zoom=4).to_screen((500, 70)) == (100, 50)


@pytest.mark.parametrize("area", [(100, 100, 500, 300), pygame.Rect(100, 100, 400, 200)])
def test_fit_fills_one_side_and_centres_the_other(area):
    camera = Camera.fit(area, (200, 200))
    assert camera.to_screen((100, 100)) == (0, 50)
    assert camera.to_screen((500, 300)) == (200, 150)


@pytest.mark.parametrize(
    ("call", "error", "field"),
    [
        (lambda: Camera(zoom=0), ValueError, "zoom"),
        (lambda: Camera((math.nan, 0)), ValueError, "offset"),
        (lambda: Camera(5), TypeError, "offset"),
        (lambda: setattr(Camera(), "zoom", -1), ValueError, "zoom"),
        (lambda: Camera.fit((0, 0, 0, 10), (10, 10)), ValueError, "area"),
        (lambda: Camera.fit((0, 0, 10, 10), (0, 10)), ValueError, "size"),
    ],
)
def test_bad_input_names_the_field(call, error, field):
    with pytest.raises(error, match=field):
        call()
