"""The options of ``run``, ``fit``, ``predict`` and ``score``, and those for reading data.

Each is declared here, once. Its flag, its key in an experiment file, its Python argument and its
line in the reference follow from that. ``--help`` reads this file, so it imports no library.
"""

# ruff: noqa: RUF009  (option() is a dataclass field)

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cscbench.extras import DEVICES
from cscbench.option_types import (
    INTEGER,
    INTEGER_OR_WORD,
    NAME,
    NAMES,
    NUMBER,
    NUMBERS,
    PARAMETERS,
    PATH,
    SHARES,
    SOURCE,
    SOURCES,
    SWITCH,
    TEXT,
    Values,
    checked,
    field_for,
    option,
    options_of,
)

DEFAULT_STORE = "results/runs.sqlite"
DEFAULT_REPEATS = 20
DEFAULT_BACKTESTS = 5
DEFAULT_TEST_SIZE = 0.25
INNER_FOLDS = 5
GIVEN = "given"  # as folds: the data set's own
MAX_TIMEOUT = 4_000_000  # the longest that a timer can wait on every platform

# The headings of --help, in order.
GROUPS = (
    COMMON := "Common options",
    COLUMNS := "Columns",
    TUNING := "Methods and tuning",
    SPLITS := "Splits",
    LIMITS := "Limits on decisions",
    CURVES := "Curves and importance",
    COMPUTING := "Computing",
    PLUGINS := "Plug-ins",
    FORMAT := "File format",
)

_POSITIVE = "at least 1", lambda count: count >= 1
_ADDRESS = re.compile(r"([a-z]+://)?[^\s/]+:\d{1,5}")


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e12


@dataclass(frozen=True)
class ReadOptions:
    """What a user says about a data file. Stores name a source by these, in this order."""

    target: str | None = option(COMMON, NAME, "COL", "The class column.", shown="the last")
    labels: tuple[str, ...] = option(
        COLUMNS, NAMES, "COLS", "The labels of multilabel data, or one column of sets such as a;b."
    )
    drop: tuple[str, ...] = option(COLUMNS, NAMES, "COLS", "Columns to leave out, such as an id.")
    accept: tuple[str, ...] = option(
        COLUMNS, NAMES, "COLS", "Columns that you have checked, to use as they are.", also="predict"
    )
    classes: tuple[str, ...] = option(COLUMNS, NAMES, "NAMES", "The classes, in order.")
    bins: int | None = option(COLUMNS, INTEGER, "N", "Cut a numeric target into N classes.")
    cost_columns: tuple[str, ...] = option(
        COLUMNS, NAMES, "COLS", "Columns that hold each example's costs."
    )
    group: str | None = option(
        SPLITS, NAME, "COL", "Rows with one value here stay on one side of each split."
    )
    encoding: str | None = option(FORMAT, TEXT, "NAME", "The file's text encoding.", also="predict")
    separator: str | None = option(
        FORMAT, TEXT, "CHAR", "One character, 'tab' or 'space'.", also="predict"
    )
    decimal: str | None = option(
        FORMAT,
        TEXT,
        "",
        "The decimal mark, if a number such as 1,234 leaves it open.",
        choices=("point", "comma"),
        also="predict",
    )
    header: int | None = option(
        FORMAT,
        INTEGER,
        "LINE",
        "The line with the column names, from 1. Give 0 if there is none.",
        also="predict",
    )
    sheet: str | None = option(FORMAT, TEXT, "NAME", "The sheet of an xlsx file.", also="predict")
    date_format: str | None = option(
        FORMAT, TEXT, "FORMAT", "How dates are written, such as %d/%m/%Y.", also="predict"
    )
    missing: tuple[str, ...] = option(
        FORMAT, NAMES, "TEXTS", "Other texts for a missing value, such as -999.", also="predict"
    )
    nominal: tuple[str, ...] = option(COLUMNS, NAMES, "COLS", "Columns to read as categories.")
    text: tuple[str, ...] = option(
        COLUMNS, NAMES, "COLS", "Columns of free text, to read as words."
    )
    time: str | None = option(SPLITS, NAME, "COL", "Train on the past, and test on later rows.")
    policy: str | None = option(
        COLUMNS, NAME, "COL", "The decisions that were really made, to score as the baseline."
    )
    fold_column: str | None = option(
        SPLITS, NAME, "COL", "Each row's fold, or the word train or test."
    )
    partial_labels: bool = option(COLUMNS, SWITCH, "", "Keep rows with some unknown labels.")

    # No user gives these: the cost spec does.
    cost_inputs: tuple[str, ...] = ()  # the columns that its formulas name
    gains: bool = False  # the cost columns hold gains
    has_uses: bool = False  # a budget may rule out the cheapest choice
    # From the options of these names. They change no feature, so they are no part of a source.
    by: tuple[str, ...] = ()
    incumbent: str | None = None

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        return cls(**checked(options, READING))


@dataclass(frozen=True)
class RunOptions:
    algo: tuple[Any, ...] = option(
        COMMON,
        SOURCES,
        "NAMES",
        "Methods or plug-ins. `run` also takes a group: all, tutorial, deep or cautious.",
        also="fit",
    )
    data: tuple[Any, ...] = option(
        COMMON,
        SOURCES,
        "SETS",
        "Files or catalog names. `run` also takes suites, and without it, the cost's own data.",
        also="fit",
    )
    cost: tuple[Any, ...] = option(
        COMMON, SOURCES, "SPECS", "Cost specs, by name or file.", also="fit"
    )
    learner: tuple[Any, ...] = option(
        COMMON,
        SOURCES,
        "NAMES",
        "Base learners. With `none`, a plug-in keeps its own.",
        shown="each method's own",
        also="fit",
    )
    param: Values = option(
        TUNING,
        PARAMETERS,
        "NAME=VALUE",
        "Fix a hyperparameter. In `run`, several values give one variant each. If the method and "
        "its learner both have NAME, learner.NAME is the learner's.",
        also="fit",
    )
    grid: Values = option(
        TUNING, PARAMETERS, "NAME=A,B,C", "Tune a hyperparameter over these values.", also="fit"
    )
    baselines: bool = option(
        TUNING, SWITCH, "", "Also run each method's cost-blind twin, and `constant`.", default=True
    )
    tune: bool = option(TUNING, SWITCH, "", "Search each method's grid.", default=True, also="fit")
    search: str = option(
        TUNING,
        TEXT,
        "",
        "`quick` leaves out values and folds that are unlikely to matter, and goes on past an end "
        "of the grid that wins. `full` judges each value of the grid on each fold.",
        default="quick",
        choices=("quick", "full"),
        also="fit",
    )
    repeats: int | None = option(
        COMMON,
        INTEGER,
        "N",
        "How many splits.",
        shown=f"{DEFAULT_REPEATS}; with --time, {DEFAULT_BACKTESTS}",
        must_be=_POSITIVE,
    )
    test_size: float | None = option(
        SPLITS,
        NUMBER,
        "SHARE",
        "The share of the rows for testing. `fit` tests a second fit on them, unless it is 0.",
        shown=DEFAULT_TEST_SIZE,
        also="fit",
    )
    folds: int | str | None = option(
        SPLITS,
        INTEGER_OR_WORD,
        "K",
        f"Test by K-fold cross-validation. `{GIVEN}` uses the data set's own folds.",
        must_be=(f"a whole number or '{GIVEN}'", lambda k: k == GIVEN or type(k) is int),
    )
    test_data: Any = option(SPLITS, SOURCE, "FILE", "Test on this file, and not on random splits.")
    outcomes: Any = option(
        SPLITS, SOURCE, "FILE", "The test rows' outcomes, if they are in a file of their own."
    )
    key: str | None = option(
        SPLITS, NAME, "COL", "The column that names a row, in the test rows and in --outcomes."
    )
    validation_size: float | None = option(
        TUNING,
        NUMBER,
        "SHARE",
        f"Tune on one holdout of this share of all rows, and not on {INNER_FOLDS} folds.",
        also="fit",
    )
    stratify: bool = option(
        SPLITS, SWITCH, "", "Keep the class shares in each part.", default=True, also="fit"
    )
    refit: bool = option(
        TUNING, SWITCH, "", "After --validation-size, train on all training rows.", default=True
    )
    seed: int = option(
        SPLITS,
        INTEGER,
        "N",
        "The seed of the splits and the models.",
        default=0,
        must_be=("between 0 and 2^63 - 1", lambda seed: 0 <= seed < 2**63),
        also="fit",
    )
    jobs: int | None = option(
        COMPUTING,
        INTEGER,
        "N",
        "Worker processes.",
        shown="the cores, as memory allows",
        must_be=_POSITIVE,
    )
    store: str | Path = option(COMMON, PATH, "FILE", "The result store.", default=DEFAULT_STORE)
    device: str = option(
        COMPUTING,
        TEXT,
        "",
        "Where the deep methods train.",
        default="auto",
        choices=DEVICES,
        also="fit",
    )
    timeout: float | None = option(
        COMPUTING,
        NUMBER,
        "SECONDS",
        "Fail a cell that takes longer.",
        must_be=(f"above 0 and up to {MAX_TIMEOUT:,} seconds", lambda s: 0 < s <= MAX_TIMEOUT),
    )
    scheduler: str | None = option(
        COMPUTING,
        TEXT,
        "ADDRESS",
        "Run on this Dask cluster: tcp://HOST:8786.",
        must_be=("tcp://HOST:PORT or tls://HOST:PORT", _ADDRESS.fullmatch),
    )
    shard: str | None = option(COMPUTING, TEXT, "I/N", "Run only part I of N, for `merge` to join.")
    capacity: Any = option(
        LIMITS,
        SHARES,
        "ACTION=SHARE",
        "At most this share of a batch gets the action. A whole number above 1 counts rows.",
        also="fit",
    )
    budget: float | None = option(
        LIMITS, NUMBER, "X", "The most that a batch's actions use for each row.", also="fit"
    )
    max_miss: Any = option(
        LIMITS, SHARES, "CLASS=RATE", "Miss at most this share of each named class.", also="fit"
    )
    class_shares: Any = option(
        LIMITS, SHARES, "CLASS=SHARE", "The real shares of the classes, or 'estimate'.", also="fit"
    )
    by: tuple[str, ...] = option(
        COLUMNS, NAMES, "COLS", "Also give the cost and the actions for each value of these."
    )
    incumbent: str | None = option(
        COLUMNS, NAME, "COL", "An existing score, to turn into decisions as a baseline."
    )
    importance: bool = option(
        CURVES, SWITCH, "", "Measure each feature's permutation importance, in cost."
    )
    train_size: tuple[float, ...] = option(
        CURVES,
        NUMBERS,
        "SHARES",
        "Train on these shares of the rows.",
        must_be=("above 0 and up to 1", lambda x: _is_number(x) and 0 < x <= 1),
    )
    asymmetry: tuple[float, ...] = option(
        CURVES,
        NUMBERS,
        "FACTORS",
        "Multiply the costs of missing the rarest class.",
        must_be=("a positive factor", lambda x: _is_number(x) and x > 0),
    )
    imbalance: tuple[float, ...] = option(
        CURVES,
        NUMBERS,
        "RATIOS",
        "Remove rows of the rarest class, until the largest is this many times as large.",
        must_be=("a ratio of at least 1", lambda x: _is_number(x) and x >= 1),
    )
    hide_labels: tuple[float, ...] = option(
        CURVES,
        NUMBERS,
        "SHARES",
        "Hide these shares of the training labels.",
        must_be=("at least 0 and below 1", lambda x: _is_number(x) and 0 <= x < 1),
    )
    reading: ReadOptions = field(default_factory=ReadOptions)


READING = options_of(ReadOptions)
RUN = options_of(RunOptions) | READING
FIT = options_of(RunOptions, also="fit") | READING


@dataclass(frozen=True)
class PredictOptions:
    cost: Any = option(COMMON, SOURCE, "SPEC", "Decide under these costs, without fitting again.")
    keep: tuple[str, ...] | None = option(
        COMMON, NAMES, "COLS", "Copy just these columns.", default=None, other_flags=("--id",)
    )
    probabilities: bool = option(COMMON, SWITCH, "", "Add a column p_CLASS for each class.")
    explain: int | None = option(
        COMMON,
        INTEGER,
        "N",
        "Add the next best action, its margin, and N reasons with their effects.",
        must_be=("between 1 and 1,000", lambda count: 1 <= count <= 1000),
    )
    capacity: Any = field_for(RUN["capacity"])
    budget: float | None = field_for(RUN["budget"])
    budget_total: float | None = option(
        LIMITS, NUMBER, "X", "The most that the actions use for the whole file."
    )
    class_shares: Any = field_for(RUN["class_shares"])
    one_at_a_time: bool = option(
        LIMITS, SWITCH, "", "Decide each row alone, by the limits' prices from training."
    )
    algo: str | None = option(PLUGINS, TEXT, "NAME", "The model's method, if it is a plug-in.")
    learner: str | None = option(PLUGINS, TEXT, "NAME", "The model's learner, if it is a plug-in.")
    trust: tuple[str, ...] = option(
        PLUGINS, NAMES, "TYPES", "Other Python types that the model file may hold."
    )
    reading: ReadOptions = field(default_factory=ReadOptions)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        return cls(**with_reading(checked(options, PREDICT)))


PREDICT = options_of(PredictOptions) | options_of(ReadOptions, also="predict")


@dataclass(frozen=True)
class ScoreOptions:
    """Those that ``predict`` does not have."""

    data: Any = option(
        COMMON, SOURCE, "FILE", "The rows to decide on.", shown="the file of decisions"
    )
    outcomes: Any = field_for(replace(RUN["outcomes"], group=COMMON))
    key: str | None = field_for(replace(RUN["key"], group=COMMON))
    store: str | Path = field_for(RUN["store"])
    by: tuple[str, ...] = field_for(RUN["by"])
    incumbent: str | None = field_for(RUN["incumbent"])
    reading: ReadOptions = field(default_factory=ReadOptions)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        own = options_of(cls) | READING
        return cls(**with_reading({name: options[name] for name in options if name in own}))


_OF_PREDICTIONS = ("keep", "probabilities", "explain")  # these change no decision
SCORE = options_of(ScoreOptions)
SCORE |= {name: one for name, one in PREDICT.items() if name not in _OF_PREDICTIONS}
_OF_OUTCOMES = ("policy", "labels", "classes", "cost_columns", "partial_labels")
SCORE |= {name: READING[name] for name in _OF_OUTCOMES}
SCORE["target"] = replace(READING["target"], group=COLUMNS, shown="as in training")
SCORE["group"] = replace(
    READING["group"],
    group=COLUMNS,
    help="Rows with one value here count together in the tests.",
    shown="as in training",
)


def with_reading(values: Mapping[str, Any]) -> dict[str, Any]:
    """Checked options, with those for reading the data gathered under ``reading``."""
    reading = ReadOptions(**{name: values[name] for name in values if name in READING})
    return {name: values[name] for name in values if name not in READING} | {"reading": reading}
