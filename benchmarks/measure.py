"""What the benchmarks share: one real cell, its time and memory, and a table."""

import logging
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from cscbench.experiment.cell import Cell, Outcome
from cscbench.experiment.evaluation import evaluate
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.learners.svm import warm_up

T = TypeVar("T")
logging.getLogger("cscbench").setLevel(logging.ERROR)  # notes on the data would bury the tables


def cells(algo: str, data: Any, **options: Any) -> list[Cell]:
    """Those of ``cscbench run --algo ALGO --data DATA --cost random``, by default on one split."""
    fixed = {"algo": algo, "data": data, "cost": "random", "repeats": 1, "baselines": False}
    return cells_of(plan(Experiment.from_options(fixed | options)))


def first_cell(algo: str, data: Any, **options: Any) -> Cell:
    (cell,) = cells(algo, data, **options)
    return cell


def synthetic(n_rows: int, n_columns: int, n_classes: int) -> pd.DataFrame:
    """Overlapping classes of three clusters each. A smaller set is the start of a larger one."""
    centres = np.random.default_rng(0).normal(0, 3 / n_columns**0.5, (3 * n_classes, n_columns))
    cluster = np.random.default_rng(1).integers(len(centres), size=n_rows)
    X = np.random.default_rng(2).normal(size=(n_rows, n_columns)) + centres[cluster]
    return pd.DataFrame(X).add_prefix("x").assign(kind=[f"c{k}" for k in cluster % n_classes])


_MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
unit = 1 if sys.platform == 'darwin' else 1024
print(used.ru_utime + used.ru_stime, used.ru_maxrss * unit / 1e6)"""


def measured(*arguments: str) -> list[float]:
    """The CPU seconds and the peak MB of a Python process.

    A child inherits its parent's peak, so a small process stands between the two.
    """
    command = [sys.executable, "-c", _MEASURE, sys.executable, *arguments]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return [float(part) for part in subprocess.check_output(command, env=one_thread).split()]


def cscbench(command: str) -> list[float]:
    return measured("-m", "cscbench", *command.split())


def finished(cell: Cell) -> Outcome:
    """Tune, refit and test. A failure or a warning, such as non-convergence, ends the benchmark."""
    outcome = evaluate(cell)
    if outcome.status != "ok" or outcome.message:
        raise RuntimeError(f"{cell.title}: {outcome.message}")
    return outcome


def timed(work: Callable[[], T], budget: float = 4) -> tuple[float, T]:
    """CPU seconds on one thread: the best of up to three turns, begun within ``budget`` seconds."""
    warm_up()
    turns: list[float] = []
    with threadpool_limits(1):
        while not turns or (len(turns) < 3 and sum(turns) < budget):
            start = time.process_time()
            result = work()
            turns.append(time.process_time() - start)
    return min(turns), result


def in_new_process(algo: str, data: Any, **options: Any) -> tuple[float, float, Outcome]:
    """The CPU seconds of a first cell, the peak resident MB of its process, and its outcome."""
    warm_up()  # the child then loads the machine code, and the compiler's memory is not counted
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_seconds_and_peak, algo, data, options).result()


def _seconds_and_peak(
    algo: str, data: Any, options: dict[str, Any]
) -> tuple[float, float, Outcome]:
    cell = first_cell(algo, synthetic(*data) if isinstance(data, tuple) else data, **options)
    seconds, outcome = timed(lambda: finished(cell))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, outcome


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(tabulate(rows, headers, tablefmt="github", disable_numparse=True), end="\n\n")


def verdict(target: str, met: bool) -> int:
    """Print whether the target was met, and return the exit status."""
    print(f"Target: {target}. {'Met' if met else 'MISSED'}.")
    return 0 if met else 1
