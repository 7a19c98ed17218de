import os
import subprocess
import sys
from collections import Counter

import pygame
import pytest

import physics_homing as ph
from physics_homing.view import Sounds

WITHOUT_A_DEVICE = """
import sys
import physics_homing as ph
from physics_homing.view import Sounds
world = ph.World()
sounds = Sounds(world)
world.fire((0, 0), 0).destroy()
world.step(0.1)
print(sounds.update(), "pygame_gui" in sys.modules)
print("stderr is back", file=sys.stderr)
"""


@pytest.fixture(autouse=True)
def fresh_mixer():
    pygame.mixer.quit()
    yield
    pygame.mixer.quit()


def heard(world, sounds, steps, each_step=lambda: None):
    names = []
    for _ in range(steps):
        each_step()
        world.step(1 / 60)
        names += sounds.update()
    return names


def test_a_kill_is_heard_from_launch_to_respawn():
    world = ph.World(seed=1)
    sounds = Sounds(world)
    world.add_target((100, 0), ph.TargetSpec(respawn=ph.Respawn(0.2)))
    world.fire((0, 0), 0)
    assert heard(world, sounds, 60) == ["launch", "explosion", "destroyed", "respawn"]
    assert pygame.mixer.get_busy()


def test_a_stream_of_missiles_is_rate_limited():
    world, spec = ph.World(seed=1), ph.MissileSpec(lifetime=0.02)
    names = heard(world, Sounds(world), 60, lambda: world.fire_many((0, 0), [0] * 20, spec))
    assert all(5 <= Counter(names)[name] <= 12 for name in ("launch", "explosion"))


def test_muting_opens_no_device_stops_the_sound_and_saves_nothing_up():
    world = ph.World(seed=1)
    sounds = Sounds(world, muted=True)
    assert heard(world, sounds, 3, lambda: world.fire((0, 0), 0)) == []
    assert not pygame.mixer.get_init()
    sounds.muted = False
    assert heard(world, sounds, 1) == []
    assert heard(world, sounds, 1, lambda: world.fire((0, 0), 0)) == ["launch"]
    sounds.muted = True
    assert not pygame.mixer.get_busy()


@pytest.mark.parametrize("end", [Sounds.close, lambda sounds: pygame.mixer.quit()])
def test_it_is_silent_once_closed_or_without_its_mixer(end):
    world = ph.World(seed=1)
    sounds = Sounds(world)
    end(sounds)
    assert heard(world, sounds, 2, lambda: world.fire((0, 0), 0).destroy()) == []


def test_no_device_means_no_error_no_noise_and_no_banner(tmp_path):
    (tmp_path / "alsa.conf").touch()  # an ALSA that knows of no device, on any machine
    env = os.environ | {"SDL_AUDIODRIVER": "alsa", "ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
    env.pop("PYGAME_HIDE_SUPPORT_PROMPT", None)
    command = [sys.executable, "-c", WITHOUT_A_DEVICE]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("[] False\n", "stderr is back\n")


@pytest.mark.parametrize(
    ("options", "error"), [({"volume": 2}, ValueError), ({"muted": "yes"}, TypeError)]
)
def test_bad_input_names_the_field(options, error):
    with pytest.raises(error, match=next(iter(options))):
        Sounds(ph.World(), **options)


def test_a_stream_of_kills_leaves_the_game_half_of_its_channels():
    world = ph.World()
    sounds = Sounds(world)

    def kill():
        world.add_target((0, 0)).destroy()
        world.fire((500, 0), 0).destroy()

    assert len(heard(world, sounds, 120, kill)) >= 4
    channels = [pygame.mixer.Channel(n) for n in range(pygame.mixer.get_num_channels())]
    assert sum(not channel.get_busy() for channel in channels) >= len(channels) / 2


def test_a_bounce_is_heard():
    world = ph.World()
    sounds = Sounds(world)
    world.add_wall((50, -50), (50, 50))
    world.fire((0, 0), 0, ph.MissileSpec(bounces=1))
    assert heard(world, sounds, 30) == ["launch", "bounce"]
