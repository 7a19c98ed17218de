"""Any calls in any order, from the loop, from callbacks and between the halves of a step."""

import math
from collections import Counter

import pymunk
from flying import DT, ball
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


class AnyOrder(RuleBasedStateMachine):
    @initialize(wrap=st.sampled_from([None, (150, 150)]), sleeping=st.booleans())
    def start(self, wrap, sleeping):
        self.space = pymunk.Space()
        if sleeping:
            self.space.sleep_time_threshold = 0.05
        self.world = ph.World(self.space, seed=1, wrap=wrap)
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
        self.ours.append(ball(self.space, place))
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

    @rule(action=actions)
    def act(self, action):
        getattr(self, f"do_{action[0]}")(*action[1:])

    @rule(action=actions)
    def act_in_the_next_callback(self, action):
        self.waiting.append(action)

    @rule(count=st.integers(1, 6))
    def step(self, count):
        for _ in range(count):
            self.returned += self.world.step(DT)
        assert self.returned == self.heard
        snapshot = self.world.snapshot()
        assert set(snapshot.missiles) == set(self.world.missiles)
        expected = [thing.body for thing in snapshot.targets] + [body for body, _ in self.ours]
        assert len(set(self.space.bodies) - set(expected)) == len(self.world.missiles)

    @rule(before=actions, after=actions)
    def step_in_halves(self, before, after):
        self.world.before_step(DT)
        self.act(before)
        self.space.step(DT)
        self.act(after)
        self.returned += self.world.after_step()

    @invariant()
    def nothing_happens_twice(self):
        ends = Counter(e.missile for e in self.heard if isinstance(e, ph.Hit | ph.Expired))
        assert all(count == 1 and not missile.alive for missile, count in ends.items())
        dead, locks = set(), {}
        for event in self.heard:
            if isinstance(event, ph.Destroyed | ph.Respawned):
                assert (event.target in dead) == isinstance(event, ph.Respawned)
                dead ^= {event.target}
            elif isinstance(event, ph.Locked):
                assert event.missile not in locks
                locks[event.missile] = event.target
            elif isinstance(event, ph.LockLost):
                assert locks.pop(event.missile) is event.target
        assert all(math.isfinite(missile.position.x) for missile in self.world.missiles)
        assert all(shape.body.space is self.space for shape in self.space.shapes)

    def teardown(self):
        if hasattr(self, "world"):
            self.world.close()
            assert set(self.space.bodies) == {body for body, _ in self.ours}
            assert set(self.space.shapes) == {shape for _, shape in self.ours}


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(stateful_step_count=50)
