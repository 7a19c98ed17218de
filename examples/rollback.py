"""Rollback netcode: two peers in one process, whose inputs reach each other late.

Each peer guesses that the other did nothing. When the real input arrives, it restores the save from
that frame and plays the frames since then again.

    python examples/rollback.py
"""

import math
import random
from collections import deque

import physics_homing as ph

FRAMES, LAG = 600, 8
DT = 1 / 60
PLAYERS = {"left": ((40, 300), 0), "right": ((760, 300), math.pi)}  # position and heading


class Peer:
    def __init__(self):
        self.world = ph.World(seed=1)  # both peers must build the same world
        self.world.add_walls((0, 0, 800, 600))
        comeback = ph.Respawn(delay=0.5, area=(200, 100, 600, 500))
        for y in (150, 300, 450):
            self.world.add_target((400, y), ph.TargetSpec(motion=ph.Drift(120), respawn=comeback))
        self.inputs = {}  # by (frame, player): the angle of a shot
        self.saves = {}  # by frame: the world as that frame began
        self.frame = self.rollbacks = 0

    def step(self):
        self.saves[self.frame] = self.world.save()
        self.saves.pop(self.frame - LAG, None)
        for player, (position, heading) in PLAYERS.items():
            if (aim := self.inputs.get((self.frame, player))) is not None:
                self.world.fire(position, heading + aim, ph.MissileSpec(weave=ph.Weave()))
        self.world.step(DT)
        self.frame += 1

    def receive(self, frame, player, aim):
        self.inputs[frame, player] = aim
        if frame < self.frame:
            now, self.frame = self.frame, frame
            self.rollbacks += 1
            self.world.restore(self.saves[frame])
            while self.frame < now:
                self.step()


peers = {player: Peer() for player in PLAYERS}
network, hands = deque(), random.Random(1)
for frame in range(FRAMES + LAG):
    while network and network[0][0] + LAG <= frame:
        sent, sender, aim = network.popleft()
        peers["right" if sender == "left" else "left"].receive(sent, sender, aim)
    for player, peer in peers.items():
        if frame < FRAMES - 1 and hands.random() < 0.04:
            aim = hands.uniform(-1, 1)
            peer.receive(frame, player, aim)
            network.append((frame, player, aim))
        peer.step()

for player, peer in peers.items():
    print(f"{player}: {peer.rollbacks} rollbacks, digest {peer.world.save().digest[:16]}")
