"""No text lies over play or over other text."""

import dataclasses
import itertools

import pygame
import pytest
from playground_player import Player

from physics_homing.scenes import list_scenes, load_scene
from physics_homing.view.playground import pen


def texts_of(player, monkeypatch):
    """Each text that a frame draws, with its place in the window."""
    found, write = [], pen.write

    def noting(surface, text, *args, **options):
        rect = write(surface, text, *args, **options)
        ink = pen.lettering(text, *args[:3]).get_bounding_rect().move(rect.topleft)
        found.append((text, ink.move(surface.get_abs_offset())))
        return rect

    monkeypatch.setattr(pen, "write", noting)
    player.picture()
    return [(text, rect) for text, rect in found if rect]


@pytest.mark.parametrize("size", [(800, 600), (1920, 1080)])
@pytest.mark.parametrize("name", [name for name in list_scenes() if name != "cross-product"])
def test_every_word_has_its_own_place_with_the_panel_and_the_log_open(
    play, monkeypatch, name, size
):
    player = play(name)
    player.surface = pygame.Surface(size)
    for key in pygame.K_TAB, pygame.K_l, pygame.K_SPACE:
        player.key(key)
    texts, field = texts_of(player, monkeypatch), player.app._hud().field
    assert field.width >= 460 and field.height >= 200
    assert {"Paused", "rewind", "handlers", "speed"} <= {text for text, _ in texts}
    for text, rect in texts:
        assert player.surface.get_rect().contains(rect) and not rect.colliderect(field), text
    for (one, first), (other, second) in itertools.combinations(texts, 2):
        assert not first.colliderect(second), (one, other)


def test_the_panel_grows_with_the_window(play):
    player = play("heat-seeker")
    player.key(pygame.K_TAB)
    usual = player.app.panel.widgets["Save"].rect.size
    player.surface = pygame.Surface((1920, 1080))
    player.wait()
    assert player.app.panel.widgets["Save"].rect.size == pytest.approx(
        [1.5 * n for n in usual], abs=1
    )
    player.pick("drive", "thrust")
    assert player.weapon.drive == "thrust"


@pytest.mark.parametrize("title", ["\u200b", "W" * 200])
def test_an_odd_title_is_drawn_clear_of_the_score(play, monkeypatch, title):
    spec = dataclasses.replace(load_scene("heat-seeker"), title=title, about=title)
    texts = texts_of(Player({"odd": spec}, monkeypatch), monkeypatch)
    (score,) = (rect for text, rect in texts if text == "Score 0")
    assert len(score.collidelistall([rect for _, rect in texts])) == 1


def test_an_ended_game_shows_one_score(play, monkeypatch):
    spec = load_scene("demolition")
    spec = dataclasses.replace(spec, goal=dataclasses.replace(spec.goal, score=10))
    player = Player({"short": spec}, monkeypatch)
    scene = player.app.scene
    scene.run(3)  # the demo scores too
    demo = scene.score
    scene.press((900, 500))
    while scene.outcome is None:
        scene.step()
    scores = [text.split()[1] for text, _ in texts_of(player, monkeypatch) if text[:6] == "Score "]
    assert demo > 0 and scores == [str(scene.score - demo)] * 2


def test_the_paths_of_a_race_stay_on_the_screen_in_three_colours(play):
    player = play("race")
    player.wait(330)
    assert not any(battery.missiles for battery in player.app.scene.batteries)
    player.picture()
    field = player.surface.subsurface(player.app._hud().field)
    for launcher in player.app.scene.spec.launchers:
        assert pygame.mask.from_threshold(field, launcher.style.color, (1, 1, 1)).count() > 800
