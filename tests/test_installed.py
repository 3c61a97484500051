"""The tutorials, typed into a shell as written, in a new environment outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.tutorials import DOCS, EXAMPLES, blocks, misquoted

pytestmark = [pytest.mark.full, pytest.mark.skipif(os.name == "nt", reason="needs bash")]

ROOT = DOCS.parent
WRITES = {"first-table": "report.html", "your-data": "decisions.csv", "paper": "paper.pdf"}


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    output_of(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return output_of(ROOT / ".ci" / "git-url", folder / "repository").strip()


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_tutorials_work_as_written(source, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv" / "bin"
    output_of(programs / "pip", "install", "-c", ROOT / "constraints.txt", source(tmp_path))
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    for name, written in WRITES.items():
        folder = tmp_path / name
        folder.mkdir()
        if (EXAMPLES / name).exists():
            shutil.copytree(EXAMPLES / name, folder, dirs_exist_ok=True)
        script = "".join(blocks(f"{name}.md", "sh"))
        printed = output_of("bash", "-ec", script, cwd=folder, env=environment)
        assert misquoted(f"{name}.md", printed) == []
        assert (folder / written).stat().st_size
