"""pip must never clone a shallow checkout. No test here runs pip, or makes a partial clone."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[1]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


@pytest.mark.skipif(os.name == "nt", reason="needs bash")
def test_a_shallow_checkout_is_installed_from_a_whole_copy(tmp_path):
    origin, checkout, copy = (tmp_path / name for name in ("origin", "checkout", "copy"))
    shutil.copytree(ROOT / ".ci", origin / ".ci")
    git = ["git", "-C", origin, "-c", "user.name=a", "-c", "user.email=a@example.invalid"]
    output_of(*git, "init")
    for version in ("old", "new"):
        (origin / "version").write_text(version)
        output_of(*git, "add", "--all")
        output_of(*git, "commit", "--no-gpg-sign", "--message", version)
    output_of("git", "clone", "--depth", "1", origin.as_uri(), checkout)
    output_of("git", "-C", checkout, "checkout", "--detach")

    assert output_of(checkout / ".ci" / "git-url", copy) == f"git+file://{copy}"
    is_shallow = [
        output_of("git", "-C", one, "rev-parse", "--is-shallow-repository")
        for one in (checkout, copy)
    ]
    assert is_shallow == ["true", "false"]
    assert output_of("git", "-C", copy, "show", "HEAD:version") == "new"


def test_the_workflows_fetch_the_whole_history():
    depths = {
        step.get("with", {}).get("fetch-depth")
        for file in (ROOT / ".github" / "workflows").glob("*.yml")
        for job in yaml.safe_load(file.read_text("utf-8"))["jobs"].values()
        for step in job["steps"]
        if step.get("uses", "").startswith("actions/checkout")
    }
    assert depths == {0}
