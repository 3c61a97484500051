"""cslogit and csboost with two classes, against the package empulse.

    pip install empulse xgboost-cpu
    python -m benchmarks.direct_empulse

empulse is under the AGPL, so no extra installs it. Both sides get the same standardised rows and
costs, and neither is tuned. cslogit must reach an objective as low as empulse's. csboost grows
other trees than XGBoost does, so only its test cost is compared.
"""

import sys
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.special import expit
from scipy.stats import sem
from sklearn.preprocessing import StandardScaler

from benchmarks.measure import first_cell, print_table, timed, verdict
from cscbench import CSBoost, CSLogit
from cscbench.arrays import Floats
from cscbench.costs.arguments import normalised
from cscbench.data.encoding import FeatureEncoder
from cscbench.learners.linear import Logistic

COSTS = ["german-credit", "dmc2019", "churn-tv", "bank-marketing", "credit-pakdd"]
SLACK = 0.005  # of the objective, which is not convex


def objective(coef: Floats, intercept: float, X: Floats, costs: Floats) -> float:
    """With C = 1."""
    second = expit(X @ coef + intercept)
    return float((costs[:, 0] + second * np.diff(costs).ravel()).sum() + np.abs(coef).sum())


def main() -> int:
    if not find_spec("empulse"):
        print("Not run: pip install empulse xgboost-cpu")
        return 0
    from empulse.models import CSBoostClassifier, CSLogitClassifier

    rows, is_met = [], True
    for cost in COSTS:
        trial = first_cell("cslogit", (), cost=cost).trial
        data, train, test = trial.problem.dataset, trial.split.train, trial.split.test
        X = FeatureEncoder(data.columns).fit(data.features[train]).transform(data.features)
        X = StandardScaler().fit(X[train]).transform(X)
        y, costs = data.y[train], normalised(trial.objective.action_costs(train))[0]
        # Each of these is paid only by the rows of one class.
        four = {"tn_cost": costs[:, 0], "fp_cost": costs[:, 1]}
        four |= {"fn_cost": costs[:, 0], "tp_cost": costs[:, 1]}
        pairs = [(CSLogit(Logistic(standardise=False)), CSLogitClassifier())]
        for ours, peer in [*pairs, (CSBoost(), CSBoostClassifier())]:
            own_time, _ = timed(partial(ours.fit, X[train], y, costs=costs), budget=0)
            peer_time, _ = timed(partial(peer.fit, X[train], y, **four), budget=0)
            own, theirs = (one.predict(X[test]) for one in (ours, peer))
            paid, peer_paid = (trial.objective.losses(test, one) for one in (own, theirs))
            gaps, ratio = paid - peer_paid, ""
            is_met &= gaps.mean() <= 2 * sem(gaps)
            if isinstance(ours, CSLogit):
                plane = np.diff(ours.coef_, axis=0)[0], np.diff(ours.intercept_)[0]
                share = objective(*plane, X[train], costs)
                share /= objective(peer.coef_, peer.intercept_, X[train], costs)
                ratio, is_met = f"{share:.3f}", is_met and share <= 1 + SLACK
            figures = f"{paid.mean():.4g}", f"{gaps.mean():+.3g} ± {sem(gaps):.2g}"
            shown = f"{np.mean(own == theirs):.1%}", ratio, f"{own_time / peer_time:.1f}"
            rows.append([cost, type(ours).__name__, *figures, *shown])
    headers = ["test cost", "less empulse's", "same answer", "objective ratio", "time ratio"]
    print_table(["cost", "method", *headers], rows)
    return verdict(
        f"an objective at most {SLACK:.1%} above empulse's, and no test cost higher by two "
        "standard errors",
        is_met,
    )


if __name__ == "__main__":
    sys.exit(main())
