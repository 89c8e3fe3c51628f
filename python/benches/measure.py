"""Times `check` on an array against the command. Usage: python measure.py SUDOKUD PUZZLES.txt"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import sudokud

ROWS = 1_000_000
RUNS = 5


def main(binary: str, puzzles: str) -> None:
    lines = [line[:81].replace(".", "0") for line in Path(puzzles).read_text().split("\n") if len(line) >= 81]
    digits = np.frombuffer("".join(lines).encode(), np.uint8).reshape(-1, 81) - ord("0")
    # Other labels for the digits keep the copies from being duplicates.
    rng = np.random.default_rng(0)
    labels = [np.append(0, rng.permutation(9) + 1).astype(np.uint8) for _ in range(ROWS // len(digits) + 1)]
    array = np.concatenate([it[digits] for it in labels])[:ROWS]
    wide = array.astype(np.int64)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "puzzles.txt")
        np.column_stack([array + ord("0"), np.full(ROWS, ord("\n"), np.uint8)]).tofile(file)
        strings = file.read_text().split()

        def command(*options: str) -> None:
            subprocess.run([binary, "check", file, *options], stdout=subprocess.DEVNULL, check=True)

        jobs: dict[str, Callable[[], object]] = {
            "`sudokud check`": command,
            "The same with `--results`": lambda: command("--results", f"{folder}/results.csv"),
            "An array of bytes": lambda: sudokud.check(array),
            "The same, and its verdicts": lambda: sudokud.check(array)["verdict"].count("unique"),
            "An array of 64-bit integers": lambda: sudokud.check(wide),
            "A list of strings": lambda: sudokud.check(strings),
            "A DataFrame of every column": lambda: pd.DataFrame(sudokud.check(array)),
        }
        best = dict.fromkeys(jobs, float("inf"))
        for _ in range(RUNS):
            # On a virtual machine, the first of two runs may have to get its memory from the host.
            for name in [name for name in jobs for _ in range(2)]:
                started = time.perf_counter()
                jobs[name]()
                best[name] = min(best[name], time.perf_counter() - started)
    for name, seconds in best.items():
        print(f"| {name} | {seconds:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
