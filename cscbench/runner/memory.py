"""How many worker processes this machine has the cores and the memory for."""

import logging
import math
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from joblib import cpu_count
from scipy import sparse

from cscbench.data.dataset import Dataset
from cscbench.experiment.contender import LEARNER
from cscbench.runner.backlog import MethodCells

log = logging.getLogger("cscbench")

_INTERPRETER_BYTES = 300e6  # with the libraries and the compiled solver
_WORKING_COPIES = 4  # of the features: the training part, encoded, and a fold of it


def default_jobs(backlog: Iterable[MethodCells]) -> int:
    """The available cores, or fewer if the largest cells could not all run at once."""
    needed, cores, free = _worker_bytes(list(backlog)), cpu_count(), available_bytes()
    if free >= cores * needed:
        return cores
    jobs = max(1, int(free // needed))
    log.info(
        "Using %d of %d cores, as a worker may need %.1f GB and %.1f GB are free. "
        "--jobs overrides this.",
        *(jobs, cores, needed / 1e9, free / 1e9),
    )
    return jobs


def has_room_for(workers: int, backlog: list[MethodCells]) -> bool:
    return available_bytes() >= workers * _worker_bytes(backlog)


def _worker_bytes(backlog: list[MethodCells]) -> float:
    datasets = {method.block.problem.dataset for method in backlog}
    return _INTERPRETER_BYTES + sum(map(_bytes_of, datasets)) + max(map(cell_bytes, backlog))


def cell_bytes(method: MethodCells) -> float:
    contender, dataset = method.contender, method.block.problem.dataset
    entries = method.block.n_train**2
    kernel = 0.0
    if contender.learner == "svm":
        name = LEARNER + "memory_mb"
        limit = max(
            contender.grid.get(name) or [contender.fixed.get(name, contender.defaults[name])]
        )
        kernel = 1.25 * min(4 * entries, limit * 2**20)  # single precision, and the warm starts
    elif contender.learner == "libsvm":
        kernel = 2 * 8 * entries  # double precision, and a copy while it is computed
    return kernel + _WORKING_COPIES * _bytes_of(dataset)


def available_bytes(root: Path = Path("/")) -> float:
    """The free memory, within the limits of a container or a batch job. Infinite if unknown."""
    return min([_machine_bytes(root), *_cgroup_limits(root)])


def _machine_bytes(root: Path) -> float:
    with suppress(OSError):
        if found := re.search(r"MemAvailable:\s*(\d+) kB", (root / "proc/meminfo").read_text()):
            return 1024 * int(found[1])
    try:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2  # half may be in use
    except (AttributeError, ValueError, OSError):
        return math.inf


def _cgroup_limits(root: Path) -> Iterator[float]:
    """Those of our group and of each above it, less what this process may take."""
    try:
        lines = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for _, controllers, group in (line.split(":", 2) for line in lines):
        if controllers and "memory" not in controllers.split(","):
            continue
        mount = root / "sys/fs/cgroup" / controllers
        file = "memory.limit_in_bytes" if controllers else "memory.max"
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            with suppress(OSError, ValueError):  # no such file, or "max"
                yield int((mount / folder / file).read_text()) - _INTERPRETER_BYTES


def _bytes_of(dataset: Dataset) -> int:
    X = dataset.features
    return X.data.nbytes + X.indices.nbytes if sparse.issparse(X) else X.nbytes
