"""`generate`, Ctrl-C, and the guide."""

import os
import re
import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pytest

import sudokud

EMPTY_16 = "." * 256


def test_generate_meets_its_options_and_repeats_for_a_seed() -> None:
    options = {"seed": 3, "band": ["easy", "medium"], "clues": (26, 30), "symmetry": "rotate180"}
    puzzles = sudokud.generate(20, workers=3, **options)
    assert puzzles[:5] == sudokud.generate(5, workers=1, **options)
    frame = pd.DataFrame(sudokud.check(puzzles, rate=True))
    assert list(frame["kinds"]) == [""] * 20
    assert set(frame["band"]) == {"easy", "medium"}
    assert frame["clues"].between(26, 30).all()
    assert frame["symmetry"].str.contains("rotate180").all()


def test_generate_says_why_it_falls_short() -> None:
    with pytest.raises(ValueError, match="at least 17"):
        sudokud.generate(1, clues=16)
    with pytest.raises(sudokud.TooFewPuzzlesError, match="of 1000") as raised:
        sudokud.generate(1000, size=4, duplicates="equivalent", runtime=1)
    assert 0 < len(raised.value.puzzles) < 1000


@pytest.mark.parametrize(
    "endless",
    [
        lambda: sudokud.generate(1, clues=17, runtime=60),
        lambda: sudokud.check([EMPTY_16], count=10**9, runtime=60),
        lambda: sudokud.score([EMPTY_16] * 100_000, [""] * 100_000, runtime=60),
    ],
)
def test_ctrl_c_stops_a_call(endless: Callable[[], object]) -> None:
    # A process that a shell starts in the background ignores this signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can only run if the call has released the GIL.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        endless()
    # Python would raise it too once the call had used up its runtime.
    assert time.monotonic() - started < 60


def test_the_guide_runs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    guide = (Path(__file__).parents[2] / "docs/guide/python.md").read_text()
    monkeypatch.chdir(tmp_path)
    puzzles = sudokud.generate(30, seed=4)
    solutions = sudokud.check(puzzles)["solution"].tolist()
    train = pd.DataFrame({"puzzle": [*puzzles[:20], "oops"], "solution": [*solutions[:20], None]})
    test = pd.DataFrame(
        {"puzzle": [*puzzles[20:], puzzles[0][::-1]], "solution": [*solutions[20:], solutions[0][::-1]]}
    )
    test.loc[0, "solution"] = solutions[0]
    train.to_parquet("train.parquet")
    test.to_parquet("test.parquet")
    names: dict[str, object] = {"model": lambda puzzle: solutions[21]}
    for code in re.findall(r"```python\n(.*?)```", guide, re.DOTALL):
        exec(code, names)
    assert pd.read_parquet("test.clean.parquet")["puzzle"].tolist() == puzzles[21:]
    assert names["scores"]["correct"].tolist() == [True] + [False] * 8
