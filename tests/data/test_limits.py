"""Past a limit comes a clear refusal, in a process whose memory and CPU time are capped."""

import gzip
import io
import os
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from cscbench.data import limits

pytestmark = pytest.mark.slow

CAPPED_LOAD = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (900 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from pathlib import Path
from cscbench.data.loading import load_dataset
from cscbench.errors import InputError
try:
    print(load_dataset(Path(sys.argv[1])).features.shape)
except InputError as error:
    print(error)
"""
ROWS = "@attribute k {a,b}\n@data\n"


def inflating_gzip():
    return gzip.compress(b"1,a\n" * 2**22) * 70


def inflating_workbook():
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b"")
        archive.filelist[0].file_size = 2 * limits.DATA_BYTES - 9  # as its directory states it
    return content.getvalue()


def stray_cell():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in range(3000):
        book.active.append([row, "ab"[row % 2]])
    book.active["XFD3000"] = "x"
    book.save(content)
    return content.getvalue()


def table(rows, row):
    return "x,k\n" + "".join(map(row, range(rows)))


CASES = {
    "inflating.csv.gz": (inflating_gzip, "limit of 1,024 MiB"),
    "inflating.xlsx": (inflating_workbook, "bytes once unpacked"),
    "stray.xlsx": (stray_cell, "stray cells"),
    "line.csv": (lambda: "x,k\n" + "1" * (limits.LINE_LENGTH + 1), "line 2: longer than"),
    "columns.csv": (lambda: "1," * (limits.COLUMNS + 1), "columns, and the limit"),
    "index.libsvm": (lambda: "1 1:1\n2 99999999999:1\n", "line 2: 99,999,999,999 columns"),
    "classes.csv": (lambda: table(5000, lambda i: f"{i},c{i}\n"), "5,000 classes"),
    "labels.libsvm": (lambda: "".join(f"0,{i} 1:1\n" for i in range(40_000)), "label cells"),
    # These are within the limits, and would stall a reader that is worse than linear.
    "levels.arff": (
        lambda: f"@attribute x {{{','.join(f'v{i}' for i in range(9999))}}} % c\n{ROWS}v1,a\nv2,b",
        "(2, 1)",
    ),
    "quotes.arff": (lambda: f"@attribute x string\n{ROWS}" + "'\\" * 10**6, "never closed"),
    "wide.arff": (
        lambda: "".join(f"@attribute x{i} real\n" for i in range(50_000)) + ROWS + "{}\n{50000 b}",
        "(2, 50000)",
    ),
    "wide.csv": (
        lambda: "".join(f"{i}.5," * 20_000 + "ab"[i % 2] + "\n" for i in range(4)),
        "(4, 20000)",
    ),
    "blanks.csv": (lambda: 'x,k\n"1" ,' + " " * 10**6 + "a\n" + "\n" * 10**6 + "2,b\n", "(2, 1)"),
    "digits.csv": (lambda: "x,k\n1,a\n2,b\n" + "1" * 10**6 + ",a\n", "line 4"),
}


@pytest.mark.parametrize("name", CASES)
def test_under_a_cap_on_memory_and_time(write, name):
    make, expected = CASES[name]
    command = [sys.executable, "-c", CAPPED_LOAD, write(make(), name)]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    assert expected in subprocess.check_output(command, text=True, env=one_thread)
