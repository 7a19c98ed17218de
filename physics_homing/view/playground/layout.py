"""Shares the window among the scene, the log and the tuning panel."""

from typing import NamedTuple

import pygame

PANEL_WIDTH, LOG_WIDTH = 340, 360  # px, at a scale of 1
_NARROWEST_SCENE = 560  # with less room than this beside the log, the log goes underneath
_LOG_SHARE = 0.22  # of the height, when it is underneath


class Layout(NamedTuple):
    """A part that is closed has an empty Rect."""

    scene: pygame.Rect
    log: pygame.Rect
    scale: float  # of the log and the panel


def scale_for(size: tuple[int, int]) -> float:
    return round(min(max(min(size[0] / 1280, size[1] / 720), 1), 3), 1)


def lay_out(size: tuple[int, int], has_panel: bool, has_log: bool) -> Layout:
    scale, height = scale_for(size), size[1]
    width = max(size[0] - round(PANEL_WIDTH * scale) * has_panel, 1)
    beside = round(LOG_WIDTH * scale) * has_log
    if has_log and width - beside < _NARROWEST_SCENE * scale:
        below = round(height * _LOG_SHARE)
        log = pygame.Rect(0, height - below, width, below)
        return Layout(pygame.Rect(0, 0, width, height - below), log, scale)
    log = pygame.Rect(width - beside, 0, beside, height)
    return Layout(pygame.Rect(0, 0, width - beside, height), log, scale)
