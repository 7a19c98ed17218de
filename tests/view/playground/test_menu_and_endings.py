import dataclasses

import pygame
import pytest

from physics_homing.scenes import SceneGoal, list_scenes, load_scene


def test_the_menu_opens_by_its_key_or_its_button_and_changes_the_scene(play):
    player = play("chase", "orbit", "maze")
    app, world = player.app, player.app.scene.world
    player.key(pygame.K_g)
    opened_at = world.time
    player.wait(3)
    player.key(pygame.K_ESCAPE)
    assert (app.running, app.choosing, app.scene.world) == (True, False, world)
    assert world.time - opened_at < 3 / 60
    player.picture()
    player.drag(app.menu_button.center)
    player.drag(app.menu.cards[2].center)
    assert (app.name, app.choosing, app.scene.playing) == ("maze", False, False)
    for key in (pygame.K_g, pygame.K_LEFT, pygame.K_RETURN):
        player.key(key)
    assert app.name == "orbit"


@pytest.mark.parametrize("size", [(800, 600), (1920, 1080), (1, 1)])
def test_every_scene_has_a_card_on_the_screen_with_a_picture_of_its_own(play, size):
    player = play(*list_scenes())
    player.surface, menu = pygame.Surface(size), player.app.menu
    player.key(pygame.K_g)
    while len(menu.pictures) < len(list_scenes()):
        player.wait()
    assert any(player.picture())
    assert len({pygame.image.tobytes(each, "RGB") for each in menu.pictures.values()}) == 14
    assert all(player.surface.get_rect().contains(card) for card in menu.cards) or size == (1, 1)


def test_a_key_that_is_let_go_in_the_menu_does_not_stay_held(play):
    player = play("chase")
    player.post(pygame.KEYDOWN, key=pygame.K_a, mod=0)
    player.key(pygame.K_g)
    player.post(pygame.KEYUP, key=pygame.K_a, mod=0)
    player.key(pygame.K_g)
    player.wait(30)
    assert player.app.scene.players[0].velocity.length < 1


def short_game(play):
    goal = SceneGoal(text="Last.", seconds=0.5)
    return play(short=dataclasses.replace(load_scene("chase"), goal=goal))


def test_taking_over_starts_afresh_and_the_ending_holds_until_enter(play):
    player = short_game(play)
    app, world = player.app, player.app.scene.world
    player.wait(60)
    assert not app.has_ended
    player.key(pygame.K_a)
    playing = player.picture()
    player.wait(60)
    player.key(pygame.K_a)
    assert (app.scene.outcome, world.time) == ("won", pytest.approx(0.5))
    assert player.picture() != playing
    player.key(pygame.K_RETURN)
    assert (app.has_ended, app.scene.playing, world.time < 0.1) == (False, True, True)


def test_a_rewind_takes_an_ending_back_and_the_panel_has_none(play):
    player = short_game(play)
    player.key(pygame.K_a)
    player.wait(40)
    player.post(pygame.KEYDOWN, key=pygame.K_BACKSPACE, mod=0)
    player.wait(10)
    player.post(pygame.KEYUP, key=pygame.K_BACKSPACE, mod=0)
    assert not player.app.has_ended
    player.key(pygame.K_TAB)
    player.key(pygame.K_a)
    player.wait(60)
    assert player.app.scene.world.time > 1.3


def test_the_key_bar_names_the_keys_that_change_scene(play):
    assert {"G", "N", "B"} <= {hint.key for hint in play("chase").app._hints()}
