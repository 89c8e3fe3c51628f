"""`check` and `canonical`, on each kind of column and on bad rows."""

import pickle
import random
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import sudokud

PUZZLES = sudokud.generate(40, seed=1)
SOLUTIONS = sudokud.check(PUZZLES)["solution"].tolist()
ARRAY = np.array([[int(cell) for cell in puzzle.replace(".", "0")] for puzzle in PUZZLES])
JIGSAW = "AAAABBBCCAAABBBBCCADDDBBCCCADDEEEECFDDDEEFFCFGDEEEFFFFGGGHHHFIIGGHHHHIIIGGGHHIIII"


def drawn(puzzle: str) -> str:
    rows = [
        " | ".join(" ".join(puzzle[at : at + 3]) for at in range(row, row + 9, 3)) for row in range(0, 81, 9)
    ]
    return "\r\n------+-------+------\r\n".join("\r\n".join(rows[at : at + 3]) for at in (0, 3, 6))


COLUMNS = {
    "iterator": iter(PUZZLES),
    "drawn": [drawn(puzzle) for puzzle in PUZZLES],
    "printed lists": [str(grid) for grid in ARRAY.reshape(-1, 9, 9).tolist()],
    "bytes": np.array(PUZZLES, dtype="S81"),
    "series": pd.Series(PUZZLES, index=range(40, 0, -1)),
    "series of arrays": pd.Series(list(ARRAY)),
    "frame": pd.DataFrame(ARRAY),
    "arrow": pa.chunked_array([PUZZLES[:7], PUZZLES[7:]]),
    "arrow lists": pa.array(ARRAY.tolist()),
    "lists of rows": ARRAY.reshape(-1, 9, 9).tolist(),
    "int8": ARRAY.astype(np.int8).reshape(-1, 9, 9),
    "by columns": np.asfortranarray(ARRAY),
    "big-endian": ARRAY.astype(">u2"),
    "float": ARRAY.astype(np.float32),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_each_kind_of_column_gives_the_same(kind: str) -> None:
    results = sudokud.check(COLUMNS[kind], SOLUTIONS)
    assert results["puzzle"] == PUZZLES
    assert results["kinds"] == [""] * 40


def test_each_row_keeps_its_place_among_bad_ones() -> None:
    bad: list[Any] = [
        None,
        "",
        "# title",
        "=1+1",
        '"a,\nb',
        12345,
        float("nan"),
        object(),
        "\ud800",
        [1, [2]],
    ]
    bad += [PUZZLES[0][1:], PUZZLES[0] * 2, [300] * 81, "123456789"]
    known = [(row, "malformed") for row in bad] + [(row, "unique") for row in PUZZLES[:3] + SOLUTIONS[:1]]
    known += [("." * 81, "multiple"), ("1" * 81, "invalid"), ("1..4.4.2.1..4..1", "unique")]
    rng = random.Random(1)
    for count in [1, 1, 1, 2, 2, 3, 9, 16, 81, 20_000] * 3:
        rows = rng.choices(known, k=count)
        solutions = rng.choices(bad + SOLUTIONS[:3] + PUZZLES[:3], k=count)
        for stated in (None, solutions):
            results = sudokud.check([row for row, _ in rows], stated)
            assert results["verdict"] == [verdict for _, verdict in rows]
            assert results["line"] == list(range(1, count + 1))
            assert all(
                words for words, (_, it) in zip(results["message"], rows, strict=True) if it != "unique"
            )


def test_a_value_that_is_no_digit_spoils_only_its_row() -> None:
    array = ARRAY[:5].copy()
    array[1, 0], array[2, 80], array[3, 3] = 256, -1, 10
    results = sudokud.check(array)
    assert results["verdict"] == ["unique", "malformed", "malformed", "malformed", "unique"]
    assert "r1c4" in results["message"][3]


def test_stated_solutions_are_compared() -> None:
    stated = [SOLUTIONS[0], SOLUTIONS[0], SOLUTIONS[2][:80], PUZZLES[9], "see page 3", None]
    results = sudokud.check(PUZZLES[:6], stated)
    assert results["wrong_solution"] == [False, True, True, True, True, False]
    assert results["stated_solution"] == [True] * 5 + [False]
    assert results["message"][3] == "The stated solution is no complete grid: it has blanks."


def test_the_table_has_typed_columns_that_others_take() -> None:
    results = sudokud.check([*PUZZLES[:2], PUZZLES[0], "=x"], rate=True, minimal=True)
    frame = pd.DataFrame(results)
    assert frame["duplicate_of"][2] == "puzzles:1"
    assert frame["text"][3] == "=x"
    assert frame["rating"].dtype == float
    assert results["minimal"] == [True, True, True, None]
    assert pa.table(results)["clues"].to_pylist() == [
        81 - it.count(".") for it in [*PUZZLES[:2], PUZZLES[0]]
    ] + [None]
    assert pickle.loads(pickle.dumps(results))["verdict"] == np.array(results["verdict"]).tolist()
    assert pd.DataFrame(sudokud.check([])).shape == (0, len(results))


def test_options_mean_what_the_flags_do(tmp_path: Path) -> None:
    jigsaws = sudokud.generate(3, seed=1, regions=JIGSAW, rules=["centerdot"])
    assert sudokud.check(jigsaws, regions=JIGSAW, rules="centerdot")["verdict"] == ["unique"] * 3
    assert "unique" not in sudokud.check(jigsaws)["verdict"]
    (tmp_path / "old.txt").write_text(PUZZLES[1][::-1])
    assert sudokud.check(PUZZLES[:2], against=tmp_path / "old.txt")["in_catalogue"] == [False, True]
    for wrong in [{"rules": "sudoko"}, {"workers": 0}, {"against": "missing"}, {"regions": "AAB"}]:
        with pytest.raises(ValueError, match=r"sudoko|workers|missing|regions"):
            sudokud.check(PUZZLES, **wrong)


def test_what_is_no_column_is_refused() -> None:
    with pytest.raises(TypeError, match="list"):
        sudokud.check(PUZZLES[0])
    with pytest.raises(ValueError, match="shape"):
        sudokud.check(ARRAY[0].reshape(9, 9))
    with pytest.raises(ValueError, match="40 puzzles, but 1 solutions"):
        sudokud.check(PUZZLES, SOLUTIONS[:1])


def test_disguises_share_the_form_of_the_results_file() -> None:
    forms = sudokud.canonical(PUZZLES)
    assert len(set(forms)) == 40
    assert sudokud.canonical((-ARRAY % 10).reshape(-1, 9, 9).transpose(0, 2, 1)) == forms
    rows = [PUZZLES[0], None, "1..4.4.2.1..4..1"]
    for options in [{}, {"rules": "diagonal"}, {"boxes": "none"}]:
        assert sudokud.check(rows, duplicates="equivalent", **options)["canonical"] == sudokud.canonical(
            rows, **options
        )


def test_a_complete_grid_is_not_taken_for_the_solution_of_the_row_above() -> None:
    results = sudokud.check([PUZZLES[0], SOLUTIONS[0]])
    assert results["kinds"] == ["", "no_blanks"]
    assert results["stated_solution"][0] is False


def test_a_bad_row_alone_gets_its_own_cause() -> None:
    assert "80 cells" in sudokud.check([PUZZLES[0][1:]])["message"][0]
