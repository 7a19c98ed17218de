"""Says whether the core was compiled when it was installed. See `setup.py`."""

import types

from . import _vec

COMPILED: bool = not isinstance(_vec.add, types.FunctionType)
