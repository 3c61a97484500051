"""How often the tests mark two equal methods, and find a real difference, on synthetic data.

`python -m tools.false_markers` prints the table of docs/reference/protocol.md.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from tabulate import tabulate

from cscbench.analysis.findings import find
from cscbench.analysis.paired import DEFAULT_TEST
from cscbench.analysis.protocols import ONE_TEST_SET, PERIODS, RESAMPLED
from cscbench.analysis.row_scores import RowScores
from cscbench.analysis.series import Series
from cscbench.analysis.verdict import BETTER, WORSE, verdict
from cscbench.arrays import Floats, Ints
from cscbench.experiment import POLICY

N_ROWS, N_SETS, ALPHA = 400, 2000, 0.05
Random = np.random.Generator
Parts = list[tuple[Ints, Ints]]
# From a generator, and whether the first method is really better.
Study = Callable[[Random, bool], list[Series]]


def _series(algo: str, kind: str, costs: Floats, test_share: float, **more: object) -> Series:
    splits = np.arange(len(costs))
    shared = {"algo": algo, "learner": "none", "variant": "", "twin": "", "label": ""}
    shared |= {"split_kind": kind, "is_grouped": False}
    shared |= {"status": "ok", "warning": "", "n_test": test_share, "n_train": 1 - test_share}
    columns = {name: np.full(len(costs), value) for name, value in (shared | more).items()}
    return Series(columns | {"split": splits, "split_key": splits, "test_cost": costs})


def _holdouts(random: Random, groups: Ints) -> Parts:
    count = groups.max() + 1
    tested = (np.isin(groups, random.permutation(count)[: count // 4]) for _ in range(20))
    return [(np.flatnonzero(~is_test), np.flatnonzero(is_test)) for is_test in tested]


def _folds(random: Random, groups: Ints) -> Parts:
    repeats = (random.permutation(N_ROWS) % 5 for _ in range(20))
    return [(np.flatnonzero(f != k), np.flatnonzero(f == k)) for f in repeats for k in range(5)]


def _halves(random: Random, groups: Ints) -> Parts:
    return [(np.arange(N_ROWS // 2), np.arange(N_ROWS // 2, N_ROWS))]


def _naive_bayes(X: Floats, y: Ints, train: Ints, test: Ints) -> Floats:
    """(methods, test rows) mistakes. Each method has three columns of its own."""
    densities = []
    for own in (X[train[y[train] == k]] for k in (0, 1)):
        logs = -((X[test] - own.mean(0)) ** 2) / own.var(0) / 2 - np.log(own.std(0))
        densities.append(logs.sum(axis=2) + np.log(len(own)))
    return ((densities[1] > densities[0]) != y[test, None]).T.astype(float)


def learned(
    split: Callable[[Random, Ints], Parts],
    random: Random,
    is_better: bool,
    group_size: int = 1,
    n_methods: int = 2,
) -> list[Series]:
    """The better method's columns part the classes twice as far: an error of 19%, against 33%."""
    groups = np.arange(N_ROWS) // group_size
    y = groups % 2
    shape = n_methods, 3
    X = random.normal(size=(N_ROWS, *shape))
    if group_size > 1:  # the rows of a group share half of their variance
        X = (X + random.normal(size=(groups.max() + 1, *shape))[groups]) / np.sqrt(2)
    X += 0.5 * y[:, None, None]
    if is_better:
        X[:, 0] += 0.5 * y[:, None]
    parts = split(random, groups)
    mistakes = [_naive_bayes(X, y, *part) for part in parts]
    costs, share = np.array([one.mean(axis=1) for one in mistakes]).T, len(parts[0][1]) / N_ROWS
    if len(parts) > 1:
        grouped = {"is_grouped": group_size > 1}
        return [_series(str(k), RESAMPLED, own, share, **grouped) for k, own in enumerate(costs)]
    rows = [RowScores({"cost": own}, groups[parts[0][1]]) for own in mistakes[0]]
    return [
        _series(str(k), ONE_TEST_SET, costs[k], share, row_scores=rows[k]) for k in range(n_methods)
    ]


def _backtest(gaps: Floats, is_better: bool, spread: float) -> list[Series]:
    """The better method leads by twice the standard deviation of a period's difference."""
    costs = [gaps - 2 * spread * is_better, np.zeros(len(gaps))]
    return [_series(str(k), PERIODS, own, 0.1) for k, own in enumerate(costs)]


def correlated(correlation: float, periods: int, random: Random, is_better: bool) -> list[Series]:
    gaps = random.normal(size=periods)
    for k in range(1, periods):
        gaps[k] = correlation * gaps[k - 1] + np.sqrt(1 - correlation**2) * gaps[k]
    return _backtest(gaps, is_better, 1.0)


def heavy_tailed(sigma: float, periods: int, random: Random, is_better: bool) -> list[Series]:
    """One method loses a log-normal amount on a tenth of 100 rows. The other pays its mean."""
    lost = random.lognormal(0, sigma, (periods, 100)) * (random.random((periods, 100)) < 0.1)
    mean = 0.1 * np.exp(sigma**2 / 2)
    spread = np.sqrt((0.1 * np.exp(2 * sigma**2) - mean**2) / 100)
    return _backtest(lost.mean(axis=1) - mean, is_better, spread)


STUDIES: dict[str, Study] = {
    "20 random splits": partial(learned, _holdouts),
    "5 folds, 20 times": partial(learned, _folds),
    "20 random splits of 40 groups": partial(learned, _holdouts, group_size=10),
    "20 random splits of 100 groups": partial(learned, _holdouts, group_size=4),
    "One test set of 200 rows": partial(learned, _halves),
    "One test set of 20 groups": partial(learned, _halves, group_size=10),
    "5 independent periods": partial(correlated, 0, 5),
    "12 independent periods": partial(correlated, 0, 12),
    "5 periods with heavy-tailed amounts": partial(heavy_tailed, 1.5, 5),
    "12 periods with heavy-tailed amounts": partial(heavy_tailed, 1.5, 12),
    "5 periods with a correlation of 0.5": partial(correlated, 0.5, 5),
    "12 periods with a correlation of 0.5": partial(correlated, 0.5, 12),
}
BEYOND_ITS_LIMITS: dict[str, Study] = {
    "5 periods with very heavy-tailed amounts": partial(heavy_tailed, 2, 5),
    "5 periods with a correlation of 0.8": partial(correlated, 0.8, 5),
}


def _studies(study: Study, n_sets: int, is_better: bool) -> Iterator[list[Series]]:
    return (study(np.random.default_rng(seed), is_better) for seed in range(n_sets))


def marked(study: Study, n_sets: int, is_better: bool) -> pd.Series:
    """By test, the share of data sets with any marker, or with ○ if the first is better."""
    wanted = {BETTER} if is_better else {BETTER, WORSE}
    rows = [
        {t: verdict(a, b, "cost", t, ALPHA).marker in wanted for t in (DEFAULT_TEST, "paired-t")}
        for a, b in _studies(study, n_sets, is_better)
    ]
    return pd.DataFrame(rows).mean()


def sure_savings(split: Callable[[Random, Ints], Parts], n_sets: int, is_better: bool) -> float:
    """How often a report's headline has no doubt, with ten methods and a policy that is as good."""
    sure = 0
    for *methods, today in _studies(partial(learned, split, n_methods=11), n_sets, is_better):
        policy = Series(today.columns | {"algo": np.array([POLICY])})
        finding = find([*methods, policy], "cost", DEFAULT_TEST, ALPHA, frozenset())
        sure += bool(finding and finding.savings[0].lead.is_sure)
    return sure / n_sets


HEADLINES = {"20 random splits": _holdouts, "One test set of 200 rows": _halves}


def main() -> None:
    rows = []
    for name, study in (STUDIES | BEYOND_ITS_LIMITS).items():
        false, found = (marked(study, N_SETS, is_better) for is_better in (False, True))
        shares = [one[test] for test in false.index for one in (false, found)]
        texts = [f"{share:.1%}" for share in shares]
        rows.append([name, *(texts[:2] if name.startswith("One test set") else texts)])
    headers = ["Splits", "False markers", "Power", "False, `paired-t`", "Power, `paired-t`"]
    print(tabulate(rows, headers, "github", disable_numparse=True))
    for name, split in HEADLINES.items():
        false, found = (sure_savings(split, N_SETS, is_better) for is_better in (False, True))
        print(f"Sure savings, {name}: {false:.1%} false, and a power of {found:.1%}")


if __name__ == "__main__":
    main()
