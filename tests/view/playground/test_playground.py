"""The playground, driven through pygame's event queue as a player drives it."""

import dataclasses
import math
import os
import re
import sys
import tomllib
import tracemalloc
from pathlib import Path

import pygame
import pytest

import physics_homing as ph
from physics_homing.scenes import Scene, SceneSpec, list_scenes, load_scene, load_weapon
from physics_homing.scenes.files import save_changes
from physics_homing.view.playground import diagrams, history, pen
from physics_homing.view.playground.knobs import PAGES, Scale, knobs, tuned


def test_the_tour_draws_every_scene_with_and_without_the_overlay(play):
    player = play(*list_scenes())
    for name in list_scenes():
        assert player.app.name == name
        player.wait(20)
        player.key(pygame.K_SPACE)
        player.key(pygame.K_h)  # the help would differ too
        plain = player.picture()
        player.key(pygame.K_o)
        assert player.picture() != plain
        for key in (pygame.K_o, pygame.K_h, pygame.K_SPACE, pygame.K_n):
            player.key(key)
    player.key(pygame.K_b)
    assert player.app.name == "race"


def test_pause_step_slow_motion_and_quit(play):
    player = play("chase")
    world = player.app.scene.world
    player.key(pygame.K_SPACE)
    paused_at = world.time
    player.key(pygame.K_PERIOD)
    player.wait(5)
    assert world.time == pytest.approx(paused_at + 1 / 60)
    player.key(pygame.K_z)
    player.post(pygame.KEYDOWN, key=pygame.K_SPACE, mod=0)
    player.wait(49)
    assert world.time == pytest.approx(paused_at + 11 / 60)
    player.key(pygame.K_m)
    player.key(pygame.K_ESCAPE)
    assert player.app.muted and not player.app.running


def test_the_mouse_works_in_a_resized_window(play):
    player = play("heat-seeker")
    player.surface = pygame.Surface((640, 560))  # half the size, with bars above and below
    player.wait()
    fired = player.app.scene.world.fired
    player.drag(player.app.camera.to_screen((200, 400)).int_tuple)
    player.wait(60)
    assert player.app.scene.world.fired == fired + 1
    assert player.app.scene.players[0].position.get_distance((200, 400)) < 3


def test_only_the_input_that_a_scene_uses_takes_it_over(play):
    player = play("chase")
    player.drag((300, 300))
    assert not player.app.scene.playing
    player.post(pygame.KEYDOWN, key=pygame.K_a, mod=0)
    player.wait(30)
    assert player.app.scene.players[0].velocity.x == pytest.approx(-280, abs=1)


def test_a_slider_tunes_the_next_missile_and_fires_nothing_by_hand(play):
    player = play("heat-seeker")
    player.key(pygame.K_TAB)
    slider = player.app.panel.widgets["speed"]
    player.drag(slider.sliding_button.rect.center, (400, slider.rect.centery))
    assert (player.weapon.speed, player.app.scene.playing) == (0, False)
    player.click("speed")  # the middle of the track
    player.drag((100, 150))
    assert player.app.scene.world.missiles[-1].spec.speed == pytest.approx(600, abs=20)


def test_rule_drive_and_aids_switch_survive_a_restart_and_reset(play):
    player = play("heat-seeker")
    original = player.weapon
    player.key(pygame.K_TAB)
    player.pick("steering", "Seek")
    player.pick("drive", "thrust")
    player.click("assist")
    player.click("More")
    player.click("Warhead")
    player.click("blast")
    player.key(pygame.K_2)
    player.key(pygame.K_r)
    assert player.app.scene.world.time < 0.1
    assert player.app.scene.switched_on == {1}
    assert player.weapon == dataclasses.replace(
        original, steering=ph.Seek(), drive="thrust", assist=False, blast=ph.Blast()
    )
    assert "blast.radius" in player.app.panel.widgets
    player.click("Reset")
    assert player.weapon == original


def test_saving_gives_a_weapon_file_and_never_overwrites(play):
    player = play("orbit")
    Path("orbit-weapon.toml").write_text("mine")
    player.key(pygame.K_TAB)
    player.pick("battery", "2: assist on")
    player.key(pygame.K_s, pygame.KMOD_LCTRL)
    assert Path("orbit-weapon.toml").read_text() == "mine"
    assert load_weapon("orbit-weapon-2.toml") == load_scene("orbit").launchers[1].missile
    assert "orbit-weapon-2.toml" in player.app.notice


def test_a_weapon_that_cannot_be_saved_gets_a_notice(play):
    player = play(
        own=load_scene("chase").with_weapon(ph.MissileSpec(steering=lambda chase: ph.Face()(chase)))
    )
    player.key(pygame.K_TAB)
    player.click("Save")
    assert player.app.notice.startswith("Not saved: steering")
    assert not os.listdir()


def test_an_empty_scene_has_nothing_to_tune(play):
    player = play("chase", empty=SceneSpec(edges="wrap"))
    for key in (pygame.K_TAB, pygame.K_n, pygame.K_TAB):
        player.key(key)
    assert player.picture() and not player.app.tuning
    assert "no launcher" in player.app.notice


@pytest.mark.parametrize("size", [(1, 1), (200, 900), (2000, 40)])
def test_any_window_size_draws(play, size):
    player = play("cross-product")
    player.surface = pygame.Surface(size)
    player.key(pygame.K_TAB)
    player.key(pygame.K_o)
    assert any(player.picture())


@pytest.mark.parametrize("rule", [ph.CrossProduct(), ph.EasedTurn(), ph.Seek()])
def test_every_slider_is_valid_from_end_to_end(rule):
    weapon = ph.MissileSpec(steering=rule, drive="thrust", blast=ph.Blast(), weave=ph.Weave())
    sliders = [
        knob for page in PAGES for knob in knobs(weapon, page) if hasattr(knob.field.kind, "slider")
    ]
    assert len(sliders) > 20
    for knob in sliders:
        scale = Scale(knob.field, knob.field.kind)
        for share in (0, 0.37, 1):
            value = scale.value(share)
            assert isinstance(tuned(weapon, knob.path, value), ph.MissileSpec)
            assert math.isclose(
                scale.share(value), share, abs_tol=0.05 if type(value) is int else 0.02
            )


def rewind(player, frames):
    player.post(pygame.KEYDOWN, key=pygame.K_BACKSPACE, mod=0)
    player.wait(frames - 1)
    player.app.paused = True
    player.post(pygame.KEYUP, key=pygame.K_BACKSPACE, mod=0)
    player.app.paused = False


def play_until(player, time):
    while player.app.scene.world.time < time - 1e-9:
        player.wait()


def test_ten_seconds_rewind_and_play_again_alike_with_the_players_input(play):
    player = play("heat-seeker")
    scene = player.app.scene
    for x in (200, 900, 500):
        player.wait(210)
        player.drag((x, 500))
    end, summary = scene.world.time, scene.summary()
    rewind(player, 600)
    assert scene.world.time == pytest.approx(end - 10, abs=0.04)
    player.move((50, 50))  # as on the way to a slider
    play_until(player, end)
    assert scene.summary() == summary


def test_a_rewound_shot_is_fired_again_with_the_slider_as_it_is_now(play):
    player = play("heat-seeker")
    scene = player.app.scene
    player.move((200, 600))
    player.wait(30)
    player.drag((200, 600))
    shot = scene.world.missiles[-1]
    serial, end = shot.serial, scene.world.time
    rewind(player, 20)
    player.key(pygame.K_SPACE)
    player.key(pygame.K_TAB)
    player.click("speed")
    player.key(pygame.K_SPACE)
    play_until(player, end)
    again = scene.world.missiles[-1]
    assert (shot.alive, again.serial) == (False, serial)
    assert again.spec.speed == pytest.approx(600, abs=20)
    rewind(player, 30)
    assert player.weapon == again.spec


def test_a_click_ends_the_replay(play):
    player = play("heat-seeker")
    player.wait(30)
    player.drag((200, 600))
    rewind(player, 30)
    assert player.app.history.replaying
    player.drag(player.app.camera.to_screen((900, 600)).int_tuple)
    player.wait(60)
    assert player.app.scene.players[0].position.get_distance((900, 600)) < 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["swarm", "dogfight"])
def test_the_saves_for_a_rewind_fit_their_budget(name, monkeypatch):
    monkeypatch.setattr(history, "SECONDS", 1.0)
    monkeypatch.setattr(history, "MOST_BYTES", 5e6 if name == "swarm" else 1e6)
    scene = Scene(load_scene(name), seed=1)
    past = history.History(scene)
    scene.run(2)
    tracemalloc.start()
    for _ in range(150):
        past.before_step()
        scene.step()
    held = tracemalloc.get_traced_memory()[0]
    past.rewind(5)
    assert 2 < scene.world.time < 3.51
    del past
    held -= tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 0 < held < history.MOST_BYTES * 1.3


def test_the_log_shows_handler_calls_before_the_events_and_drawing_changes_nothing(play):
    watched, plain = play("maze"), Scene(load_scene("maze"), seed=1)
    watched.key(pygame.K_l)
    watched.key(pygame.K_o)
    shown = watched.app.log
    while not any(line.text.startswith("Hit") for line in shown.lines):
        watched.wait(4)
        watched.picture()
    missile = re.search(r"missile \d+", shown.lines[0].text)[0]
    assert [line.text for line in shown.lines] == [
        *(f"{what}  {missile}, target 0" for what in ("begin", "pre_solve", "separate", "Hit")),
        f"Explosion  {missile}",
        f"Damaged  target 0, {missile}",
    ]
    assert len({line.time for line in shown.lines}) == 1
    plain.run(watched.app.scene.world.time)
    assert plain.summary() == watched.app.scene.summary()


def test_a_frame_takes_one_snapshot(play, monkeypatch):
    player, taken = play("heat-seeker"), []
    player.key(pygame.K_o)
    snapshot = ph.World.snapshot
    monkeypatch.setattr(ph.World, "snapshot", lambda world: taken.append(1) or snapshot(world))
    player.wait()
    player.picture()
    assert len(taken) == 1


def test_a_forecast_is_where_the_ball_then_goes():
    scene = Scene(load_scene("heat-seeker"), seed=1)
    scene.run(0.2)
    ball = scene.world.missiles[0].target
    (path,) = diagrams.forecasts(scene.world._core, 1 / 60, 5)
    scene.point((640, 600))
    scene.world.missiles[0].remove()
    scene.run(1.4)
    assert ball.velocity.y < 0  # it has bounced
    assert (ball.position - path[27]).length < 25


def test_a_weapons_key_picks_it_also_when_the_demo_has(play):
    player = play("arsenal")
    for key, index in ((pygame.K_1, 0), (pygame.K_4, 3), (pygame.K_4, 3)):
        player.key(key)
        assert player.app.scene.switched_on == {index}
    assert (player.weapon.split.count, player.weapon.pierce) == (7, 0)


def test_reset_gives_back_the_picked_weapon_untuned(play):
    player = play("arsenal")
    player.key(pygame.K_2)
    chain = player.weapon
    player.key(pygame.K_TAB)
    player.click("More")
    player.click("Warhead")
    player.click("bounces")
    assert player.weapon.bounces == 5
    player.click("Reset")
    assert player.weapon == chain


def test_a_split_from_the_panel_follows_the_sliders_and_saves_without_the_team(play):
    player = play("heat-seeker")
    player.key(pygame.K_TAB)
    for name in ("More", "Phases", "split", "Flight", "speed", "Save"):
        player.click(name)
    saved = load_weapon("heat-seeker-weapon.toml")
    assert saved.split.missile.speed == saved.speed == pytest.approx(600, abs=20)
    assert saved.split.missile.team is None


def test_without_pygame_gui_the_panel_says_what_to_install(play, monkeypatch):
    monkeypatch.setitem(sys.modules, "physics_homing.view.playground.panel", None)
    player = play("heat-seeker")
    player.key(pygame.K_TAB)
    assert "pygame_gui" in player.app.notice and not player.app.tuning


def test_the_panel_tunes_phases_and_children_and_each_weapon_keeps_its_tuning(play):
    player = play("arsenal")
    player.key(pygame.K_4)
    player.key(pygame.K_TAB)
    cluster = player.weapon
    player.pick("part", "phase 1: children")
    player.click("speed")
    assert (player.weapon.speed, player.weapon.split.missile.speed) == (cluster.speed, 600)
    player.click("More")
    player.click("Phases")
    player.click("then")
    player.pick("part", "phase 1: children, phase 2")
    player.pick("on_expiry", "fizzle")
    tuned_cluster = player.weapon
    assert tuned_cluster.split.missile.then.missile.on_expiry == "fizzle"
    assert tuned_cluster.split.missile.on_expiry == "explode"
    player.key(pygame.K_1)
    assert player.weapon.pierce == 8
    player.key(pygame.K_4)
    assert player.weapon == tuned_cluster
    player.click("Reset")
    assert player.weapon == cluster


def test_the_log_sits_beside_the_playfield(play):
    player = play("arsenal")
    player.key(pygame.K_l)
    player.wait(90)
    player.picture()
    right_edge = player.app.camera.to_screen((1280, 0)).x
    assert right_edge == pytest.approx(1280 - 360)
    assert player.surface.get_at((1275, 715))[:3] == pen.PANEL


def test_a_missile_keeps_the_look_of_the_weapon_that_fired_it(play):
    player = play("arsenal")
    player.key(pygame.K_7)
    player.drag((600, 300))
    player.key(pygame.K_1)
    drone = player.app.scene.world.missiles[-1]
    assert player.app._scene_view._layers[0]._style(drone).color == (255, 90, 210)


def test_the_panel_gives_the_launcher_a_magazine_and_reset_takes_it_away(play):
    player = play("heat-seeker")
    (launcher,) = player.app.scene.batteries[0].launchers
    player.key(pygame.K_TAB)
    player.click("More")
    player.click("Launcher")
    player.click("magazine")
    assert launcher.loaded == launcher.spec.magazine > 1
    player.click("Reset")
    assert launcher.loaded is None


def test_the_panel_opens_on_eight_fields_and_has_every_other_under_more(play):
    player = play("heat-seeker")
    player.key(pygame.K_TAB)
    shown = set(player.app.panel.widgets) - {"More", "Save", "Reset"}
    assert (len(shown), {"speed", "steering.turn_rate", "damage"} <= shown) == (8, True)
    player.click("More")
    assert "thrust.grip" not in player.app.panel.widgets
    player.pick("drive", "thrust")
    assert "thrust.grip" in player.app.panel.widgets
    weapon = player.weapon
    page_of = {knob.path[0]: page for page in PAGES for knob in knobs(weapon, page)}
    assert (page_of["seeker"], page_of["damage"]) == ("Seeker", "Warhead")
    unlisted = {field.name for field in dataclasses.fields(weapon)} - set(page_of)
    assert unlisted == {"team", "health", "explosion_radius", "shape_filter"}


def test_off_is_at_the_left_of_a_slider_and_no_limit_at_the_right():
    found = {knob.path[-1]: knob for page in PAGES for knob in knobs(ph.MissileSpec(), page)}
    brake, reach = (
        Scale(found[name].field, found[name].field.kind) for name in ("min_speed", "range")
    )
    assert (brake.value(0), brake.text(None), brake.value(1)) == (None, "off", 300)
    assert (reach.value(1), reach.text(None), reach.value(0)) == (None, "no limit", 0)


def test_a_saved_weapon_holds_only_what_differs_from_the_defaults(play):
    plain = ph.MissileSpec()
    weapon = ph.MissileSpec(
        speed=500,
        steering=ph.Seek(),
        blast=ph.Blast(),
        seeker=ph.Seeker(range=9),
        then=ph.Then(plain, 1),
    )
    play(own=load_scene("chase").with_weapon(weapon)).key(pygame.K_s, pygame.KMOD_LCTRL)
    assert load_weapon("own-weapon.toml") == weapon
    assert tomllib.loads(Path("own-weapon.toml").read_text()) == {
        **{"format": 1, "speed": 500, "steering": {"rule": "seek"}, "blast": {}},
        **{"seeker": {"range": 9}, "then": {"missile": {}, "after": 1}},
    }


@pytest.mark.parametrize("name", list_scenes())
def test_every_bundled_weapon_survives_that(name, tmp_path):
    spec = load_scene(name)
    weapons = [each.missile for each in spec.launchers] + [each.weapon for each in spec.switches]
    for number, weapon in enumerate(filter(None, weapons)):
        save_changes(weapon, tmp_path / f"{number}.toml")
        assert load_weapon(tmp_path / f"{number}.toml") == weapon
