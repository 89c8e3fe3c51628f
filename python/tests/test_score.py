"""`score`, on the answers that models give."""

import pandas as pd

import sudokud

[PUZZLE, OTHER] = sudokud.generate(2, seed=2)
[SOLUTION, OTHER_SOLUTION] = sudokud.check([PUZZLE, OTHER])["solution"]
BLANKS = PUZZLE.count(".")


def rows(puzzles: list[object], predictions: list[object], rules: str | None = None) -> list[list[object]]:
    scores = sudokud.score(puzzles, predictions, rules=rules)
    assert list(pd.DataFrame(scores)) == ["correct", "valid", "keeps_givens", "blanks_right", "blanks"]
    return [list(row) for row in zip(*scores.values(), strict=True)]


def test_each_kind_of_answer_looks_different() -> None:
    cell = PUZZLE.index(".")
    one_wrong = f"{SOLUTION[:cell]}{int(SOLUTION[cell]) % 9 + 1}{SOLUTION[cell + 1 :]}"
    by_chance = sum(
        given == "." and a == b for given, a, b in zip(PUZZLE, SOLUTION, OTHER_SOLUTION, strict=True)
    )
    answers = [" ".join(SOLUTION), one_wrong, OTHER_SOLUTION, PUZZLE, SOLUTION[:40], "", None, "I cannot."]
    assert rows([PUZZLE] * 8, answers) == [
        [True, True, True, BLANKS, BLANKS],
        [False, False, True, BLANKS - 1, BLANKS],
        [False, True, False, by_chance, BLANKS],
        [False, False, True, 0, BLANKS],
        [False, False, False, PUZZLE[:40].count("."), BLANKS],
        *[[False, False, False, 0, BLANKS]] * 3,
    ]


def test_any_solution_of_a_puzzle_with_several_is_correct() -> None:
    answers = ["1234341221434321", "1432321423414123", "1432321423414124"]
    assert rows(["1" + "." * 15] * 3, answers) == [
        [True, True, True, 15, 15],
        [True, True, True, 15, 15],
        [False, False, True, 14, 15],
    ]
    assert rows(["1" + "." * 15], answers[:1], rules="diagonal")[0][:2] == [False, False]


def test_a_bad_puzzle_has_no_correct_answer() -> None:
    assert rows(["x", "11" + "." * 79], [SOLUTION] * 2) == [
        [False, False, False, None, None],
        [False, True, False, None, 79],
    ]


def test_a_cell_that_is_no_digit_costs_only_that_cell() -> None:
    cell = PUZZLE.index(".")
    answers = [
        f"{SOLUTION[:cell]}x{SOLUTION[cell + 1 :]}",
        [10 if at == cell else int(it) for at, it in enumerate(SOLUTION)],
    ]
    assert rows([PUZZLE] * 2, answers) == [[False, False, True, BLANKS - 1, BLANKS]] * 2
