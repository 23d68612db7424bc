"""What every benchmark shares: a stopwatch, the reference data and a Markdown table."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from tabulate import tabulate


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall time of a few runs: noise only ever adds time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def reference_folder() -> Path:
    if not os.environ.get("ELMGROVE_REFERENCE"):
        sys.exit("skipped: ELMGROVE_REFERENCE does not name the reference data folder")
    return Path(os.environ["ELMGROVE_REFERENCE"]).resolve()


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder for one study. What its stages print goes to stderr, apart from the tables."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        yield Path(folder)


def print_table(title: str, rows: list[dict[str, Any]]) -> None:
    print(f"\n### {title}\n\n{tabulate(rows, 'keys', 'github', floatfmt='.3f')}", flush=True)
