"""A column of results, which makes its values when they are first used."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any


class Column(Sequence[Any]):
    """A list that cannot be changed. pandas, Arrow and numpy take it as they take a list."""

    def __init__(self, length: int, make: Callable[[], list[Any]]) -> None:
        self._length = length
        self._make = make

    @cached_property
    def _values(self) -> list[Any]:
        return self._make()

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        return self._values[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Column | list | tuple):
            # False would pass for an answer where a comparison of each row was meant.
            raise TypeError(
                "a column is compared with a list; for each row, make a DataFrame or an array first"
            )
        return self._values == list(other)

    def __repr__(self) -> str:
        more = ", ..." if self._length > 10 else ""
        return f"[{', '.join(map(repr, self._values[:10]))}{more}]"

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self._values,)

    def count(self, value: Any) -> int:
        return self._values.count(value)

    def tolist(self) -> list[Any]:
        return list(self._values)
