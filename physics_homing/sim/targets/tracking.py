"""Makes targets of the game's own bodies and shapes."""

import pymunk

from ... import _checks as checks
from ...specs.target import TargetSpec
from ..core import Core
from ..physics.sweeping.colliders import fit_to_part
from ..state.target import TARGET, TargetState
from . import lives


def check_spec(spec: TargetSpec) -> None:
    if spec.motion is not None:
        raise ValueError("spec.motion must be None for a tracked body: the game moves that.")


def track_body(core: Core, body: pymunk.Body, spec: TargetSpec) -> TargetState:
    # A body that the game adds from a collision handler enters only when that step ends.
    if body.space is not core.space and not (body.space is None and core.edits.must_wait()):
        raise ValueError("body is not in this world's Space: call space.add(body, ...) first.")
    if core.target_of(body) is not None or core.missile_of(body) is not None:
        raise ValueError("body is already a target or a missile here: world.find(body) has it.")
    checks.pair_in("body.position", body)
    target = lives.new_target(core, TARGET, spec, body, None)
    target.source = body
    return lives.enrol(core, target)


def track_shape(core: Core, shape: pymunk.Shape, spec: TargetSpec) -> TargetState:
    body = shape.body
    is_entering = shape.space is None and core.edits.must_wait()
    if body is None or not (shape.space is core.space or is_entering):
        raise ValueError("shape is not in this world's Space: call space.add(shape) first.")
    whole = core.target_of(body)
    if core.target_of(shape) or core.missile_of(body) or (whole and whole.shape is shape):
        raise ValueError("shape is already a target or a missile here: world.find(shape) has it.")
    if spec.respawn is not None and spec.respawn.area is not None:
        raise ValueError("spec.respawn.area must be None for a shape: it comes back where it is.")
    checks.pair_in("shape.body.position", body)
    target = lives.new_target(core, TARGET, spec, body, None)
    target.source = shape
    fit_to_part(target, shape)
    target.position = target.last_position = lives.aim_point_now(core, target)
    return lives.enrol(core, target)
