"""Commands that only read a store import no library that fits or draws."""

import subprocess
import sys

from tests.support import cli

QUICK = ["--repeats", 2, "--no-tune", "--jobs", 1]
PROGRAM = """
import sys
from cscbench.cli import main
for command in ("compare", "export", "status"):
    main([command], standalone_mode=False)
print({"sklearn", "scipy.stats", "scipy.optimize", "matplotlib", "numba"} & set(sys.modules))
"""


def test_reading_a_store_imports_no_heavy_library(workdir):
    cli("run", "--algo", "abod", "--data", "iris", "--cost", "zero-one", *QUICK)
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], encoding="utf-8")
    assert "abod" in printed
    assert printed.splitlines()[-1] == "set()"
