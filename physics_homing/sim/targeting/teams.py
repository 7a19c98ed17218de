"""Who is hostile to whom."""

import pymunk

from ..state.target import TargetState


def is_hostile(target: TargetState, side: object, owner: pymunk.Body | None) -> bool:
    """Anything that is not on a missile's side is hostile to it, but for its owner."""
    return target.body is not owner and (target.side is None or target.side != side)
