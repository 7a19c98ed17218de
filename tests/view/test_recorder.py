import tracemalloc

import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence

from physics_homing.view import Recorder, draw_background


def frame(number, size=(120, 80)):
    """A square that moves, in a colour that no earlier frame has."""
    screen = pygame.Surface(size)
    draw_background(screen)
    screen.fill((250, number * 20 % 256, 40), (number * 10 % 100, 30, 12, 12))
    return screen


def record(path, frames, **options):
    with Recorder(path, **options) as recorder:
        for surface in frames:
            recorder.add(surface)
    return recorder


@pytest.mark.parametrize(("fps", "delay"), [(25, 40), (50, 20)])
def test_every_frame_comes_back_with_its_colours_and_delay(tmp_path, fps, delay):
    frames = [frame(number) for number in (0, 1, 2, 2, 7, 0)]
    assert record(tmp_path / "a.gif", frames, fps=fps).frames == 6
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.n_frames, gif.info["loop"]) == (6, 0)
        for page, surface in zip(ImageSequence.Iterator(gif), frames, strict=True):
            expected = pygame.surfarray.array3d(surface).swapaxes(0, 1)
            assert np.abs(np.array(page.convert("RGB"), int) - expected).max() <= 4
            assert page.info["duration"] == delay
    assert [path.name for path in tmp_path.iterdir()] == ["a.gif"]


def test_a_frame_of_many_new_colours_stays_close(tmp_path):
    x, y = np.indices((120, 80))
    pixels = np.dstack([x * 2, y * 3, x + y])
    record(tmp_path / "a.gif", [frame(0), pygame.surfarray.make_surface(pixels)])
    with Image.open(tmp_path / "a.gif") as gif:
        gif.seek(1)
        assert np.abs(np.array(gif.convert("RGB"), int) - pixels.swapaxes(0, 1)).mean() < 8


def test_a_still_background_is_stored_once_and_memory_is_bounded(tmp_path):
    size = 320, 240
    record(tmp_path / "one.gif", [frame(0, size)])
    tracemalloc.start()
    record(tmp_path / "many.gif", (frame(number, size) for number in range(100)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 320 * 240 * 4
    one, many = ((tmp_path / name).stat().st_size for name in ("one.gif", "many.gif"))
    assert many < one + 100 * 1000


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_a_failure_leaves_the_old_file_and_no_other(tmp_path, error):
    path = tmp_path / "a.gif"
    path.write_bytes(b"old")
    with pytest.raises(error), Recorder(path) as recorder:
        recorder.add(frame(0))
        raise error
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda folder: Recorder(folder / "a.mp4"), ValueError, "gif"),
        (lambda folder: Recorder(None), TypeError, "path"),
        (lambda folder: Recorder(folder / "a.gif", fps=60), ValueError, "fps"),
        (lambda folder: Recorder(folder / "a.gif").add(frame(0)), RuntimeError, "with"),
        (lambda folder: record(folder / "a.gif", []), ValueError, "no frame"),
        (lambda folder: record(folder / "no" / "a.gif", []), FileNotFoundError, "a.gif"),
        (lambda folder: record(folder / "a.gif", [frame(0), frame(0, (9, 9))]), ValueError, "120"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(tmp_path, call, error, words):
    with pytest.raises(error, match=words):
        call(tmp_path)
    assert not list(tmp_path.iterdir())
