"""Bodies, winds, blasts and tethers in scene files."""

import pytest

import physics_homing as ph
from physics_homing.scenes import FileFormatError, Scene, load_scene, save_scene


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "scene.toml").write_text("format = 1\n" + text, "utf-8")
        return load_scene(tmp_path / "scene.toml")

    return load


def bodies(scene):
    return [body for body in scene.world.space.bodies if body.body_type == body.DYNAMIC]


def test_a_stack_stands_and_a_hung_weight_swings_on_its_rope(load):
    spec = load("""gravity = [0, 600]
        edges = "walls"
        bodies = [
            { positions = [[900, 700]], stack = 8 },
            { positions = [[100, 100]], shape = "circle", hung_from = [400, 100] },
        ]""")
    scene, lowest = Scene(spec), 0
    *stack, weight = bodies(scene)
    for _ in range(300):
        scene.step()
        lowest = max(lowest, weight.position.y)
    assert lowest == pytest.approx(400, abs=3)
    assert [each.position.y for each in stack] == pytest.approx(range(700, 419, -40), abs=1.5)


def test_a_wind_speeds_up_a_body_by_its_force_over_its_mass(load):
    spec = load("""bodies = [{ positions = [[100, 100], [100, 500]], mass = 4 }]
        winds = [{ area = [0, 0, 900, 200], force = [200, 0] }]""")
    scene = Scene(spec)
    scene.run(2)
    assert [each.velocity.x for each in bodies(scene)] == pytest.approx([100, 0])


def test_winds_that_overlap_add_up(load):
    spec = load("""bodies = [{ positions = [[100, 100]], mass = 2 }]
        winds = [
            { area = [0, 0, 900, 700], force = [200, 0] },
            { area = [0, 0, 900, 700], force = [-40, 60] },
        ]""")
    scene = Scene(spec)
    scene.run(1)
    assert bodies(scene)[0].velocity == pytest.approx((80, 30))


def test_damping_is_the_share_of_its_speed_and_its_spin_that_a_body_keeps_each_second(load):
    scene = Scene(load("bodies = [{ positions = [[100, 100]], damping = 0.5 }]"))
    (body,) = bodies(scene)
    body.velocity, body.angular_velocity = (100, 0), 8
    scene.run(2)
    assert (*body.velocity, body.angular_velocity) == pytest.approx((25, 0, 2))


def test_a_fallen_body_scores_once_and_a_rewind_takes_that_back(load):
    scene = Scene(load("gravity = [0, 600]\nbodies = [{ positions = [[9, 9]], points = 7 }]"))
    saved, _ = scene.save(), scene.run(2)
    assert scene.score == 7
    scene.restore(saved)
    assert (scene.score, bodies(scene)[0].position) == (0, (9, 9))
    scene.run(2)
    assert scene.score == 7


def test_bodies_wrap_with_the_arena(load):
    scene = Scene(load('edges = "wrap"\ngravity = [0, 99]\nbodies = [{ positions = [[9, 700]] }]'))
    scene.run(1)
    assert bodies(scene)[0].position.y == pytest.approx(700 + 49 - 720, abs=2)


def test_a_tether_holds_a_stage_until_it_becomes_kinematic(load):
    scene = Scene(
        load("""[[launchers]]
        player = true
        tether = 100
        missile = { then = { after = 1, missile = { drive = "kinematic" } } }""")
    )
    scene.press((0, 0))
    scene.release()
    scene.run(0.9)
    (missile,) = scene.world.missiles
    assert missile.position.x == pytest.approx(100, abs=6)
    scene.run(2)
    assert missile.position.x > 300


@pytest.mark.parametrize("name", ["demolition", "race"])
def test_the_new_keys_are_saved_and_loaded(name, tmp_path):
    save_scene(load_scene(name), tmp_path / "copy.toml")
    assert load_scene(tmp_path / "copy.toml") == load_scene(name)


def test_demolition_rewinds_to_the_same_moment_and_plays_on():
    scene = Scene(load_scene("demolition"), seed=1)
    scene.run(2)
    saved, poses = scene.save(), {each: each.position for each in bodies(scene)}
    before, _ = scene.summary(), scene.run(4)
    scene.restore(saved)
    assert scene.summary() == before
    assert {each: each.position for each in bodies(scene)} == poses
    assert any(isinstance(event, ph.Hit) for _ in range(120) for event in scene.step())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[bodies]]", r"bodies\[1\].positions is missing"),
        ("bodies = [{ positions = [[0, 0]], mass = 0 }]", r"bodies\[1\].mass must be"),
        ("bodies = [{ positions = [[0, 0]], friction = nan }]", "friction must be"),
        ("bodies = [{ positions = [[0, 0]], size = [0, 9] }]", "size must be"),
        ("bodies = [{ positions = [[0, 0]], radius = 9 }]", 'Add shape = "circle"'),
        ("bodies = [{ positions = [[0, 0]], stack = 2, hung_from = [0, 9] }]", "Remove one"),
        (f"bodies = [{{ positions = {[[0, 0]] * 11}, stack = 50 }}]", "550; the limit is 500"),
        ("winds = [{ area = [0, 0, 9, 9], force = [inf, 0] }]", r"winds\[1\].force"),
        ("winds = [{ area = [0, 0, 9, 9] }]", "force is missing"),
        ('launchers = [{}]\nswitches = [{ label = "a", enables = "b" }]', "no body, wind or"),
        (f"overlay = true\nlaunchers = {[{}] * 13}", "13; the limit is 12"),
        ('sky = "duks"', "Did you mean 'dusk'"),
    ],
)
def test_a_mistake_names_the_key_and_the_fix(load, text, words):
    with pytest.raises(FileFormatError, match=words):
        load(text)
