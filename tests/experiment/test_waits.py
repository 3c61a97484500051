"""How long a run is said to take, and what it shows meanwhile."""

import re
from collections import Counter
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator

import cscbench
from cscbench import steps
from cscbench.cli import progress
from cscbench.experiment.cell import Outcome
from cscbench.experiment.evaluation import evaluate
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.runner import sampling, watch
from cscbench.runner.backlog import split_by_split
from cscbench.runner.executor import UnderWay
from cscbench.runner.forecast import Forecast, Wait
from cscbench.runner.running import preview, run_experiment
from cscbench.runner.watch import Tally
from tests.experiment.processes import FAULTY, PATIENCE, assert_same_results, query
from tests.support import cli

pytestmark = pytest.mark.usefixtures("workdir")

ROWS = 12_000  # to train on
CLOCK = SimpleNamespace(now=0.0, work=None)
PACED = f"{__name__}:Paced"


class Paced(BaseEstimator):
    """It does the test's ``CLOCK.work``, which takes time only on that clock."""

    def fit(self, X, y):
        CLOCK.work(y)
        return self

    def predict(self, X):
        return np.zeros(len(X), dtype=int)


def spend(seconds):
    CLOCK.now += seconds


def study(**options):
    quick = {"algo": "abod", "learner": "cart", "tune": False, "cost": "random", "data": "iris"}
    return Experiment.from_options({**quick, "jobs": 1, "repeats": 2, "store": "s", **options})


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(sampling, "time", SimpleNamespace(process_time=lambda: CLOCK.now))
    CLOCK.now = 0.0


@pytest.fixture(scope="module")
def large_cell():
    """Synthetic, with one class of a dozen rows."""
    rng, size = np.random.default_rng(0), ROWS * 4 // 3
    kinds = np.where(np.arange(size) < 12, "rare", rng.choice(["a", "b"], size))
    data = pd.DataFrame({"x": rng.normal(size=size), "kind": rng.permutation(kinds)})
    options = {"algo": PACED, "data": data, "cost": "random", "repeats": 1, "baselines": False}
    [cell] = cells_of(plan(Experiment.from_options(options)))
    return cell


def uneven_steps_that_end_early(y):
    for step in steps.counted(range(50), "step", may_end_early=True):
        if step == 10:
            return
        spend(1.5**step * 2e-5 * len(y))


def many_slow_steps(y):
    for _ in steps.counted(range(25), "fit"):
        for _ in steps.counted(range(1000), "model"):
            spend(0.01)


def inner_loops_in_turn(y):
    for _ in steps.counted(range(16), "fit"):
        for _ in range(3):
            for _ in steps.counted(range(len(y) // 50), "batch"):
                spend(1e-4 * len(y) / (len(y) // 50))


def flat_from_some_size(y):
    for _ in steps.counted(range(25), "fit", may_end_early=True):
        spend(0.07 * min(len(y) / 700, 1) ** 2)


def with_a_race_on_many_rows(y):
    for _ in steps.counted(range(10 if len(y) > 10_000 else 0), "fit", may_end_early=True):
        spend(0.3)
    for _ in steps.counted(range(20), "fit", may_end_early=True):
        spend(2e-5 * len(y))


def slow_on_first_use(y):
    spend(1e-4 * len(y) if CLOCK.now else 30)


def needing_rows_and_classes(y):
    assert len(set(y)) == 3
    if len(y) < 500:
        raise ValueError("too few rows")
    spend(1e-3 * len(y))


@pytest.mark.parametrize(
    ("work", "seconds"),
    [
        (lambda y: spend(0.5), 0.5),
        (lambda y: spend(0.1 + 1e-3 * len(y)), 12.1),
        (lambda y: spend(1e-6 * len(y) ** 2), 144),
        (inner_loops_in_turn, 16 * 3 * 1e-4 * ROWS),
        (uneven_steps_that_end_early, 2e-5 * ROWS * 2 * (1.5**10 - 1)),
        (many_slow_steps, 250),
        (flat_from_some_size, 1.75),
        (with_a_race_on_many_rows, 3 + 4e-4 * ROWS),
        (needing_rows_and_classes, 12),
        (slow_on_first_use, 1.2),
    ],
)
def test_short_fits_give_the_time_of_a_long_one(large_cell, work, seconds):
    CLOCK.work = work
    outcome = sampling.estimate(large_cell)
    assert outcome.fit_seconds == pytest.approx(seconds, rel=0.1)
    assert CLOCK.now - 30 * (work is slow_on_first_use) < 6
    assert (outcome.test_cost, outcome.predictions) == (None, {})


@pytest.mark.parametrize(
    "seconds",
    [lambda n: 0.1 + 1e-6 * n**2, lambda n: 0.1 + 1e-4 * n * (1 if n < 2000 else 5)],
    ids=["a constant hides the square", "it changes its way"],
)
def test_growth_that_the_samples_leave_open_is_within_three_times(large_cell, seconds):
    CLOCK.work = lambda y: spend(seconds(len(y)))
    assert 1 / 3 < sampling.estimate(large_cell).fit_seconds / seconds(ROWS) < 3


def test_a_samples_holdout_is_as_large_a_share_as_the_cells(monkeypatch):
    def fit(self, X, y, fit=cscbench.Plain.fit):
        sizes.append(len(y))
        return fit(self, X, y)

    options = {"data": "segment", "tune": True, "validation_size": 0.25, "baselines": False}
    sizes, cell = [], cells_of(plan(study(algo="plain", learner="naive-bayes", **options)))[0]
    monkeypatch.setattr(cscbench.Plain, "fit", fit)
    sampling.estimate(cell)
    assert min(sizes) == pytest.approx(2310 * 0.5 / 16, abs=1)


def dry_run(*flags):
    fixed = ["--cost", "random", "--data", "iris", "--store", "s", "--jobs", 1, "--dry-run"]
    return cli("run", *fixed, "--no-baselines", *flags)


def test_a_dry_run_ends_with_the_total_and_names_the_cause_of_a_long_wait():
    CLOCK.work = lambda y: spend(90)
    result = dry_run("--algo", PACED)
    assert result.output.splitlines()[-1] == "Total: about 30 min of CPU time."
    assert re.search(r"30 min  \S*[Pp]aced on iris under random\n", result.stderr)
    assert re.search(r"100% of the time is \S*[Pp]aced on iris .* --repeats", result.stderr)
    assert not Path("s").exists()
    assert "of the time" not in dry_run("--algo", PACED, "--repeats", 2).stderr


def test_a_dry_run_takes_stored_times_and_fits_nothing_then():
    CLOCK.work = lambda y: None
    run_experiment(study(algo=PACED, baselines=False))
    query("s", "UPDATE cells SET fit_seconds = 60")
    CLOCK.work = lambda y: pytest.exit("it was fitted")
    flags = ["--algo", PACED, "--no-tune", "--repeats", 12]
    assert "Total: about 10 min" in dry_run(*flags).stdout
    assert "Total: about 22 min" in dry_run(*flags, "--cost", "zero-one").stdout
    assert "Total: about 50 s" in dry_run(*flags, "--timeout", 5).stdout


def test_a_dry_run_says_why_a_method_will_fail():
    CLOCK.work = lambda y: 1 / 0
    assert "A short fit failed: ZeroDivisionError" in dry_run("--algo", PACED).stderr


@pytest.mark.full
def test_a_dry_run_outlives_a_crash():
    result = dry_run("--algo", FAULTY, "--param", "fault=exit", "--jobs", 2)
    assert re.search("unknown .* crashed", result.stderr)
    assert "Total: at least" in result.stdout


def test_the_time_left_weighs_each_method_by_its_own_times():
    methods = preview(study(baselines=False, algo="abod,constant", repeats=5)).backlog.methods
    forecast, cells = Forecast(methods, {}), split_by_split(methods)
    assert forecast.time_left(3, []) is None
    # One cell has run for 3 s, so the method's other four need at least that each.
    slow = next(cells)
    assert forecast.time_left(3, [UnderWay(slow, 3, "")]) == (pytest.approx(12, abs=0.1), True)
    forecast.record(slow, Outcome("ok", fit_seconds=100))
    assert forecast.time_left(100, []).is_least
    for seconds in (10, 100):
        forecast.record(next(cells), Outcome("ok", fit_seconds=seconds))
    # Two workers did 210 s of work in 105 s, and 3 x 100 + 4 x 10 are left.
    assert forecast.time_left(105, []) == (pytest.approx(170, abs=0.1), False)


def test_a_quick_run_fits_no_sample(monkeypatch):
    sampled = []
    monkeypatch.setattr(watch, "sampled_cell", sampled.append)
    assert run_experiment(study()).statuses == {"ok": 6}
    assert sampled == []


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(steps, "SECONDS_BETWEEN_LOOKS", 0.01)
    monkeypatch.setattr(watch, "LONG_CELL_SECONDS", 0)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", (0, 0))


@pytest.mark.parametrize("isolate", [False, pytest.param(True, marks=pytest.mark.full)])
def test_the_step_of_a_long_cell_is_shown_while_it_runs(impatient, isolate):
    def look(tally):
        if tally.long_cell and tally.long_cell.step == "wait 2 of 2":
            Path("go").touch()

    param = {"fault": "wait", "folder": str(Path.cwd())}
    experiment = study(algo=FAULTY, param=param, baselines=False, repeats=1)
    assert run_experiment(experiment, look, isolate=isolate).statuses == {"ok": 1}


@pytest.mark.full
def test_a_long_run_is_sampled_meanwhile_and_no_score_changes(impatient, monkeypatch):
    def look(tally):
        if tally.time_left and not tally.time_left.is_least:
            is_timed.set()

    def compute(cell):
        assert is_timed.wait(PATIENCE)
        return evaluate(cell)

    def as_long(self, cell, outcome, record=Forecast.record_samples):
        record(self, cell, Outcome("ok", fit_seconds=outcome.fit_seconds + PATIENCE))

    is_timed = Event()
    run_experiment(study(store="plain"))
    monkeypatch.setattr(watch, "SAMPLED_FROM_SECONDS", 0)
    monkeypatch.setattr(watch, "_SHARE_FOR_SAMPLES", 1e9)
    monkeypatch.setattr(Forecast, "record_samples", as_long)
    monkeypatch.setattr("cscbench.runner.executor.compute", compute)
    run_experiment(study(), look)
    assert_same_results("s", "plain")


def test_a_long_wait_is_announced_once(caplog):
    run_experiment(study())
    query("s", "UPDATE cells SET fit_seconds = 600")
    run_experiment(study(repeats=4))
    assert caplog.text.count("This may take about 60 min of CPU time. 33% of the time is") == 1


def test_without_a_terminal_progress_is_a_few_plain_lines(monkeypatch, capsys):
    clock, cell = SimpleNamespace(now=0), cells_of(plan(study()))[0]
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))
    with progress.progress_bar() as show:
        for done in range(13):
            clock.now, failed = done, int(done > 7)
            statuses, left = Counter(ok=done - failed, failed=failed), Wait(100 - done, not done)
            long_cell = UnderWay(cell, 3, "fit 2 of up to 26") if done == 5 else None
            show(Tally(["key"] * 14, 2, statuses, "", left, long_cell))
    assert capsys.readouterr().err.splitlines() == [
        "0/12 cells in 0:00:00, over 0:01:40 left, 0 failed",
        "5/12 cells in 0:00:05, 0:01:35 left, 0 failed; split 0 of abod on iris under random has "
        "run for 0:00:03: fit 2 of up to 26",
        "10/12 cells in 0:00:10, 0:01:30 left, 1 failed",
        "12/12 cells in 0:00:12, 1 failed",
    ]


def test_on_a_terminal_the_bar_has_the_time_left_the_failures_and_the_step(monkeypatch, capsys):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "100"}.items():
        monkeypatch.setenv(name, value)
    long_cell = UnderWay(cells_of(plan(study()))[0], 70, "[red]y")
    with progress.progress_bar() as show:
        show(Tally(["key"] * 9, 0, Counter(ok=1, failed=2), "[red]x", Wait(3700), long_cell))
    shown = capsys.readouterr().err
    assert "1:01:40 left, 2 failed" in shown
    assert "[red]x" in shown
    assert "has run for 0:01:10: [red]y" in shown


@pytest.mark.parametrize(
    ("options", "step"),
    [
        ({"tune": True}, "fit 2 of 26"),
        ({"tune": True, "learner": "logistic"}, r"fit 2 of up to \d+"),
        ({"algo": "csovo"}, "model 3 of 3"),
        ({"algo": "ft"}, "node 2 of 2"),
        ({"algo": "auto", "param": {"n_trees": 8}}, r"learner 1 of \d, round 2 of 2"),
        ({"algo": "cft", "data": "yeast", "cost": "f1", "train_size": 0.02}, "pass 2 of up to .*"),
    ],
)
def test_fits_count_their_steps(options, step):
    seen, cell = [], cells_of(plan(study(**options)))[0]
    with steps.following(lambda now: seen.append(str(now))) as after:
        assert evaluate(cell).status == "ok"
    assert any(re.fullmatch(step, one) for one in seen)
    assert str(after) == ""


def test_fit_and_predict_show_their_progress(impatient, monkeypatch):
    def work(y):
        for _ in steps.counted("ab", "part"):
            is_said.clear()
            assert is_said.wait(PATIENCE)

    def say(line, say=progress.say):
        say(line)
        is_said.set()

    is_said, CLOCK.work = Event(), work
    monkeypatch.setattr(progress, "say", say)
    said = cli("fit", "--algo", PACED, "--data", "iris", "--cost", "random", "--out", "m").stderr
    assert re.search(r"fitting for 0:00:\d\d: stage 2 of 2, part \d of 2", said)

    told = []
    options = {"algo": "abod", "data": "iris", "cost": "reject", "grid": {"C": [1, 2]}}
    cscbench.fit(out="m", on_progress=lambda *counts: told.append(counts), **options)
    shares = [done / total for done, total in told]
    assert len(shares) > 10  # 2 values on 5 folds, and the final fit
    assert shares == sorted(set(shares))
    assert "predicting: 100%" in cli("predict", "m", "iris").stderr
