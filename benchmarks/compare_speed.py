"""How long ``cscbench compare`` takes on a store of 20,000 cells.

    python -m benchmarks.compare_speed

The store has 20 methods, 50 synthetic data sets and 20 splits. Its scores are random numbers, since
only their number matters. The peer is a process that imports pandas and averages the same cells.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.main_job import waited
from benchmarks.measure import print_table, verdict
from cscbench.experiment.cell import Outcome
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.methods.multiclass.entries import ENTRIES
from cscbench.store.database import open_store
from cscbench.store.writing import StoreWriter

SECONDS, N_DATA_SETS = 3, 50
BARE = (
    "import pandas, sqlite3; cells = pandas.read_sql('SELECT * FROM cells', "
    "sqlite3.connect('runs.sqlite')); print(cells.groupby('method').test_cost.mean())"
)


def fill_store(folder: Path) -> int:
    rng = np.random.default_rng(0)
    files = [folder / f"synthetic-{n}.csv" for n in range(N_DATA_SETS)]
    for file in files:
        pd.DataFrame({"x": rng.random(40), "y": list("ab") * 20}).to_csv(file, index=False)
    options = {"algo": [entry.name for entry in ENTRIES], "cost": "random", "data": files}
    experiment = Experiment.from_options({**options, "baselines": False})
    cells = cells_of(blocks := plan(experiment))
    with open_store(folder / "runs.sqlite", writing=True) as connection:
        connection.execute("PRAGMA synchronous = OFF")
        store = StoreWriter(connection, experiment, blocks)
        for cell in cells:
            actions = {"action": rng.integers(2, size=10)}
            arrays = {"predictions": actions, "losses": rng.random(10)}
            store.save([(cell, Outcome("ok", "", *rng.random(4), **arrays))])
    return len(cells)


def main() -> int:
    compare = ["-m", "cscbench", "compare", "--store", "runs.sqlite"]
    commands = {"pandas alone": ["-c", BARE], "`compare`": compare}
    commands["`compare --baseline best`"] = [*compare, "--baseline", "best"]
    commands["`compare --ranking`"] = [*compare, "--ranking"]
    with tempfile.TemporaryDirectory() as folder:
        n_cells = fill_store(Path(folder))
        took = {n: min(waited(folder, *words) for _ in range(2)) for n, words in commands.items()}
    rows = [[name, f"{s:.2f}", f"{s / took['pandas alone']:.1f}"] for name, s in took.items()]
    print_table(["command", "seconds", "ratio"], rows)
    return verdict(f"{n_cells:,} cells within {SECONDS} s", took["`compare`"] < SECONDS)


if __name__ == "__main__":
    sys.exit(main())
