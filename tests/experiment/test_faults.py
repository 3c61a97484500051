"""Real processes that crash, hang, are killed or run out of disk, on one machine."""

import ctypes
import os
import random
import resource
import signal
import time
from pathlib import Path

import psutil
import pytest

import cscbench
from cscbench.runner import executor
from cscbench.store import database
from tests.experiment.processes import (
    FAULTY,
    PATIENCE,
    assert_same_results,
    assert_whole,
    by_fault,
    count_cells,
    faulty,
    is_gone,
    pids,
    query,
    running,
    started,
    until,
)
from tests.support import cli, refusal, write_blobs

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workdir")]

QUICK = ["--algo", "abod", "--learner", "cart", "--no-tune", "--cost", "random", "--data", "iris"]


def test_a_crash_fails_one_cell_and_a_worker_killed_from_outside_loses_none():
    with running(*faulty("crash,wait,fine"), "--jobs", 1) as run:
        [victim] = pids("wait")
        os.kill(victim, signal.SIGKILL)
        until(lambda: is_gone(victim))
        Path("go").touch()
        output, errors = run.communicate(timeout=PATIENCE)
    assert run.returncode == 1
    assert output == "3 cells in results/runs.sqlite: 2 new, 0 cached, 0 skipped, 1 failed.\n"
    assert "3/3 cells" in errors
    assert by_fault() == {"crash": "its process crashed (signal SIGSEGV)", "wait": "", "fine": ""}


def test_a_hang_fails_one_cell_and_its_processes_are_stopped():
    cli("run", *faulty("fine,hang"), "--jobs", 1, "--timeout", 5, exit_code=1)
    assert by_fault() == {"hang": "timed out: it was stopped after 5 s (--timeout)", "fine": ""}
    until(lambda: all(map(is_gone, pids("hang", 2))))


def test_a_run_of_built_in_methods_may_end_on_a_stopped_worker():
    slow = ["--algo", "csovo", "--learner", "cart", "--cost", "random", "--data", "vehicle"]
    slow += ["--repeats", 1, "--no-baselines", "--jobs", 1]
    assert "1 failed" in cli("run", *slow, "--timeout", 1e-6, exit_code=1).stdout


@pytest.mark.parametrize(("stop", "exit_code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_keeps_its_cells_and_leaves_no_process(stop, exit_code):
    with running(*faulty("fine,hang"), "--jobs", 1) as run:
        hanging = pids("hang", 2)
        until(lambda: count_cells("results/runs.sqlite"))
        os.killpg(run.pid, stop)
        _, errors = run.communicate(timeout=PATIENCE)
    assert run.returncode == exit_code
    assert ("resume" in errors, "Traceback" in errors) == (stop == signal.SIGINT, False)
    until(lambda: all(map(is_gone, hanging)))
    assert by_fault() == {"fine": ""}


@pytest.mark.full
@pytest.mark.parametrize("kills", [1, 20])
def test_kills_at_random_moments_change_no_score(kills):
    study = faulty("slow", repeats=100 + 20 * kills)
    moments, kept = random.Random(0), set()
    for kill in range(kills):
        with running(*study, "--jobs", 2, "--store", "cut") as run:
            if kill % 4 == 3:  # while it starts, plans or opens the store
                time.sleep(moments.uniform(0, 3))
            else:
                goal = len(kept) + moments.randint(1, 5)
                until(lambda goal=goal: count_cells("cut") >= goal or run.poll() is not None)
                time.sleep(moments.uniform(0, 0.1))
            while kill % 2 == 0 and not Path("cut-journal").exists() and run.poll() is None:
                pass  # half of the kills are aimed at a write
            assert run.poll() is None, "the study is too short for this many kills"
            workers = [worker.pid for worker in psutil.Process(run.pid).children()]
            run.kill()
        until(lambda workers=workers: all(map(is_gone, workers)))
        assert_whole("cut")
        stored = set(query("cut", "SELECT key, run, fit_seconds FROM cells"))
        assert stored >= kept
        kept = stored
    Path("go").touch()
    assert f"{len(kept)} cached" in cli("run", *study, "--jobs", 1, "--store", "cut").stdout
    cli("run", *study, "--jobs", 1, "--store", "whole")
    assert_same_results("cut", "whole")


def test_two_runs_and_a_reader_share_a_store():
    study = [*faulty("wait", repeats=20), "--baselines", "--no-tune", "--learner", "cart"]
    study += ["--jobs", 1]
    with running(*study) as one, running(*study) as other:
        pids("wait", 2)  # both have found every cell missing
        Path("go").touch()
        until(lambda: count_cells("results/runs.sqlite") >= 3)
        assert "Test cost" in cli("compare").stdout
        for run in (one, other):
            run.communicate(timeout=PATIENCE)
    assert (one.returncode, other.returncode) == (0, 0)
    assert_whole("results/runs.sqlite")
    cli("run", *study, "--store", "alone")
    assert_same_results("results/runs.sqlite", "alone")


@pytest.mark.full
def test_a_script_needs_no_main_guard_and_its_function_reaches_the_workers():
    write_blobs("d.csv", p=[0, 1] * 30, q=[0, 1, 1] * 20)
    Path("script.py").write_text(
        "import cscbench\n"
        "price = 3\n"
        "def misses(truth, predicted): return float(price * (truth > predicted).sum())\n"
        "study = dict(algo='br', data='d.csv', labels='p,q', cost=misses, repeats=1, tune=False)\n"
        "study |= dict(learner='cart', baselines=False, drop='grade')\n"
        "for jobs in (1, 2):\n"
        "    print(set(cscbench.run(**study, jobs=jobs, store=str(jobs))['status']))\n"
    )
    with started("script.py") as script:
        assert script.communicate(timeout=PATIENCE)[0] == "{'ok'}\n" * 2
    assert_same_results("1", "2")


def test_each_data_set_goes_to_a_worker_once_and_no_worker_keeps_a_users_code(monkeypatch):
    packed, pack = [], executor.pack_dataset
    monkeypatch.setattr(
        executor, "pack_dataset", lambda data: packed.append(data.name) or pack(data)
    )
    options = {"cost": "random,zero-one", "data": "iris,wine", "repeats": 3, "baselines": False}
    before = {child.pid for child in psutil.Process().children()}
    cells = cscbench.run(algo=FAULTY, jobs=1, timeout=PATIENCE, **options)
    assert (set(cells["status"]), packed) == ({"ok"}, ["iris", "wine"])
    assert {child.pid for child in psutil.Process().children()} <= before


def test_a_full_disk_stops_the_run_and_harms_nothing():
    cli("run", *QUICK, "--repeats", 2, "--jobs", 1, "--store", "s")
    room = Path("s").stat().st_size + 8192

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    study = [*QUICK, "--repeats", 30, "--jobs", 1]
    # Bytecode is not written, since Python would keep a file that the limit has cut short.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    with running(*study, "--store", "s", prepare=fill_the_disk, env=environment) as run:
        _, errors = run.communicate(timeout=PATIENCE)
    assert run.returncode == 2
    assert "finished cells are kept" in errors.splitlines()[-1]
    assert "Traceback" not in errors
    assert_whole("s")
    assert 6 <= count_cells("s") < 90
    for store in ("s", "whole"):
        cli("run", *study, "--store", store)
    assert_same_results("s", "whole")


def test_a_store_without_room_for_a_merge_is_left_as_it_was(monkeypatch):
    for store, repeats in (("small", 1), ("large", 30)):
        cli("run", *QUICK, "--repeats", repeats, "--jobs", 1, "--store", store)
    before, check = Path("small").read_bytes(), database.check_integrity
    monkeypatch.setattr(
        database, "check_integrity", lambda c: (check(c), c.execute("PRAGMA max_page_count = 1"))
    )
    assert "Free some space" in refusal("merge", "large", "--store", "small")
    assert Path("small").read_bytes() == before


def test_a_read_only_store_is_refused_before_any_work():
    def heed_permissions():
        drop_capability, override_permissions = 24, 1  # which root has
        ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)

    cli("run", *QUICK, "--repeats", 1, "--jobs", 1, "--store", "s")
    Path("s").chmod(0o444)
    before = Path("s").read_bytes()
    with started("-c", "open('s', 'r+b')", prepare=heed_permissions) as probe:
        if probe.wait() == 0:
            pytest.skip("this user can write to any file")
    with running(*faulty("wait"), "--store", "s", prepare=heed_permissions) as run:
        _, errors = run.communicate(timeout=PATIENCE)
    assert (run.returncode, len(errors.splitlines())) == (2, 1)
    assert "Make it writable" in errors
    assert Path("s").read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["s"]


@pytest.mark.parametrize("fault", ["damaged", "Upgrade cscbench"])
def test_a_damaged_or_newer_store_is_left_as_it_was_by_every_command(fault):
    run = ["run", *QUICK, "--repeats", 1, "--jobs", 1]
    for store in ("s", "good"):
        cli(*run, "--store", store)
    if fault == "damaged":  # in a table that adding a run does not touch
        [(page,)] = query("s", "SELECT rootpage FROM sqlite_master WHERE name = 'outputs'")
        with Path("s").open("r+b") as file:
            file.seek((page - 1) * query("s", "PRAGMA page_size")[0][0])
            file.write(b"\xff" * 100)
    else:
        query("s", "PRAGMA user_version = 99")
    before = Path("s").read_bytes()
    for command in (run, ["status"], ["forget", "--algo", "abod", "--yes"], ["merge", "good"]):
        assert fault in refusal(*command, "--store", "s")
    assert fault in refusal("merge", "good", "s", "--store", "new")
    assert Path("s").read_bytes() == before
    assert not Path("new").exists()


def test_a_store_that_was_killed_while_it_was_made_is_an_empty_one():
    Path("s").touch()
    assert cli("status", "--store", "s").stdout.startswith("0 cells in s")
    assert Path("s").read_bytes() == b""
    assert "3 new" in cli("run", *QUICK, "--repeats", 1, "--jobs", 1, "--store", "s").stdout
