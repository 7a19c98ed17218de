"""Any calls in any order, from the loop, from callbacks and between the halves of a step."""

import math
from collections import Counter

import pymunk
import pytest
from busy_world import described
from flying import DT, ball, only
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import physics_homing as ph

places = st.tuples(st.integers(0, 120), st.integers(0, 120))
teams = st.sampled_from([None, "red", "blue"])
missile_specs = st.builds(
    ph.MissileSpec,
    speed=st.sampled_from([0, 600, 5000]),
    drive=st.sampled_from(["physics", "kinematic", "thrust"]),
    lifetime=st.sampled_from([0.05, 0.5]),
    targeting=st.sampled_from(["nearest", "spread", "none", lambda _, target: target.serial]),
    blast=st.sampled_from([None, ph.Blast(50, 1, 50)]),
    health=st.sampled_from([None, 1]),
    avoid_walls=st.sampled_from([0, 50]),
    team=teams,
    collider=st.sampled_from(["on_hit", "always"]),
    pierce=st.sampled_from([0, 2]),
    bounces=st.sampled_from([0, 2]),
    split=st.sampled_from([None, ph.Split(ph.MissileSpec(lifetime=0.1), 2)]),
    seeker=st.builds(
        ph.Seeker,
        on_lost=st.sampled_from(["retarget", "straight", "last_place", "detonate"]),
        sticky=st.booleans(),
        line_of_sight=st.booleans(),
        prey=st.sampled_from(["targets", "all"]),
    ),
)
respawns = st.sampled_from([None, ph.Respawn(0, (0, 0, 120, 120)), ph.Respawn(0.05)])
motions = st.sampled_from([None, ph.Drift(200), ph.Flee(), ph.Circling((60, 60))])
index = st.integers(0, 30)
actions = st.one_of(
    st.tuples(st.just("fire"), places, missile_specs, index),
    st.tuples(st.just("fire"), places, missile_specs, index),
    st.tuples(
        st.just("add"),
        places,
        st.builds(ph.TargetSpec, respawn=respawns, team=teams, motion=motions),
    ),
    st.tuples(st.just("track"), places, st.builds(ph.TargetSpec, respawn=respawns, team=teams)),
    st.tuples(st.just("launcher"), missile_specs, index),
    st.tuples(st.sampled_from(["flare", "ask"]), places),
    st.tuples(st.sampled_from(["destroy", "remove", "take_body", "redirect"]), index),
)


class Game:
    """A world, and the things that the actions work on."""

    def __init__(self, wrap, sleeping):
        self.space = pymunk.Space()
        if sleeping:
            self.space.sleep_time_threshold = 0.05
        self.world = ph.World(self.space, seed=1, wrap=wrap)
        self.world.add_wall((-40, 135), (160, 135))
        self.things, self.ours, self.waiting, self.heard, self.returned = [], [], [], [], []
        self.world.on(ph.Event, self.hear)

    def hear(self, event):
        self.heard.append(event)
        if self.waiting:
            self.act(self.waiting.pop())

    def some(self, number):
        return self.things[-1 - number % len(self.things)] if self.things else None

    def do_fire(self, place, spec, number):
        target = [None, self.some(number), (60, 60)][number % 3]
        self.things.append(self.world.fire(place, number, spec, target=target))

    def do_add(self, place, spec):
        self.things.append(self.world.add_target(place, spec))

    def do_track(self, place, spec):
        # Kinematic, because pymunk's solver cannot be rewound exactly for the game's bodies.
        self.ours.append(ball(self.space, place, body_type=pymunk.Body.KINEMATIC))
        self.things.append(self.world.track(self.ours[-1][0], spec))

    def do_launcher(self, missile, number):
        mounts = [body for body, _ in self.ours] + [None]
        spec = ph.LauncherSpec(missile=missile, automatic=True, ammo=3, cooldown=0.03)
        self.world.add_launcher((0, 0), spec, mount=mounts[number % len(mounts)])

    def do_flare(self, place):
        self.things.append(self.world.add_flare(place, ph.FlareSpec(lifetime=0.1)))

    def do_ask(self, place):
        self.world.can_lock(place, 0)
        assert all(missile.alive for t in self.world.targets for missile in self.world.incoming(t))

    def do_destroy(self, number):
        if self.things:
            self.some(number).destroy()

    def do_remove(self, number):
        if self.things:
            self.some(number).remove()

    def do_take_body(self, number):
        if self.ours:
            self.space.remove(*self.ours.pop(number % len(self.ours)))

    def do_redirect(self, number):
        for missile in list(self.world.missiles)[:1]:
            missile.target = self.some(number)

    def act(self, action):
        getattr(self, f"do_{action[0]}")(*action[1:])

    def step(self, count):
        for _ in range(count):
            self.returned += self.world.step(DT)

    def step_in_halves(self, before, after):
        self.world.before_step(DT)
        self.act(before)
        self.space.step(DT)
        self.act(after)
        self.returned += self.world.after_step()

    def detour(self, actions, count):
        """Save, do other things, and go back."""
        saved = self.world.save()
        lists = {name: value.copy() for name, value in vars(self).items() if type(value) is list}
        for action in actions:
            self.act(action)
            self.step(count)
        for body, shape in set(self.ours) - set(lists["ours"]):
            self.space.remove(body, shape)
        for body, shape in set(lists["ours"]) - set(self.ours):
            self.space.add(body, shape)
        self.world.restore(saved)
        vars(self).update(lists)


class AnyOrder(RuleBasedStateMachine):
    """Two games get the same calls, but only the first ever rewinds."""

    @initialize(wrap=st.sampled_from([None, (150, 150)]), sleeping=st.booleans())
    def start(self, wrap, sleeping):
        self.games = Game(wrap, sleeping), Game(wrap, sleeping)

    @rule(action=actions)
    def act(self, action):
        for game in self.games:
            game.act(action)

    @rule(action=actions)
    def act_in_the_next_callback(self, action):
        for game in self.games:
            game.waiting.append(action)

    @rule(count=st.integers(1, 6))
    def step(self, count):
        for game in self.games:
            game.step(count)
            assert game.returned == game.heard
            snapshot, world = game.world.snapshot(), game.world
            assert set(snapshot.missiles) == set(world.missiles)
            others = [thing.body for thing in (*snapshot.targets, *world.walls)]
            others += [body for body, _ in game.ours]
            assert len(set(game.space.bodies) - set(others)) == len(world.missiles)

    @rule(before=actions, after=actions)
    def step_in_halves(self, before, after):
        for game in self.games:
            game.step_in_halves(before, after)

    @rule(actions=st.lists(actions, max_size=3), count=st.integers(0, 5))
    def rewind(self, actions, count):
        self.games[0].detour(actions, count)

    @invariant()
    def rewinding_leaves_no_trace(self):
        first, second = ([described(event) for event in game.heard] for game in self.games)
        assert first == second
        assert self.games[0].world.save().digest == self.games[1].world.save().digest

    @invariant()
    def nothing_happens_twice(self):
        game = self.games[0]
        ends = Counter(e.missile for e in only(ph.Explosion, game.heard) if e.missile)
        assert all(count == 1 and not missile.alive for missile, count in ends.items())
        dead, locks = set(), {}
        for event in game.heard:
            if isinstance(event, ph.Destroyed | ph.Respawned):
                assert (event.target in dead) == isinstance(event, ph.Respawned)
                dead ^= {event.target}
            elif isinstance(event, ph.Locked):
                assert event.missile not in locks
                locks[event.missile] = event.target
            elif isinstance(event, ph.LockLost):
                assert locks.pop(event.missile) is event.target
        assert all(math.isfinite(missile.position.x) for missile in game.world.missiles)
        assert all(shape.body.space is game.space for shape in game.space.shapes)

    def teardown(self):
        for game in getattr(self, "games", ()):
            game.world.close()
            assert set(game.space.bodies) == {body for body, _ in game.ours}
            assert set(game.space.shapes) == {shape for _, shape in game.ours}


pytestmark = pytest.mark.slow
TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(stateful_step_count=40)
