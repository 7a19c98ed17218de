"""What a game would write for a tile level and for a tower defence, using pymunk's own queries."""

import pymunk
from baseline import MISSILE, SPEED, TURN_RATE

TILE, ENEMY, SHOT, BULLET = (1 << bit for bit in range(4))
ENEMIES_ONLY, TILES_ONLY = pymunk.ShapeFilter(mask=ENEMY), pymunk.ShapeFilter(mask=TILE)
DT, RANGE, LIFETIME = 1 / 60, 500, 10


class LevelLoop:
    """Each missile keeps its lock, and searches by `point_query` while it has none."""

    def __init__(self, space, sight=False):
        self.space, self.sight, self.time = space, sight, 0
        self.locks, self.struck, self.expiry = {}, {}, {}
        space.on_collision(MISSILE, None, begin=self._hit)

    def _hit(self, arbiter, space, data):
        ours, other = arbiter.shapes
        self.struck[ours.body] = other.body

    def track(self, body):
        """Its filter's category is all that the loop needs."""

    def fire(self, position, angle, target=None):
        body = pymunk.Body(1, 1)
        body.position, body.angle = position, angle
        shape = pymunk.Circle(body, 3)
        shape.sensor, shape.collision_type, shape.filter = (
            True,
            MISSILE,
            pymunk.ShapeFilter(1, SHOT),
        )
        self.space.add(body, shape)
        self.locks[body], self.expiry[body] = target, self.time + LIFETIME

    def search(self, here, reach=RANGE):
        if not self.sight:
            found = self.space.point_query_nearest(here, reach, ENEMIES_ONLY)
            return found and found.shape.body
        for found in sorted(
            self.space.point_query(here, reach, ENEMIES_ONLY), key=lambda f: f.distance
        ):
            if (
                self.space.segment_query_first(here, found.shape.body.position, 0, TILES_ONLY)
                is None
            ):
                return found.shape.body
        return None

    def step(self):
        """Returns how many missiles were spent."""
        for body, target in self.locks.items():
            here, heading = body.position, body.rotation_vector
            if target is None or target.space is None:
                target = self.locks[body] = self.search(here)
            if target is not None:
                body.angular_velocity = TURN_RATE * heading.cross(
                    (target.position - here).normalized()
                )
            body.velocity = heading * SPEED
        self.space.step(DT)
        self.time += DT
        for body, end in self.expiry.items():  # oldest first
            if end > self.time:
                break
            self.struck.setdefault(body, None)
        struck, self.struck = self.struck, {}
        for body, other in struck.items():
            self.explode(body.position, other)
            self.space.remove(body, *body.shapes)
            del self.locks[body], self.expiry[body]
        return len(struck)

    def explode(self, place, body):
        """The level's enemies cannot be hurt."""


class TowerLoop(LevelLoop):
    """Creeps walk a path. Towers turn to the nearest and fire. Blasts hurt, and creeps respawn."""

    def __init__(self, starts, path, towers, *, speed, health, cooldown, reach, blast):
        super().__init__(pymunk.Space())
        self.path, self.speed, self.health = [pymunk.Vec2d(*p) for p in path], speed, health
        self.cooldown, self.reach, self.blast = cooldown, reach, blast
        self.towers = [[pymunk.Vec2d(*place), 0, 0] for place in towers]  # place, angle, ready at
        self.creeps, self.dead = {}, []
        for start in starts:
            body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
            shape = pymunk.Circle(body, 10)
            shape.filter = pymunk.ShapeFilter(2, ENEMY)
            self.spawn(body, start)

    def spawn(self, body, start):
        body.position = start
        self.space.add(body, *body.shapes)
        self.creeps[body] = [0, self.health, start]  # waypoint, health, start

    def step(self):
        while self.dead and self.dead[0][0] <= self.time:
            self.spawn(*self.dead.pop(0)[1:])
        for body, creep in self.creeps.items():
            way, distance = (self.path[creep[0]] - body.position).normalized_and_length()
            if distance <= self.speed * DT:
                creep[0] = (creep[0] + 1) % len(self.path)
            body.velocity = way * self.speed
        for tower in self.towers:
            target = self.search(tower[0], self.reach)
            if target is not None:
                tower[1] = (target.position - tower[0]).angle
                if self.time >= tower[2]:
                    tower[2] = self.time + self.cooldown
                    self.fire(tower[0], tower[1], target)
        return super().step()

    def explode(self, place, body):
        self.hurt(body, 1)
        for found in self.space.point_query(place, self.blast, ENEMIES_ONLY):
            self.hurt(found.shape.body, 1 - max(found.distance, 0) / self.blast)

    def hurt(self, body, amount):
        if (creep := self.creeps.get(body)) is not None:
            creep[1] -= amount
            if creep[1] <= 0:
                self.space.remove(body, *body.shapes)
                self.dead.append((self.time + 1, body, self.creeps.pop(body)[2]))
