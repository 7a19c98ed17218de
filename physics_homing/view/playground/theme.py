"""Dresses pygame_gui's widgets in the playground's colours."""

import copy
from typing import Any

from ..colors import Color
from . import pen

_HOVER = (52, 68, 108)


def _colours(**named: Color) -> dict[str, str]:
    return {name: "#{:02x}{:02x}{:02x}".format(*color) for name, color in named.items()}


_FLAT = {"border_width": "0", "shadow_width": "0"}
_ROUND = {**_FLAT, "shape": "rounded_rectangle", "shape_corner_radius": "4"}

_THEME: dict[str, Any] = {
    "defaults": {
        "colours": _colours(
            normal_bg=pen.KEY,
            hovered_bg=_HOVER,
            active_bg=_HOVER,
            selected_bg=pen.BLUE,
            dark_bg=pen.KEY,
            normal_text=pen.TEXT,
            hovered_text=pen.TEXT,
            active_text=pen.TEXT,
            selected_text=pen.PANEL,
            normal_border=pen.FAINT,
        )
    },
    "horizontal_slider.#sliding_button": {
        "misc": _ROUND,
        "colours": _colours(normal_bg=pen.BLUE, hovered_bg=pen.TEXT, active_bg=pen.TEXT),
    },
}


def theme(scale: float) -> dict[str, Any]:
    font = {"font": {"name": "noto_sans", "size": str(round(14 * scale))}}
    slider = {"enable_arrow_buttons": "0", "sliding_button_width": str(round(14 * scale))}
    rows = {"list_item_height": str(round(24 * scale))}
    return copy.deepcopy(_THEME) | {
        "button": {"misc": {**_ROUND}, **font},
        "drop_down_menu": {"misc": {**_ROUND, "open_button_width": str(round(20 * scale))}},
        "drop_down_menu.#drop_down_options_list": {"misc": rows},
        "horizontal_slider": {"misc": {**_ROUND, **slider}},
    }
