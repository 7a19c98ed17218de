"""Hit rates and times over seeded random launches: the figures in docs/measurements.md.

Run: python benchmarks/hit_rates.py [launches]
"""

import math
import sys

import numpy as np

import physics_homing as ph

MISSILE_RADIUS, TARGET_RADIUS, SECONDS = 3, 16, 20
LANE = 50_000  # px between launches, so that one world holds them all and none meets another


def launches(count, seed):
    """Speed, turn rate, distance, bearing, and a target velocity of up to 0.7 of the speed."""
    rng = np.random.default_rng(seed)
    speed, turn_rate = rng.uniform(150, 600, count), rng.uniform(1.5, 8, count)
    distance, bearing = rng.uniform(30, 600, count), rng.uniform(-math.pi, math.pi, count)
    course = rng.uniform(-math.pi, math.pi, count)
    velocity = speed * rng.uniform(0, 0.7, count) * np.exp(1j * course)
    return speed, turn_rate, distance * np.exp(1j * bearing), velocity


def hit_times(cases, rule=ph.CrossProduct, moving=False, **options):
    """When each launch hits, or inf. `rule` makes the steering from the launch's turn rate."""
    world = ph.World(seed=0)
    for lane, (speed, turn_rate, place, velocity) in enumerate(zip(*cases, strict=True)):
        x, y = lane % 100 * LANE, lane // 100 * LANE
        target = world.add_target(
            (x + place.real, y + place.imag),
            ph.TargetSpec(radius=TARGET_RADIUS),
            velocity=(velocity.real, velocity.imag) if moving else (0, 0),
        )
        spec = ph.MissileSpec(
            speed=speed,
            steering=rule(turn_rate),
            radius=MISSILE_RADIUS,
            lifetime=SECONDS,
            **options,
        )
        world.fire((x, y), 0, spec, target=target)
    times = np.full(world.fired, math.inf)
    while world.missiles:
        for event in world.step(1 / 60):
            if isinstance(event, ph.Hit):
                times[event.missile.serial] = event.time
    return times


def shortest_time(speed, turn_rate, place):
    """Dubins' shortest path to a point: turn then straight, or turn away and then back."""
    radius = speed / turn_rate
    x, y = place.real, abs(place.imag)
    from_near = math.hypot(x, y - radius)
    if from_near >= radius:
        arc = (math.atan2(x, radius - y) - math.acos(radius / from_near) + 1e-9) % math.tau
        return (radius * arc + math.sqrt(from_near**2 - radius**2)) / speed
    from_far = math.hypot(x, y + radius)
    away = math.atan2(x, y + radius) + math.acos(
        (3 * radius**2 + from_far**2) / (4 * radius * from_far)
    )
    back = math.tau - math.acos((5 * radius**2 - from_far**2) / (4 * radius**2))
    return (away + back) / turn_rate


def time_ratios(cases, times):
    best = np.array([shortest_time(*case) for case in zip(*cases[:3], strict=True)])
    return (times / best)[np.isfinite(times)]


OTHERS = {
    "FixedTurn(turn rate)": {"rule": ph.FixedTurn},
    "EasedTurn(3.16)": {"rule": lambda _: ph.EasedTurn(3.16)},
    "Seek(500)": {"rule": lambda _: ph.Seek(500)},
    "Seek(50, accumulate=True)": {"rule": lambda _: ph.Seek(50, accumulate=True)},
    "Face()": {"rule": lambda _: ph.Face()},
    "CrossProduct(turn rate)": {},
}


def main(count):
    cases = launches(count, seed=1)
    print(f"{count} launches; plain, then with assist")
    for assist in (False, True):
        still = hit_times(cases, assist=assist)
        moving = hit_times(cases, moving=True, assist=assist, lead=1)
        print(
            f"still {np.isfinite(still).mean():.2%}, "
            f"p95 time ratio {np.percentile(time_ratios(cases, still), 95):.3f}, "
            f"moving with lead {np.isfinite(moving).mean():.2%}"
        )
    print("still targets with assist: physics, kinematic, thrust")
    for name, options in OTHERS.items():
        drives = ("physics", "kinematic", "thrust")
        rates = [np.isfinite(hit_times(cases, drive=drive, **options)).mean() for drive in drives]
        print(f"{name:28}", *(f"{rate:8.2%}" for rate in rates))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000)
