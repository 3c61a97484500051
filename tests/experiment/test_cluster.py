"""Runs on a real Dask cluster: the same scores as locally, and the same tolerance of faults."""

import os
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import dask
import psutil
import pytest

import cscbench
from cscbench.experiment.experiment import Experiment
from cscbench.runner import cluster as executor
from cscbench.runner.running import run_experiment
from tests.experiment.dask_cluster import dask_cluster
from tests.experiment.processes import (
    FAULTY,
    PATIENCE,
    assert_same_results,
    by_fault,
    count_cells,
    faulty,
    is_gone,
    pids,
    running,
    until,
)
from tests.support import cli, refusal, write_blobs

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workdir")]

STORE = "results/runs.sqlite"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("cluster"), n_workers=2) as cluster:
        yield cluster


@contextmanager
def meanwhile(action):
    """Do something in a thread while the test runs a command."""
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(action)
        yield
        done.result()


def test_scores_are_those_of_a_local_run_and_data_travels_once(cluster, monkeypatch):
    packed, pack = [], executor.pack_dataset
    monkeypatch.setattr(executor, "pack_dataset", lambda d: packed.append(d.name) or pack(d))
    study = {"algo": "csovo", "cost": "random,zero-one", "data": ["iris", write_blobs("d.csv")]}
    cells = cscbench.run(**study, repeats=2, scheduler=cluster.address)
    cscbench.run(**study, repeats=2, jobs=1, store="local")
    assert cells["status"].tolist() == ["ok"] * 24
    assert_same_results(STORE, "local")
    assert sorted(packed) == ["d", "iris"]


@pytest.mark.full
def test_the_step_of_a_long_cell_comes_from_the_cluster(cluster):
    def look(tally):
        if tally.long_cell and tally.long_cell.step == "wait 2 of 2":
            Path("go").touch()

    options = {"algo": FAULTY, "param": {"fault": "wait", "folder": str(Path.cwd())}}
    options |= {"cost": "random", "data": "iris", "repeats": 1, "baselines": False}
    experiment = Experiment.from_options(options | {"scheduler": cluster.address})
    assert run_experiment(experiment, look).statuses == {"ok": 1}


def test_a_crash_and_a_hang_fail_one_cell_each_and_harm_no_worker(cluster):
    with cluster.client() as client:
        workers = client.nthreads()
        flags = ["--scheduler", cluster.address, "--timeout", 5]
        cli("run", *faulty("fine,exit,hang"), *flags, exit_code=1)
        assert client.nthreads() == workers
    assert by_fault() == {
        "exit": "its process crashed (exit status 3)",
        "hang": "timed out: it was stopped after 5 s (--timeout)",
        "fine": "",
    }


@pytest.mark.full
def test_a_worker_that_cannot_start_a_process_is_left_out(cluster, caplog):
    def set_broken(is_broken):
        from cscbench.runner import pool

        def fail():
            raise MemoryError

        pool.working = getattr(pool, "working", pool.WorkerProcess)
        pool.WorkerProcess = fail if is_broken else pool.working

    def go_once_it_is_left_out():
        until(lambda: f"{broken} gets no more cells" in caplog.text)
        Path("go").touch()

    with cluster.client() as client:
        broken = min(client.nthreads())
        client.run(set_broken, True, workers=[broken])
        try:
            with meanwhile(go_once_it_is_left_out):
                result = cli("run", *faulty("wait", repeats=4), "--scheduler", cluster.address)
        finally:
            client.run(set_broken, False, workers=[broken])
    assert "4 new" in result.stdout


@pytest.mark.full
def test_the_scheduler_sees_the_queue_and_asks_for_more_workers(cluster):
    def go_once_it_would_grow():
        with cluster.client() as client:
            until(
                lambda: (
                    client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.adaptive_target())
                    > 2
                )
            )
        Path("go").touch()

    with meanwhile(go_once_it_would_grow):
        result = cli("run", *faulty("wait", repeats=40), "--scheduler", cluster.address)
    assert "40 new" in result.stdout


def test_a_dask_worker_that_is_killed_loses_no_cell(cluster):
    def kill_the_busy_worker():
        [child] = pids("wait")
        psutil.Process(child).parent().kill()
        until(lambda: is_gone(child))
        Path("go").touch()

    with meanwhile(kill_the_busy_worker):
        result = cli("run", *faulty("wait"), "--scheduler", cluster.address)
    cluster.add_workers(1)
    cluster.wait_for(2)
    assert "Lost the worker" in result.stderr
    assert by_fault() == {"wait": ""}


@pytest.mark.full
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_coordinator_leaves_nothing_running_on_the_cluster(cluster, stop):
    with running(*faulty("hang"), "--scheduler", cluster.address) as run:
        hanging = pids("hang", 2)
        os.killpg(run.pid, stop)
        _, errors = run.communicate(timeout=PATIENCE)
    assert ("resume" in errors, "Traceback" in errors) == (stop == signal.SIGINT, False)
    until(lambda: all(map(is_gone, hanging)))
    assert count_cells(STORE) == 0


def test_a_worker_with_another_version_is_refused(cluster):
    def pretend(version):
        cscbench.__version__ = version

    with cluster.client() as client:
        odd = min(client.nthreads())
        client.run(pretend, "0.0.1", workers=[odd])
        try:
            message = refusal("run", *faulty("fine"), "--scheduler", cluster.address)
        finally:
            client.run(pretend, cscbench.__version__, workers=[odd])
    assert f"the worker {odd} has cscbench 0.0.1" in message
    assert not Path("results").exists()


def test_a_scheduler_that_cannot_be_reached_is_one_message():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and never listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with dask.config.set({"distributed.comm.timeouts.connect": "0.5s"}):
            message = refusal("run", *faulty("fine"), "--scheduler", address)
    assert f"cannot reach the Dask scheduler at {address}" in message
    assert not Path("results").exists()


@pytest.mark.full
def test_when_the_scheduler_goes_away_finished_cells_are_kept_and_none_is_blamed(workdir):
    with (
        dask_cluster(workdir, n_workers=1) as cluster,
        running(*faulty("fine,wait"), "--scheduler", cluster.address) as run,
    ):
        pids("wait")
        until(lambda: count_cells(STORE))
        cluster.scheduler.kill()
        _, errors = run.communicate(timeout=PATIENCE)
    assert (run.returncode, "Traceback" in errors) == (2, False), errors
    assert "lost the Dask scheduler" in errors.splitlines()[-1]
    assert by_fault() == {"fine": ""}
    Path("go").touch()
    assert "1 new, 1 cached" in cli("run", *faulty("fine,wait"), "--jobs", 1).stdout


@pytest.mark.full
def test_a_run_waits_for_workers_and_a_late_one_with_another_version_gets_no_cell(workdir, caplog):
    def add_workers():
        until(lambda: "Waiting for workers" in caplog.text)
        cluster.add_workers(1, "--preload", "import cscbench; cscbench.__version__ = '0.0.1'")
        until(lambda: "gets no cells: it has cscbench 0.0.1" in caplog.text)
        assert count_cells(STORE) == 0
        cluster.add_workers(1, "--nanny", "--nthreads", 2)  # as `dask worker` usually runs

    with dask_cluster(workdir, n_workers=0) as cluster, meanwhile(add_workers):
        cli("run", *faulty("fine"), "--scheduler", cluster.address)
    assert by_fault() == {"fine": ""}


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_tls_works_as_the_docs_set_it_up(workdir, monkeypatch):
    page = Path(__file__).parents[2] / "docs" / "how-to" / "long-runs.md"
    [recipe] = [block for block in page.read_text().split("```") if "openssl req" in block]
    script = recipe.removeprefix("sh") + "env -0"
    shell = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True)
    settings = dict(v.split("=", 1) for v in shell.stdout.split("\0") if v.startswith("DASK_"))
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    as_keys = {n[5:].lower().replace("__", "."): value for n, value in settings.items()}
    with ExitStack() as stack:
        with dask.config.set(as_keys | {"distributed.comm.require_encryption": True}):
            cluster = stack.enter_context(dask_cluster(workdir, 1, "tls"))
        study = [*faulty("fine"), "--scheduler", cluster.address]
        assert cluster.address.startswith("tls://")
        assert "cannot reach" in refusal("run", *study)  # this process has no certificate
        with running(*study) as run:
            assert "1 new" in run.communicate(timeout=PATIENCE)[0]
