"""Stage hits in a game's own tests, and assert on what happens. It needs no test framework.

>>> import physics_homing as ph
>>> stage = Stage()
>>> missile = stage.shoot(stage.world.add_target((100, 100)))
>>> death = stage.run_until(ph.Destroyed)
>>> stage.assert_events(Like(ph.Hit, missile=missile), ph.Destroyed)
"""

from .handler_log import HandlerCall
from .like import Like
from .stage import Stage

__all__ = ["HandlerCall", "Like", "Stage"]
