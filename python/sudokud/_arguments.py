"""Turns what callers pass into what the native part takes."""

import os
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from math import isqrt, prod
from typing import Any

from ._native import Grids

# Between two parts, Python can stop on Ctrl-C, and let other threads run.
_ROWS_AT_ONCE = 4096
# It stands for any value that fits no byte.
_NO_DIGIT = 255


def grids(rows: Any, name: str) -> Grids:
    """Copies a list, a column or an array. `name` is that of the argument."""
    if isinstance(rows, str | bytes | Mapping | Set) or not isinstance(rows, Iterable):
        raise TypeError(f"{name} must be a list, a column or an array of grids, not {type(rows).__name__}")
    copied = Grids()
    if len(getattr(rows, "shape", ())) > 1:
        _add_array(copied, rows, name)
    else:
        items = iter(_as_python(rows))
        while part := list(islice(items, _ROWS_AT_ONCE)):
            copied.add_items(part)
    return copied


def _as_python(rows: Any) -> Any:
    if hasattr(rows, "to_pylist"):
        return rows.to_pylist()
    if hasattr(rows, "isna"):
        # pandas has several values for "missing".
        return rows.to_numpy(dtype=object, na_value=None).tolist()
    return rows.tolist() if hasattr(rows, "tolist") else rows


def _add_array(copied: Grids, rows: Any, name: str) -> None:
    import numpy as np

    array = np.asarray(rows)
    cells = prod(array.shape[1:])
    size = isqrt(cells)
    if not 4 <= size <= 25 or array.shape[1:] not in [(size * size,), (size, size)]:
        raise ValueError(
            f"{name} has the shape {array.shape}; give one column, or a shape like (n, 81) or (n, 9, 9)"
        )
    for start in range(0, len(array), _ROWS_AT_ONCE):
        part = array[start : start + _ROWS_AT_ONCE]
        if part.dtype.kind not in "iuf":
            copied.add_items(part.tolist())
            continue
        if part.dtype.kind == "f":
            part = np.where((part >= 0) & (part < _NO_DIGIT) & (part == np.floor(part)), part, _NO_DIGIT)
        elif part.dtype.itemsize > 1 and not 0 <= np.bitwise_or.reduce(part, axis=None) < _NO_DIGIT:
            part = np.where((part >= 0) & (part < _NO_DIGIT), part, _NO_DIGIT)
        copied.add_digits(part.astype(np.uint8, copy=False).tobytes(), cells)


def beside(puzzles: Grids, rows: Any, name: str) -> Grids:
    """Copies rows that belong one to each puzzle."""
    copied = grids(rows, name)
    if len(copied) != len(puzzles):
        raise ValueError(f"there are {len(puzzles)} puzzles, but {len(copied)} {name}")
    return copied


def flags(**options: Any) -> list[str]:
    """Spells each option as the command's flag of that name."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is None or value is False:
            continue
        if value is True:
            words.append(flag)
        elif name in ("clues", "rating") and isinstance(value, tuple | list):
            low, high = ("" if end is None else end for end in value)
            words.append(f"{flag}={low}..{high}")
        elif name == "rules" and not isinstance(value, str):
            words.append(f"{flag}={','.join(value)}")
        elif isinstance(value, tuple | list):
            words.extend(f"{flag}={os.fspath(item)}" for item in value)
        else:
            words.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return words
