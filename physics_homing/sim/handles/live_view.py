"""What `World.missiles`, `World.targets` and `World.launchers` return."""

from collections.abc import Callable, Collection, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class LiveView(Collection[T], Generic[T]):
    """It always shows the present members, oldest first. It is safe to fire, add and destroy
    while iterating over it."""

    def __init__(
        self,
        count: Callable[[], int],
        members: Callable[[], list[T]],
        has: Callable[[object], bool],
    ) -> None:
        self._count, self._members, self._has = count, members, has

    def __len__(self) -> int:
        return self._count()

    def __iter__(self) -> Iterator[T]:
        return iter(self._members())

    def __contains__(self, item: object) -> bool:
        return self._has(item)

    def __getitem__(self, index: int) -> T:
        return self._members()[index]

    def __repr__(self) -> str:
        return repr(self._members())
