"""What the harness adds to each cell, and how soon Ctrl-C returns.

    python -m benchmarks.runs_overhead [CELLS]

The bare loop evaluates cells that are already planned, and keeps nothing. The harness plans them,
hands them to one worker and stores them. The time of a run of three cells, which is that of
starting up, is shown apart. Dask, which adds its own messages to each cell, gets no verdict.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace

from threadpoolctl import threadpool_limits

from benchmarks.measure import finished, print_table, verdict
from benchmarks.runs_support import COMMAND, new_store, scheduler_with
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.runner.running import run_experiment

MILLISECONDS, CTRL_C_SECONDS = 5, 2
# Three cells to a split: the method, its twin and `constant`.
TINY = {"algo": "abod", "learner": "cart", "tune": False, "cost": "random", "data": "iris"}


def clocked(work: Callable[[], object]) -> tuple[float, float]:
    """Wall-clock seconds, and CPU seconds of this process."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def harness(experiment: Experiment, isolate: bool) -> tuple[float, float, float]:
    """Seconds to start up, and the wall and CPU seconds of each further cell."""

    def timed_run(repeats: int | None) -> tuple[float, float]:
        with new_store() as store:
            fresh = replace(experiment, store=store, repeats=repeats)
            return clocked(lambda: run_experiment(fresh, isolate=isolate))

    start_up, _ = timed_run(1)
    few, many = timed_run(1), timed_run(experiment.repeats)
    n_more = 3 * (experiment.repeats or 0) - 3
    return start_up, (many[0] - few[0]) / n_more, (many[1] - few[1]) / n_more


def ctrl_c_seconds() -> float:
    study = ["--algo", "csovo", "--cost", "random", "--data", "vehicle", "--repeats", "1000"]
    with (
        new_store() as store,
        subprocess.Popen(
            [*COMMAND, *study, "--jobs", "2", "--store", store],
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as run,
    ):
        assert run.stderr
        next(line for line in run.stderr if b" left" in line)  # cells are finishing
        os.killpg(run.pid, signal.SIGINT)
        seconds, _ = clocked(run.communicate)  # which also waits for the workers' stderr
    return seconds


def main(n_cells: int) -> int:
    experiment = Experiment.from_options({**TINY, "repeats": n_cells // 3, "jobs": 1})
    cells = cells_of(plan(experiment))
    with threadpool_limits(1):
        [finished(cell) for cell in cells[:3]]
        bare = clocked(lambda: all(map(finished, cells)))[0] / len(cells)
    ways = {"in process": harness(experiment, False), "worker process": harness(experiment, True)}
    with scheduler_with(1) as address:
        ways["Dask"] = harness(replace(experiment, scheduler=address, jobs=None), False)
    print(f"The bare loop takes {1000 * bare:.2f} ms a cell.\n")
    print_table(
        ["one worker", "start (s)", "more per cell (ms)", "coordinator's CPU per cell (ms)"],
        [
            [way, f"{start:.2f}", f"{1000 * (wall - bare):.2f}", f"{1000 * cpu:.2f}"]
            for way, (start, wall, cpu) in ways.items()
        ],
    )
    stop = ctrl_c_seconds()
    print(f"Ctrl-C returns in {stop:.2f} s.\n")
    return max(
        *(
            verdict(f"{way}, under {MILLISECONDS} ms a cell", 1000 * (wall - bare) < MILLISECONDS)
            for way, (_, wall, _) in ways.items()
            if way != "Dask"
        ),
        verdict(f"Ctrl-C within {CTRL_C_SECONDS} s", stop < CTRL_C_SECONDS),
    )


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1500))
