"""PCC's inference against scikit-multilearn-ng's, on the same chain of logistic regressions.

    python -m benchmarks.multilabel_pcc [--rows 150] [DATA...]

The peer scores all 2^L vectors and takes the mode, so ours gets a beam of 2^L under the subset 0/1
loss, and must predict the same, except where the peer predicts the empty set, which ours rules out.
The peer has no rule for F1; our time for it stands alongside.
"""

import argparse
import sys
import warnings

from sklearn.linear_model import LogisticRegression
from skmultilearn.problem_transform import ProbabilisticClassifierChain

from benchmarks.measure import print_table, timed, verdict
from benchmarks.multilabel_data import encoded_split
from cscbench import PCC
from cscbench.learners.linear import Logistic

LEAST_RATIO = 100


def compare(data: str, n_rows: int) -> list[tuple[list[str], bool]]:
    """A table row for each of our two routes, and whether it met the target."""
    X, Y, X_test, _ = encoded_split(data)
    X_test = X_test[:n_rows]
    # A tight tolerance makes scikit-learn's solver and ours agree on the chain.
    scikit_learn = LogisticRegression(solver="newton-cholesky", tol=1e-10)
    with warnings.catch_warnings(action="ignore"):
        peer = ProbabilisticClassifierChain(scikit_learn, require_dense=[True, True]).fit(X, Y)
        peer_seconds, expected = timed(lambda: peer.predict(X_test).toarray())

    def row(name: str, learner: object) -> tuple[list[str], bool]:
        model = PCC(learner, criterion="subset", beam_width=2 ** Y.shape[1]).fit(X, Y)
        seconds, predicted = timed(lambda: model.predict(X_test))
        f1_seconds, _ = timed(lambda: model.set_params(criterion="f1").predict(X_test))
        same, ratio = (
            (predicted == expected).all(axis=1)[expected.any(axis=1)],
            peer_seconds / seconds,
        )
        times = [f"{1000 * value:,.1f}" for value in (peer_seconds, seconds, f1_seconds)]
        cells = [data, name, f"{same.sum()} of {len(same)}", *times, f"{ratio:,.0f}"]
        return cells, bool(same.all()) and ratio >= LEAST_RATIO

    return [row("logistic", Logistic(standardise=False)), row("scikit-learn's", scikit_learn)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=["emotions"])
    parser.add_argument("--rows", type=int, default=150)
    arguments = parser.parse_args()
    results = [result for name in arguments.data for result in compare(name, arguments.rows)]
    print_table(
        ["data", "our learner", "same", "peer (ms)", "ours (ms)", "ours, F1 (ms)", "times faster"],
        [cells for cells, _ in results],
    )
    target = f"the same predictions, at least {LEAST_RATIO} times faster"
    return verdict(target, all(met for _, met in results))


if __name__ == "__main__":
    sys.exit(main())
