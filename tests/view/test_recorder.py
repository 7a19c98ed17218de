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


def test_what_was_in_the_first_frame_leaves_no_ghost(tmp_path):
    frames = [frame(0, (300, 200)) for _ in range(2)]
    confetti = pygame.surfarray.make_surface(np.random.default_rng(1).integers(0, 256, (20, 20, 3)))
    frames[0].blit(confetti, (60, 90))
    frames[1].blit(confetti, (200, 90))
    record(tmp_path / "a.gif", frames)
    with Image.open(tmp_path / "a.gif") as gif:
        gif.seek(1)
        shown = np.array(gif.convert("RGB")).swapaxes(0, 1)
    exact = shown == pygame.surfarray.array3d(frames[1])
    assert exact[60:80, 90:110].all(axis=2).mean() > 0.97  # all but a star


def test_a_frame_of_many_new_colours_stays_close(tmp_path):
    x, y = np.indices((120, 80))
    pixels = np.dstack([x * 2, y * 3, x + y])
    record(tmp_path / "a.gif", [frame(0), pygame.surfarray.make_surface(pixels)])
    with Image.open(tmp_path / "a.gif") as gif:
        gif.seek(1)
        assert np.abs(np.array(gif.convert("RGB"), int) - pixels.swapaxes(0, 1)).mean() < 8


def test_a_still_background_is_stored_once_and_memory_is_bounded(tmp_path):
    def cost(count):
        tracemalloc.start()
        record(tmp_path / "a.gif", (frame(number, (320, 240)) for number in range(count)))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, (tmp_path / "a.gif").stat().st_size

    (short_peak, short_size), (long_peak, long_size) = cost(2), cost(102)
    assert long_peak < short_peak + 320 * 240  # less than one more frame
    assert long_size < short_size + 100 * 1000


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


def test_a_finished_recording_is_kept_if_it_cannot_replace_its_target(tmp_path):
    with pytest.raises(OSError, match="finished file is kept"), Recorder(tmp_path / "a.gif") as gif:
        gif.add(frame(0))
        (tmp_path / "a.gif").mkdir()
    with Image.open(next(tmp_path.glob("a.*.part.gif"))) as kept:
        assert kept.size == (120, 80)
