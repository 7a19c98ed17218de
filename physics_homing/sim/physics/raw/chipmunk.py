"""pymunk's C library.

Compiled code frees a local variable at its last use. A struct inside a struct, such as
`info.gradient`, points into the outer one and does not keep it alive. So copy the bytes of memory
from `ffi.new`, and read nested fields only from memory that the Space owns.
"""

from typing import Any, Final, cast

import pymunk
from pymunk import _chipmunk_cffi

from ...._vec import Vec

ffi: Final[Any] = _chipmunk_cffi.ffi
lib: Final[Any] = _chipmunk_cffi.lib
_user_data_of: Final = lib.cpShapeGetUserData
_from_handle: Final = ffi.from_handle


def shape_of(pointer: Any) -> pymunk.Shape:
    return cast(pymunk.Shape, _from_handle(_user_data_of(pointer)))


def vec_of(vector: Any) -> Vec:
    return vector.x, vector.y
