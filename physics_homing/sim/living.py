"""What `World.missiles` and its like return."""

from collections.abc import Collection, Iterator, Mapping
from typing import Generic, TypeVar

T = TypeVar("T")


class Living(Collection[T], Generic[T]):
    """A live view, oldest first. It is safe to fire, add and destroy while iterating over it."""

    def __init__(self, members: Mapping[T, None]) -> None:
        self._members = members

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[T]:
        return iter(list(self._members))

    def __contains__(self, item: object) -> bool:
        return item in self._members

    def __getitem__(self, index: int) -> T:
        return list(self._members)[index]

    def __repr__(self) -> str:
        return repr(list(self._members))
