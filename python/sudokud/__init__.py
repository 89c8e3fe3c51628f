"""Checks, scores and makes Sudoku puzzles by the million.

A column of grids is a list, a column of pandas or Arrow, or an array of shape (n, 81) or (n, 9, 9). A grid
is a string with `.` or `0` for a blank, or a sequence of digits. Results keep the order of the rows, and a
bad row gets its verdict and does not raise. A bad option raises `ValueError`.

An option means what the command's flag of that name does. `regions` is a box map for jigsaws: a string with
a letter for each cell. Every call releases the GIL, uses all cores unless `workers` says otherwise, and
stops on Ctrl-C.
"""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Literal, TypeAlias

from . import _arguments, _native
from ._column import Column

__all__ = ["Column", "TooFewPuzzlesError", "canonical", "check", "generate", "score"]
__version__: str = _native.VERSION

_Path: TypeAlias = str | os.PathLike[str]
_Duplicates: TypeAlias = Literal["auto", "none", "exact", "equivalent", "solution"]
_Seconds: TypeAlias = float | Literal["none"]
_Range: TypeAlias = float | str | tuple[float | None, float | None]


class TooFewPuzzlesError(TimeoutError):
    """The time ran out. `puzzles` has those that were made until then."""

    puzzles: list[str]


def check(
    puzzles: Iterable[Any],
    solutions: Iterable[Any] | None = None,
    *,
    rate: bool = False,
    minimal: bool = False,
    mend: bool = False,
    count: int | None = None,
    duplicates: _Duplicates | None = None,
    against: _Path | Sequence[_Path] | None = None,
    rules: str | Sequence[str] | None = None,
    boxes: str | None = None,
    regions: str | None = None,
    size: int | None = None,
    runtime: _Seconds | None = None,
    workers: int | None = None,
    config: _Path | None = None,
) -> dict[str, Column]:
    """Solves each puzzle, and compares it with any solution beside it.

    Returns the columns of the results CSV. A row is sound if its `verdict` is "unique" and its
    `wrong_solution` is false. `kinds` and `message` say what is wrong with any other. `duplicate_of` is
    "puzzles:N" for a repeat of row N, counted from 1.
    """
    grids = _arguments.grids(puzzles, "puzzles")
    stated = _native.Grids() if solutions is None else _arguments.beside(grids, solutions, "solutions")
    flags = _arguments.flags(
        rate=rate,
        minimal=minimal,
        mend=mend,
        count=count,
        duplicates=duplicates,
        against=against,
        rules=rules,
        boxes=boxes,
        size=size,
        runtime=runtime,
        workers=workers,
        config=config,
    )
    results = _native.check(grids, stated, flags, regions)
    return {name: Column(len(grids), partial(results.column, name)) for name in results.names()}


def score(
    puzzles: Iterable[Any],
    predictions: Iterable[Any],
    *,
    rules: str | Sequence[str] | None = None,
    boxes: str | None = None,
    regions: str | None = None,
    runtime: _Seconds | None = None,
    workers: int | None = None,
) -> dict[str, list[Any]]:
    """Grades an answer to each puzzle.

    Returns these columns:

    - `correct`: it is a solution of the puzzle. If there are several, any will do.
    - `valid`: it is a complete grid that obeys the rules, whatever the givens.
    - `keeps_givens`: it has every given in its place.
    - `blanks_right`: how many blanks it fills as the solution does, or as the nearest of up to 1,000
      solutions does. `None` if the puzzle has no solution, or if `runtime` ran out for it.
    - `blanks`: how many the puzzle has. `None` if it is no puzzle.

    An answer that is cut short, or has cells that are no digits, is graded by the rest. One that is too long
    counts as empty.
    """
    grids = _arguments.grids(puzzles, "puzzles")
    flags = _arguments.flags(rules=rules, boxes=boxes, runtime=runtime, workers=workers)
    return _native.score(grids, _arguments.beside(grids, predictions, "predictions"), flags, regions)


def canonical(
    puzzles: Iterable[Any],
    *,
    rules: str | Sequence[str] | None = None,
    boxes: str | None = None,
    regions: str | None = None,
    workers: int | None = None,
) -> list[str | None]:
    """Returns a form that a puzzle shares with its disguised copies.

    A copy may be relabelled, turned and flipped. A classic 9x9 one may also have its lines reordered.
    A row that is no puzzle gets `None`. Compare only forms that the same release made.
    """
    flags = _arguments.flags(rules=rules, boxes=boxes, workers=workers)
    return _native.canonical(_arguments.grids(puzzles, "puzzles"), flags, regions)


def generate(
    n: int,
    *,
    seed: int | None = None,
    band: str | Sequence[str] | None = None,
    rating: _Range | None = None,
    clues: _Range | None = None,
    spare_clues: bool = False,
    symmetry: str | None = None,
    size: int | None = None,
    rules: str | Sequence[str] | None = None,
    boxes: str | None = None,
    regions: str | None = None,
    duplicates: _Duplicates | None = None,
    against: _Path | Sequence[_Path] | None = None,
    runtime: _Seconds | None = None,
    workers: int | None = None,
    config: _Path | None = None,
) -> list[str]:
    """Makes `n` different puzzles, each with one solution and no clue to spare.

    A seed gives the puzzles that it gives in the command. `clues` and `rating` take a number, or a pair with
    both ends taken in. With `spare_clues`, the puzzles have `clues` and need not be minimal.

    Raises `ValueError` for a wish that cannot be met, and `TooFewPuzzlesError` if the time runs out.
    """
    if n < 0:
        raise ValueError(f"cannot make {n} puzzles")
    flags = _arguments.flags(
        seed=seed,
        band=band,
        rating=rating,
        clues=clues,
        spare_clues=spare_clues,
        symmetry=symmetry,
        size=size,
        rules=rules,
        boxes=boxes,
        duplicates=duplicates,
        against=against,
        runtime=runtime,
        workers=workers,
        config=config,
    )
    if n == 0:
        return []
    made = _native.generate(n, flags, regions)
    if made["shortfall"] is not None:
        error = TooFewPuzzlesError(f"Found {len(made['puzzles'])} of {n} puzzles. {made['shortfall']}")
        error.puzzles = made["puzzles"]
        raise error
    return made["puzzles"]
