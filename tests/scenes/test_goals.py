import dataclasses

import pytest

import physics_homing as ph
from physics_homing.scenes import (
    FileFormatError,
    Scene,
    SceneGoal,
    SceneSpec,
    SceneTarget,
    list_scenes,
    load_scene,
    save_scene,
)

BACK = ph.Respawn(0.1)
CAST = (
    SceneTarget(name="me", positions=[(99, 99)], control="keys", points=-5, respawn=BACK),
    SceneTarget(name="foes", positions=[(500, 99), (600, 99)], points=10, respawn=BACK),
)
ME, FOE = 0, 1


def outcomes(deaths, **goal):
    """The outcome after each death, half a second apart, and again after three seconds."""
    scene = Scene(SceneSpec(targets=CAST, goal=SceneGoal(text="Go.", **goal)), seed=1)
    targets, found = list(scene.world.targets), []
    targets[FOE].destroy()  # in the demo, so it does not count
    scene.run(5)
    scene.point((0, 0))
    for index in deaths:
        targets[index].destroy()
        scene.run(0.5)
        found.append(scene.outcome)
    scene.run(3)
    return [*found, scene.outcome]


def test_each_way_to_win_and_to_lose_and_the_first_stands():
    assert outcomes([FOE, ME, FOE, FOE], score=20) == [None, None, None, "won", "won"]
    assert outcomes([ME, FOE, FOE], destroy="foes") == [None, None, "won", "won"]
    assert outcomes([ME, ME, FOE], score=1, lives=2) == [None, "lost", "lost", "lost"]
    assert outcomes([FOE], score=20, seconds=2) == [None, "lost"]
    assert outcomes([ME], lives=2, seconds=2) == [None, "won"]


def test_exactly_the_goals_score_wins_and_one_point_less_does_not():
    assert outcomes([FOE], score=10) == ["won", "won"]
    assert outcomes([FOE], score=11) == [None, None]


def test_a_goal_changes_nothing_in_a_scene_that_plays_itself():
    boss = load_scene("boss")
    scenes = [Scene(each, seed=2) for each in (boss, dataclasses.replace(boss, goal=None))]
    for scene in scenes:
        scene.run(2)
    assert (scenes[0].summary(), scenes[0].outcome) == (scenes[1].summary(), None)


def test_the_games_have_goals_and_the_lessons_none(tmp_path):
    games = [name for name in list_scenes() if load_scene(name).goal]
    assert games == ["demolition", "swarm", "dogfight", "arsenal", "boss", "dungeon"]
    save_scene(load_scene("boss"), tmp_path / "copy.toml")
    assert load_scene(tmp_path / "copy.toml").goal == load_scene("boss").goal


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("goal = { text = 'Go.' }", "goal.score, destroy and seconds are all missing"),
        ("goal = { text = 'Go.', destroy = 'bos' }", "Did you mean 'boss'"),
        ("goal = { text = 'Go.', score = 1, lives = 1 }", "goal.lives needs a player"),
    ],
)
def test_mistakes(tmp_path, lines, message):
    (tmp_path / "a.toml").write_text(f"format = 1\n{lines}\n[[targets]]\nname = 'boss'\ncount = 1")
    with pytest.raises(FileFormatError, match=message):
        load_scene(tmp_path / "a.toml")


def test_letting_go_ends_a_try_and_the_next_starts_from_nothing():
    scene = Scene(SceneSpec(targets=CAST, goal=SceneGoal(text="Go.", seconds=1)), seed=1)
    for _ in range(2):
        scene.point((0, 0))
        scene.run(0.7)
        scene.let_go()
    assert scene.outcome is None
