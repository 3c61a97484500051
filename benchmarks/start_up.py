"""How long the commands that only read a small store take, which is mostly their imports.

    python -m benchmarks.start_up

The peer is a process that imports pandas. The times are CPU seconds, the least of several turns.
"""

import sys
import tempfile
from contextlib import chdir

from benchmarks.measure import cscbench, measured, print_table, verdict

RATIO, TURNS = 2.5, 5
RUN = "run --algo abod,csovo --cost random --data glass,wine --repeats 5 --no-tune --jobs 1"
PEER = "import pandas"


def main() -> int:
    arguments = {PEER: ["-c", PEER]}
    arguments |= {name: ["-m", "cscbench", name] for name in ("compare", "export", "status")}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        cscbench(RUN)
        turns = [{name: measured(*own)[0] for name, own in arguments.items()} for _ in range(TURNS)]
    took = {name: min(turn[name] for turn in turns) for name in arguments}
    rows = [[f"`{name}`", f"{s:.2f}", f"{s / took[PEER]:.1f}"] for name, s in took.items()]
    print_table(["command", "seconds", "ratio"], rows)
    return verdict(f"at most {RATIO} times `{PEER}`", max(took.values()) <= RATIO * took[PEER])


if __name__ == "__main__":
    sys.exit(main())
