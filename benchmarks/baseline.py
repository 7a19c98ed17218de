"""The loop that a game would write without the library: the yardstick for every ratio."""

import pymunk

MISSILE = 1
SPEED, TURN_RATE = 300, 4


class Loop:
    """A body and a shape a missile on a default Space. It keeps each lock and removes hits."""

    def __init__(self, space=None):
        self.space = space or pymunk.Space()
        self.targets, self.locks, self.struck = [], {}, {}
        self.space.on_collision(MISSILE, None, begin=self._hit)

    def _hit(self, arbiter, space, data):
        self.struck[arbiter.shapes[0].body] = None

    def add_target(self, position):
        body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        body.position = tuple(position)
        shape = pymunk.Circle(body, 16)
        self.space.add(body, shape)
        self.targets.append(body)

    def fire(self, position, angle):
        body = pymunk.Body(1, 1)
        body.position, body.angle = tuple(position), angle
        shape = pymunk.Circle(body, 3)
        shape.sensor, shape.collision_type, shape.filter = True, MISSILE, pymunk.ShapeFilter(1)
        self.space.add(body, shape)
        here = body.position
        self.locks[body] = min(self.targets, key=lambda t: here.get_distance_squared(t.position))

    def step(self, dt):
        """Returns how many missiles were spent."""
        for body, target in self.locks.items():
            heading = body.rotation_vector
            direction = (target.position - body.position).normalized()
            body.angular_velocity = TURN_RATE * heading.cross(direction)
            body.velocity = heading * SPEED
        self.space.step(dt)
        struck, self.struck = self.struck, {}
        for body in struck:
            self.space.remove(body, *body.shapes)
            del self.locks[body]
        return len(struck)
