"""Correct probabilities for other class shares (prior shift), which are given or estimated."""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax, softmax

from cscbench.arrays import Floats, Ints

_MOST_EM_STEPS = 1000
_LEAST_PROBABILITY = 1e-6  # a learner's 0 is no certainty


def ratios(after: Sequence[float] | Floats, before: Sequence[float] | Floats) -> Floats:
    return np.divide(after, before, out=np.zeros(len(before)), where=np.array(before) > 0)


def with_shares(
    probabilities: Floats, before: Sequence[float], after: Sequence[float] | Floats
) -> Floats:
    """Bayes' rule for other class shares, if each class looks as it did."""
    weighted = probabilities * ratios(after, before)
    totals = weighted.sum(axis=1, keepdims=True)
    return np.divide(weighted, totals, out=np.array(probabilities, float), where=totals > 0)


def estimated_shares(probabilities: Floats, before: Sequence[float]) -> Floats:
    """The class shares of unlabelled rows, by EM (Saerens, Latinne and Decaestecker 2002)."""
    shares = np.array(before)
    for _ in range(_MOST_EM_STEPS):
        shares, earlier = with_shares(probabilities, before, shares).mean(axis=0), shares
        if np.abs(shares - earlier).max() < 1e-7:
            break
    return shares


def standard_errors(
    probabilities: Floats, before: Sequence[float], shares: Floats, training_rows: int | None
) -> Floats:
    """Of estimated shares, from the Fisher information of a row.

    The probabilities are only as sure as the training rows of each class, so those count too.
    """
    seen = np.flatnonzero(before)
    densities = probabilities[:, seen] / np.array(before)[seen]
    # The shares add up to 1, so the last moves against the others.
    moves = np.vstack([np.eye(len(seen) - 1), -np.ones(len(seen) - 1)])
    scores = densities @ moves / np.maximum(densities @ shares[seen], 1e-12)[:, None]
    information = scores.T @ scores / len(scores) + 1e-12 * np.eye(len(seen) - 1)
    noise = 1 / len(scores)
    if training_rows:
        noise += ratios(shares, before).max() / training_rows
    errors = np.zeros(len(shares))
    errors[seen] = np.sqrt(noise * np.abs(np.diag(moves @ np.linalg.solve(information, moves.T))))
    return errors


def fit_calibration(probabilities: Floats, y: Ints, shares: Sequence[float]) -> list[float]:
    """A slope for the log probabilities, and a bias for each class, by maximum likelihood.

    This is bias-corrected temperature scaling (Alexandari, Kundaje and Shrikumar 2020). The rows
    must be new to the model. They are weighted to the ``shares`` that it was trained on.
    """
    from scipy.optimize import minimize  # slow to import, and seldom needed

    logs, truth = _logs(probabilities), np.eye(len(shares))[y]
    weights = ratios(shares, truth.sum(axis=0))[y, None]

    def loss(values: Floats) -> tuple[float, Floats]:
        fitted = log_softmax(values[0] * logs + values[1:], axis=1)
        errors = weights * (np.exp(fitted) - truth)
        return -(weights * truth * fitted).sum(), np.r_[(errors * logs).sum(), errors.sum(axis=0)]

    start = np.r_[1.0, np.zeros(len(shares))]
    bounds = [(0, 10), *[(None, None)] * len(shares)]
    return minimize(loss, start, jac=True, bounds=bounds, tol=1e-12).x.tolist()


def calibrated(probabilities: Floats, calibration: Sequence[float]) -> Floats:
    if not calibration:
        return probabilities
    return softmax(calibration[0] * _logs(probabilities) + calibration[1:], axis=1)


def _logs(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, _LEAST_PROBABILITY))
