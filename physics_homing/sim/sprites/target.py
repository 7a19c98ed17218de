"""A target that follows a sprite or a function: its hit box, its health, and its death."""

from typing import Any, Final

import pymunk
from mypy_extensions import mypyc_attr

from ..._vec import ZERO, Vec, add, add_scaled, is_zero, length, subtract
from ...specs.target import TargetSpec
from ..core import Core
from ..geometry.arena import Box
from ..geometry.trajectory import Trajectory
from ..physics import target_bodies
from ..physics.raw import properties
from ..physics.sweeping.movers import Mover
from ..physics.sweeping.moving_shapes import CustomCollider, MovingCircle, MovingShape
from ..state.body import BodyState
from ..state.target import HEALTH_SLACK, TARGET, TargetState
from ..targets import lives
from . import pixels, reading
from .body import SpriteBody
from .group import Group, Terms
from .history import JoinWatch, UntrackedSprites
from .reading import Layered
from .shapes import MovingBoxes


@mypyc_attr(serializable=True)
class Roster:
    """The sprites and groups that one world follows."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.targets: dict[int, SpriteTarget] = {}  # by the sprite's `id`
        self.groups: list[Group] = []
        self.untracked = UntrackedSprites()
        self.dying: dict[SpriteTarget, None] = {}  # those whose `kill_is_due`


@mypyc_attr(serializable=True)
class SpriteTarget(TargetState):
    """Its body is in the Space only if the game can see that, or if it is a wall. It is kept in
    place only once something has asked for it. The methods that touch the sprite run the game's
    code."""

    def __init__(
        self, roster: Roster, source: Any, spec: TargetSpec, terms: Terms, place: Vec, size: Vec
    ) -> None:
        body = SpriteBody(body_type=pymunk.Body.KINEMATIC)
        super().__init__(TARGET, roster.core.targets_made, spec, body, place)
        self.roster = roster
        self.terms = terms
        self.source, self.present, self.is_polled = source, False, False
        self.handle = roster.core.make_handle(roster.core, self)
        self.group: Group | None = None  # the tracked group that made it a target
        self.edges: Box = reading.UNREAD  # of its box, as last read
        self.size = size  # of its box; zero for a circle
        self.path = _Path(self)
        self.mover: Mover | None = None
        self.is_exposed = False
        self.has_whole_health = False
        self.was_in_a_group = False  # so a sprite that is now in none has been killed
        self.join_watch: JoinWatch | None = None
        self.was_killed = False  # the library killed it after its last life, or is about to
        self.kill_is_due = False  # at the start of the next frame
        self.old_groups: tuple[Layered, ...] = ()  # those that it was in as it died
        self.may_revive = False  # it is dead, and has been seen with no health or in no group
        self._columns: tuple[bytes, ...] = ()  # of its mask, as of the time `_columns_read`
        self._columns_read = -1
        shape = self.stand_in = target_bodies.make_shape(body, spec.radius, size)
        properties.set_surface(shape, True, 1.0, roster.core.target_group)
        self.measure_radii()

    # Its hit box.

    def put(self, place: Vec) -> None:
        self.position = self.path.position = place
        if self.is_exposed:
            properties.set_position(self.body, place)
        if self.is_wall and self.alive:  # this tells pymunk's queries, and wakes what lies on it
            self.roster.core.edits.remove(self.hit_shape())
            self.enter_space()

    def measure_radii(self) -> None:
        is_round = is_zero(self.size)
        self.solid_radius = self.spec.radius if is_round else min(self.size) / 2
        self.outer_radius = self.spec.radius if is_round else length(self.size) / 2

    def resize(self, size: Vec) -> None:
        core, old, self.size = self.roster.core, self.hit_shape(), size
        self.measure_radii()
        core.bodies.changed[self.body] = None
        if isinstance(old, pymunk.Poly) and not is_zero(size):
            target_bodies.set_box(old, (-size[0] / 2, -size[1] / 2, size[0] / 2, size[1] / 2))
        elif isinstance(old, pymunk.Poly) or not is_zero(size):
            new = self.stand_in = target_bodies.make_shape(self.body, self.spec.radius, size)
            new.sensor, new.filter, new.collision_type = old.sensor, old.filter, old.collision_type
            core.edits.remove(old)
            self.enter_space()
            old.body = None

    def set_wall(self, is_wall: bool) -> None:
        """A wall that can break is static and solid. Any other sprite is a kinematic sensor."""
        if is_wall != self.is_wall:
            self.is_wall, self.roster.core.bodies.changed[self.body] = is_wall, None
            self.roster.core.edits.remove(self.body)
            self.body.body_type = pymunk.Body.STATIC if is_wall else pymunk.Body.KINEMATIC
            self.hit_shape().sensor = not is_wall
            self.enter_space()

    def hit_shape(self) -> pymunk.Shape:
        assert self.stand_in is not None
        return self.stand_in

    def enter_space(self) -> None:
        edits = self.roster.core.edits
        if self.alive and (edits.is_shared or self.is_wall):
            edits.add(self.exposed_body())
            edits.add(self.hit_shape())

    def exposed_body(self) -> pymunk.Body:
        if not self.is_exposed:
            self.is_exposed = True
            properties.set_position(self.body, self.position)
        return self.body

    def place(self) -> Vec:
        return self.position

    def place_at_death(self) -> Vec:
        core = self.roster.core
        has_stepped = core.edits.in_step and self.seen_in_step == core.steps + 1
        return add(self.path.start, self.path.move) if has_stepped else self.position

    def lead_velocity(self) -> Vec:
        return self.estimate

    def aim_at(self, offset: Vec, speed: float, turn_rate: float) -> tuple[Vec, float]:
        """The middle of a mask may be hollow, so a near missile aims at its fattest part."""
        if self.terms.has_mask:
            turn_radius = min(speed / turn_rate, speed)
            if length(offset) <= length(self.size) / 2 + 2 * turn_radius and self.mask():
                aim, depth = pixels.fattest_part(self.mask())
                return add(offset, add_scaled(aim, self.size, -0.5)), depth
        return offset, self.solid_radius

    def mask(self) -> tuple[bytes, ...]:
        """It is read once in a step. One that cannot be read is empty, and the step raises."""
        core = self.roster.core
        if self._columns_read != core.bodies.writes or not core.edits.in_step:
            self._columns = core.call_game((), pixels.columns_of, self.source)
            self._columns_read = core.bodies.writes if core.edits.in_step else -1
        return self._columns

    # Its lives.

    def is_in_world(self, space: pymunk.Space) -> bool:
        return True

    def life_changed(self) -> None:
        core, body = self.roster.core, self.body
        if self.alive:
            core.bodies.state_of[body] = self.path
            self.was_killed = self.may_revive = self.kill_is_due = False
        self.update_body()

    def update_body(self) -> None:
        body: Any = self.body
        body.link(self)
        self.enter_space()
        if self.is_exposed and not self.alive:
            self.roster.core.edits.remove(body)
        for group in self.roster.groups:
            group.refit(self.source)

    def on_removed(self) -> None:
        self.roster.core.repair_copy()
        del self.roster.targets[id(self.source)]
        self.roster.untracked.add(self.source, self.serial, self.team, None)

    def read_health(self) -> float:
        name = self.terms.health_name
        return reading.health_of(self.source, name) if name else self.health

    def write_health(self, health: float) -> None:
        """Only a change is written, since a property of the game's may flash or play a sound."""
        name = self.terms.health_name
        if name and getattr(self.source, name, None) != health:
            is_whole = self.has_whole_health and health.is_integer()
            setattr(self.source, name, int(health) if is_whole else health)

    def can_be_hurt(self) -> bool:
        """The game may have killed the sprite, or taken its health, since the step began."""
        return not self.roster.core.call_game(True, self.is_down)

    def take_damage(self, amount: float) -> bool:
        if self.terms.health_name:
            self.roster.core.call_game(None, self._take_health, amount)
            return self.health <= amount * HEALTH_SLACK
        return self.terms.on_hit is None and super().take_damage(amount)

    def _take_health(self, amount: float) -> None:
        """The health is read back, since a property of the game's may refuse the change."""
        left = self.read_health() - amount
        self.write_health(left if left > amount * HEALTH_SLACK else 0.0)
        self.health = self.read_health()

    def can_lie_dead(self) -> bool:
        return True

    def after_death(self) -> None:
        self.roster.core.call_game(None, self._die)

    def _die(self) -> None:
        """A sprite with its own health is killed a frame late, so that its own code sees the 0."""
        sprite, terms = self.source, self.terms
        self.write_health(min(self.read_health(), 0.0))
        if terms.kills and callable(getattr(sprite, "kill", None)) and not self.is_gone():
            self.was_killed, self.old_groups = True, self.groups_now()
            if terms.health_name:
                self.kill_is_due, self.roster.dying[self] = True, None
            else:
                sprite.kill()
        if self.group is None and not (terms.health_name or self.spec.respawn):
            self.drop()
        else:
            self.check_the_dead()

    def kill_if_due(self) -> None:
        is_due, self.kill_is_due = self.kill_is_due, False
        if is_due and not (self.removed or self.is_gone()) and self.read_health() <= 0:
            self.source.kill()

    def groups_now(self) -> tuple[Layered, ...]:
        tracked = [] if self.group is None else [(self.group.collection(), None)]
        return (*reading.groups_of(self.source), *tracked)

    def check_the_dead(self) -> None:
        """A dead sprite that leaves is forgotten, unless it is out only until its respawn."""
        if self.has_left() and not (self.was_killed and self.spec.respawn is not None):
            self.drop()
        elif self.is_down():
            self.may_revive = True

    def drop(self) -> None:
        """Its sprite has left. If it comes back, or another group holds it, it is a new target."""
        lives.remove(self.roster.core, self)
        for group in self.roster.groups:
            if group is self.group or not group.is_walls:
                group.forget(self.source)
        if self.group is None and self.is_killed():
            self.roster.untracked.add(self.source, self.serial, self.team, (self.spec, self.terms))

    def is_killed(self) -> bool:
        """Whether the sprite was in a pygame group, and is now in none."""
        has_joined = self.was_in_a_group or (self.join_watch and self.join_watch.has_joined)
        return bool(has_joined) and not reading.is_in_a_group(self.source)

    def has_left(self) -> bool:
        """Whether the sprite has left its tracked group. With none: whether it has been killed."""
        return self.is_killed() if self.group is None else not self.group.holds(self.source)

    def is_gone(self) -> bool:
        return self.is_killed() or self.has_left()

    def is_down(self) -> bool:
        return self.is_gone() or (self.terms.health_name != "" and self.read_health() <= 0)

    def can_be_moved(self) -> bool:
        """A function's position is the game's alone to change."""
        return reading.is_sprite(self.source) or hasattr(self.source, self.terms.box_name)

    def respawn_at(self, place: Vec) -> None:
        self.put(place)
        self.edges, self.last_position = reading.UNREAD, place
        self.roster.core.outbox.call_or(None, self._come_back, place)

    def _come_back(self, place: Vec) -> None:
        if self.can_be_moved():
            here = box_of(
                self.source, self.terms, reading.edges_of(self.source, self.terms.box_name)
            )
            reading.move_by(self.source, self.terms.box_name, subtract(place, here[0]))
        self.write_health(self.full_health)
        if self.was_killed:
            reading.set_membership(self.source, self.old_groups, True)


def box_of(source: Any, terms: Terms, edges: Box) -> tuple[Vec, Vec]:
    """The centre and the size of its hit box. The size is zero for a circle."""
    image = getattr(source, "image", None) if terms.has_mask else None
    place, size = reading.place_and_size(source, terms.box_name, edges, image)
    return place, ZERO if terms.hitbox == "circle" else size


@mypyc_attr(serializable=True)
class _Path(BodyState):
    """Where the sweep takes a sprite in a step."""

    def __init__(self, target: SpriteTarget) -> None:
        super().__init__(target.body)
        self.target = target
        self.lockable, self.is_held_still = target, True
        self.position = self.start = target.position

    def measure(self) -> None:
        target, core = self.target, self.target.roster.core
        core.movers.remove(self)
        target.present, target.mover, self.is_static = target.alive, None, target.is_wall
        if not target.alive:
            core.bodies.unregister(self)
            return
        target.shapes = [target.hit_shape()]
        collider = _Collider(target.hit_shape(), self, ZERO, target.outer_radius, False)
        target.mover = core.movers.add(self, [collider], target.is_wall)
        core.movers.follow(target.mover, True)


class _Collider(CustomCollider):
    def moving(self, path: Trajectory) -> MovingShape:
        target = self.lockable
        if not isinstance(target, SpriteTarget) or self.is_circle:
            return MovingCircle(self, path)
        boxes = [(0.0, 0.0, target.size[0], target.size[1])]
        if target.terms.has_mask and target.mask():
            columns = enumerate(target.mask())
            boxes = [box for index, each in columns for box in pixels.boxes_in(each, index)]
        return MovingBoxes(self, path, boxes, target.size)


# The fields that change in play and hold only numbers. Saves copy them by name.
SAVED_SPRITE_FIELDS: Final = ("was_in_a_group", "was_killed", "kill_is_due", "may_revive")
