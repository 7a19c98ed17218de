"""Makes every bundled sprite and sound: `python assets/make_assets.py [FOLDER]`.

The style is shaded steel with one vivid, glowing accent, which a team's colour replaces.
"""

import cmath
import math
import sys
import wave
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

WHITE, STEEL, SLATE = (245, 249, 255), (188, 200, 220), (112, 124, 152)
IRON, INK = (62, 69, 90), (27, 30, 40)
CYAN, CORAL, AMBER, VIOLET = (50, 200, 255), (255, 76, 100), (255, 184, 50), (176, 84, 255)
SUPERSAMPLE = 4
RATE = 22_050  # Hz


class Canvas:
    """Points are complex numbers. The picture spans -1.5 to 1.5 each way; a body has radius 1."""

    def __init__(self, side):
        self.side = side
        self.image = Image.new("RGBA", (side, side))

    def fill(self, points, color, shade=None, glow=0.0, opacity=1.0):
        """A polygon, fading from `color` at its top to `shade`, with a halo `glow` wide."""
        spots = (np.array(points) / 3 + 0.5 + 0.5j) * self.side
        mask = Image.new("L", (self.side * SUPERSAMPLE,) * 2)
        corners = [(int(spot.real), int(spot.imag)) for spot in spots * SUPERSAMPLE]
        ImageDraw.Draw(mask).polygon(corners, 255)
        mask = mask.reduce(SUPERSAMPLE)
        if glow:
            halo = mask.filter(ImageFilter.GaussianBlur(glow * self.side / 3))
            self._lay(Image.new("RGB", mask.size, color), halo, 0.9)
        share = np.clip((np.arange(self.side) - spots.imag.min()) / np.ptp(spots.imag), 0, 1)
        column = color + np.subtract(shade or color, color) * share[:, None, None]
        self._lay(Image.fromarray(column.astype(np.uint8)).resize(mask.size), mask, opacity)

    def _lay(self, paint, mask, opacity):
        paint.putalpha(mask.point(lambda value: round(value * opacity)))
        self.image.alpha_composite(paint)


def disc(radius, at=0, squash=1.0):
    turns = np.linspace(0, math.tau, 96)
    return at + radius * (np.cos(turns) + 1j * squash * np.sin(turns))


def arc(inner, outer, middle, span):
    rim = np.exp(1j * np.radians(np.linspace(middle - span / 2, middle + span / 2, 64)))
    return [*rim * outer, *rim[::-1] * inner]


def regular(sides, radius, degrees=0):
    return [cmath.rect(radius, math.radians(degrees + 360 * n / sides)) for n in range(sides)]


def mirrored(*half):
    """The whole outline, from the half of it on one side of the x axis."""
    return [*half, *(complex(point).conjugate() for point in reversed(half))]


def turned(points, degrees):
    return [point * cmath.rect(1, math.radians(degrees)) for point in points]


def eye(art, radius, color, at=0):
    art.fill(disc(radius * 1.35, at), INK)
    art.fill(disc(radius, at), color, glow=radius * 0.6)
    art.fill(disc(radius * 0.42, at), WHITE, glow=radius * 0.15)


def missile():
    art = Canvas(96)
    art.fill(mirrored(-0.25 + 0.2j, -0.8 + 0.56j, -1.06 + 0.56j, -0.88 + 0.2j), CYAN)
    art.fill(mirrored(0.55 + 0.25j, -0.85 + 0.25j, -1 + 0.16j), WHITE, STEEL)
    art.fill(mirrored(1.16, 1 + 0.13j, 0.78 + 0.22j, 0.5 + 0.25j), CYAN, glow=0.08)
    return art.image


def ship():
    art = Canvas(216)
    art.fill(disc(0.26, -0.82, 0.8), CYAN, glow=0.16)
    wing = 0.45 + 0.2j, -0.5 + 1j, -0.92 + 1.04j, -0.62 + 0.42j, -0.72 + 0.2j
    art.fill(mirrored(*wing), STEEL, SLATE)
    for flip in (np.array, np.conj):
        art.fill(flip([0.1 + 0.5j, -0.5 + 1j, -0.92 + 1.04j, -0.8 + 0.8j, -0.45 + 0.78j]), CYAN)
        art.fill(flip([0.3 + 0.25j, -0.2 + 0.44j, -0.62 + 0.42j, -0.72 + 0.2j]), IRON)
    art.fill(mirrored(1.3, 0.55 + 0.25j, -0.35 + 0.31j, -0.85 + 0.2j), WHITE, STEEL)
    art.fill(disc(0.4, 0.25, 0.42), INK)
    art.fill(disc(0.3, 0.27, 0.36), CYAN, glow=0.05)
    return art.image


def drone():
    art = Canvas(192)
    art.fill(arc(0.8, 0.98, 0, 360), CORAL, glow=0.13)
    art.fill(disc(0.84), IRON, INK)
    for degrees in range(45, 360, 90):
        art.fill(arc(0.58, 1.04, degrees, 46), STEEL if degrees > 180 else SLATE, SLATE)
    art.fill(regular(8, 0.64, 22.5), SLATE, IRON)
    eye(art, 0.32, CORAL)
    return art.image


def ball():
    art = Canvas(192)
    art.fill(disc(1), CORAL, (190, 36, 70), glow=0.13)
    art.fill(disc(0.74), WHITE, STEEL)
    art.fill(disc(0.5), CORAL, (190, 36, 70))
    art.fill(disc(0.22), WHITE, STEEL)
    art.fill(arc(0.84, 0.92, -125, 60), WHITE, opacity=0.55)
    return art.image


def boss():
    art = Canvas(432)
    art.fill(disc(0.9), VIOLET, glow=0.12)
    art.fill(disc(0.86), IRON, INK)
    for degrees in range(0, 360, 45):
        spike = mirrored(1.14, 0.98 + 0.08j, 0.6 + 0.1j)
        art.fill(turned(spike, degrees + 22.5), SLATE, IRON)
    for degrees in range(0, 360, 45):
        plate = mirrored(1 + 0.19j, 0.9 + 0.3j, 0.64 + 0.21j)
        art.fill(turned(plate, degrees), STEEL, SLATE)
        art.fill(turned(mirrored(0.86 + 0.14j, 0.8 + 0.13j), degrees), VIOLET, glow=0.02)
    art.fill(regular(8, 0.62, 22.5), SLATE, IRON)
    art.fill(disc(0.49), INK)
    for degrees in range(30, 390, 60):
        art.fill(arc(0.39, 0.44, degrees, 44), VIOLET, glow=0.03)
    eye(art, 0.24, VIOLET)
    return art.image


def rock():
    art, random = Canvas(288), np.random.default_rng(5)
    rim = [point * random.uniform(0.9, 1.1) for point in regular(11, 1)]
    top = [point * random.uniform(0.55, 0.72) - 0.05 - 0.06j for point in rim]
    art.fill([point * 1.035 for point in rim], STEEL, SLATE)
    art.fill(rim, IRON)
    for n, (first, second) in enumerate(zip(rim, rim[1:] + rim[:1], strict=True)):
        after = top[(n + 1) % len(top)]
        for facet in ([first, second, top[n]], [second, after, top[n]]):
            light = 0.95 + 0.33 * math.cos(cmath.phase(first) + 2.4) + random.uniform(-0.1, 0.1)
            art.fill(facet, tuple(round(part * light) for part in (78, 85, 108)))
    art.fill(top, (104, 113, 140), (80, 88, 112))
    for radius, at in ((0.19, -0.25 - 0.15j), (0.12, 0.25 + 0.2j), (0.07, 0.15 - 0.35j)):
        art.fill(disc(radius * 1.12, at + 0.02j), SLATE)
        art.fill(disc(radius, at), (50, 56, 75), (72, 79, 102))
    return art.image


def turret():
    art = Canvas(288)
    for outline, *paint in (
        (mirrored(1.3 + 0.13j, 0.13j), STEEL, SLATE),
        (mirrored(1.38 + 0.15j, 1.33 + 0.19j, 1.1 + 0.19j), WHITE, STEEL),
        (mirrored(1.1 + 0.17j, 1.01 + 0.17j), CYAN, None, 0.04),
        (mirrored(0.74 + 0.22j, 0.3 + 0.47j, -0.3 + 0.47j, -0.54 + 0.24j), INK),
        (mirrored(0.7 + 0.19j, 0.28 + 0.42j, -0.28 + 0.42j, -0.49 + 0.21j), WHITE, SLATE),
    ):
        art.fill(turned(outline, -90), *paint)
    eye(art, 0.18, CYAN)
    return art.image


def turret_base():
    art = Canvas(288)
    art.fill(regular(8, 0.95, 22.5), SLATE)
    art.fill(regular(8, 0.9, 22.5), IRON)
    art.fill(disc(0.76), INK)
    for degrees in range(45, 360, 90):
        art.fill(arc(0.64, 0.71, degrees, 62), CYAN, glow=0.05)
    return art.image


def crosshair():
    art = Canvas(240)
    for degrees in range(0, 360, 90):
        art.fill(arc(0.96, 1.04, degrees + 45, 54), AMBER, glow=0.05)
        art.fill(turned(mirrored(0.8, 1.3 + 0.08j), degrees), AMBER, glow=0.04)
    return art.image


def flare():
    art = Canvas(144)
    art.fill(disc(0.5), AMBER, glow=0.36, opacity=0)
    rays = zip(regular(4, 1.2), regular(4, 0.2, 45), strict=True)
    art.fill([point for pair in rays for point in pair], (255, 236, 190), glow=0.08)
    art.fill(disc(0.22), WHITE, glow=0.1)
    return art.image


def grid(side):
    line = (np.arange(side) + 0.5) / side * 2 - 1
    return line + 1j * line[:, None]


def layer(color, alpha):
    pixels = np.empty((*alpha.shape, 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = color, alpha.clip(0, 1) * 255
    return Image.fromarray(pixels)


def bell(distance, width):
    return np.exp(-((distance / width) ** 2))


def fire(heat):
    stops = (66, 60, 88), (206, 72, 58), (255, 142, 48), (255, 212, 104), (255, 253, 240)
    at = np.linspace(0, len(stops) - 1, 256)
    ramp = np.array([np.interp(at, range(len(stops)), part) for part in np.transpose(stops)]).T
    return ramp.round().astype(np.uint8).take((heat.clip(0, 1) * 255).astype(int), axis=0)


def exhaust():
    """The nozzle is at the right."""
    at = grid(64)
    along = (at.real + 1) / 2
    heat = bell(at.imag, 0.1 + 0.42 * along) * along**0.6 * np.clip((1 - along) * 12, 0, 1)
    return layer(fire(0.3 + heat * 0.8), heat * 1.5)


def strip(side, pages, page):
    """A flip-book: `page(points, progress)` gives each picture's layers, from the bottom up."""
    sheet = Image.new("RGBA", (side * pages, side))
    for number in range(pages):
        for picture in page(grid(side), (number + 0.5) / pages):
            sheet.alpha_composite(picture, (side * number, 0))
    return sheet


def explosion(at, time):
    """A glow, a ring, billows that cool from the outside in and shrink away, and a flash."""
    random, distance = np.random.default_rng(3), np.abs(at)
    out, left = 1 - (1 - time) ** 4, 1 - time
    yield layer((255, 140, 60), bell(distance, 0.55) * left**2.5 * 0.8 * (1 - distance**2))
    gap = distance - 0.8 * (0.3 + 0.7 * out)
    ring = bell(gap, 0.012 + 0.02 * left) + 0.3 * bell(gap, 0.12) * (gap < 0)
    yield layer((255, 214, 150), ring * left**3.5)
    for number, reach in enumerate(np.linspace(1, 0.01, 24) ** 0.6):
        age = min(time / random.uniform(0.75, 1), 1)
        place = cmath.rect(reach * random.uniform(0.46, 0.62), number * 2.4) * (0.2 + 0.8 * out)
        size = random.uniform(0.8, 1.2) * (0.27 - 0.12 * reach) * (0.6 + 0.5 * out) * (1 - age**1.7)
        depth = size - np.abs(at - place)
        heat = (1.3 - 0.5 * reach) * (1 - age) ** 1.15 - 0.2 + depth * 1.5
        yield layer(fire(heat), np.clip(depth * 22, 0, 1) * min((1 - age) * 2, 0.92))
    yield layer(WHITE, bell(distance, 0.36) * 2.2 * max(1 - time * 6, 0))


def spark(at, time):
    """A flash, and rays that fly out of it."""
    distance, left = np.abs(at), 1 - time
    rays = np.abs(np.cos(3.5 * np.angle(at) + 0.6)) ** (14 + 50 * distance)
    flying = bell(distance - 0.2 - 0.6 * (1 - left**2), 0.06 + 0.2 * left) * (distance < 0.98)
    yield layer((255, 150, 50), bell(distance, 0.4) * left**2 * 0.8)
    yield layer(fire(np.full(at.shape, 0.45 + 0.4 * left)), rays * flying * 2 * left**0.5)
    yield layer(WHITE, bell(distance, 0.22) * 1.8 * left**3)


def bullet():
    distance = np.abs(grid(72)) * 3  # in radii
    image = layer(CYAN, bell(distance, 1.7) * 0.7 * np.clip(3 - distance, 0, 1))
    image.alpha_composite(layer(CYAN, (1.3 - distance) * 8))
    image.alpha_composite(layer(WHITE, (0.85 - distance) * 3))
    return image


def smoke(at, time):
    puff = bell(np.abs(at), 0.25 + 0.42 * time**0.6) * np.clip(1 - np.abs(at) ** 2, 0, 1)
    stops = zip((255, 190, 110), (190, 198, 216), (130, 142, 176), strict=True)
    yield layer(
        [np.interp(time, (0, 0.12, 1), part) for part in stops], puff * 0.45 * (1 - time) ** 1.7
    )


def respawn(at, time):
    distance, swell = np.abs(at), math.sin(math.pi * time**0.6)
    yield layer(CYAN, bell(distance, 0.42) * swell * 0.5 * (1 - distance**2))
    yield layer((190, 238, 255), bell(distance - 0.33 - 0.6 * (1 - time) ** 2, 0.025) * swell)
    yield layer(WHITE, bell(distance, 0.3) * 1.6 * (1 - time) ** 3)


def seconds(length):
    return np.arange(round(length * RATE)) / RATE


def noise(time, low, high):
    """Seeded noise of about unit loudness, between two frequencies."""
    pitch = np.fft.rfftfreq(len(time), 1 / RATE)
    spectrum = np.fft.rfft(np.random.default_rng(high).normal(size=len(time)))
    band = np.fft.irfft(spectrum * pitch / (pitch + low) / (1 + (pitch / high) ** 3), len(time))
    return band / band.std()


def tone(pitches):
    return np.sin(math.tau * np.cumsum(pitches) / RATE)


def launch_sound():
    time = seconds(0.3)
    rush = noise(time, 700, 2600) * (1 - np.exp(-time * 70)) * np.exp(-time * 13)
    return 0.5 * rush + tone(140 + 420 * np.exp(-time * 28)) * np.exp(-time * 24), 0.35


def boom_sound(length, depth, loudness):
    time = seconds(length)
    crack = noise(time, 400, 2400) * np.exp(-time * 32)
    rumble = noise(time, 30, depth * 5) * np.exp(-time * 5.5 / length)
    thump = tone(depth * (1 + 1.6 * np.exp(-time * 24))) * np.exp(-time * 6 / length)
    return np.tanh(0.25 * crack + 0.4 * rumble + 0.7 * thump), loudness


def respawn_sound():
    time = seconds(0.4)
    notes = ((659.3, time), (987.8, np.maximum(time - 0.08, 0)))
    return sum(np.sin(math.tau * hz * t) * t * np.exp(-t * 22) for hz, t in notes), 0.2


def bounce_sound():
    time = seconds(0.16)
    ring = tone(1500 + 1100 * np.exp(-time * 30)) * np.exp(-time * 30)
    return ring + 0.3 * noise(time, 1500, 5000) * np.exp(-time * 120), 0.22


def save_sound(path, samples, loudness):
    edge = np.minimum(np.arange(len(samples)) / 60, 1)  # a fade at each end, against clicks
    samples = samples * edge * edge[::-1]
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples / np.abs(samples).max() * loudness * 32767).astype("<i2").data)


def main(folder):
    drawn = ball, boss, bullet, crosshair, drone, exhaust, flare, missile, rock, ship, turret
    drawn += (turret_base,)
    sprites = {draw.__name__: draw() for draw in drawn}
    books = (explosion, 160, 24), (spark, 64, 10), (smoke, 48, 24), (respawn, 128, 16)
    for page, side, pages in books:
        sprites[page.__name__] = strip(side, pages, page)
    sounds = {
        "launch": launch_sound(),
        "explosion": boom_sound(0.4, 80, 0.45),
        "destroyed": boom_sound(0.9, 50, 0.65),
        "respawn": respawn_sound(),
        "bounce": bounce_sound(),
    }
    for kind in ("sprites", "sounds"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
    for name, image in sprites.items():
        image.save(folder / "sprites" / f"{name}.png")
    for name, sound in sounds.items():
        save_sound(folder / "sounds" / f"{name}.wav", *sound)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
