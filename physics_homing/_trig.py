"""The functions whose last digit may differ between platforms. The core calls them only here."""

from math import asin, atan2, cos, exp, expm1, log, sin

__all__ = ["asin", "atan2", "cos", "exp", "expm1", "log", "sin"]
