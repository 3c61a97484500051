"""Choose between the exact SVM and landmarks, by tuning both on a sample of the training rows."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cscbench.arrays import Ints
from cscbench.errors import Unsuitable
from cscbench.experiment.contender import LEARNER, Contender
from cscbench.experiment.evidence import is_enough
from cscbench.experiment.splits import Parts, inner_parts, with_share_of_rows
from cscbench.experiment.tuning import Search
from cscbench.learners.sharing import share_work

RACE_FROM = 10_000  # training rows. Up to here, the exact SVM is about as quick as landmarks.
FITTED, VALIDATED = 5000, 8000  # rows of the sample
MARGIN = 0.01  # the share of the regret that the slower learner must save
_LANDMARKS = LEARNER + "n_landmarks"


def unless_beaten(contender: Contender, searching: Callable[[Contender], Search]) -> Search | None:
    """The search with the contender's own learner, or None if the stand-in does about as well.

    There is no race where too few rows of a costly class could judge it.
    Raises ``Unsuitable`` if that learner cannot take all the training rows.
    """
    own = searching(contender)
    n_rows = len(own.trial.split.train)
    if contender.ladder is None or n_rows <= RACE_FROM:
        return own
    with share_work(own.make({}).estimator, own.X):  # it refuses the rows before any race is run
        pass
    part, stand_in = _sample(own), contender.with_stand_in
    if not is_enough(own.trial, own.trial.split.train[part[1]]):
        return own
    # The more rows, the further landmarks fall behind. So on a sample there are fewer of them.
    landmarks = round(stand_in.defaults[_LANDMARKS] * math.sqrt(len(part[0]) / n_rows))
    stand_in = replace(stand_in, fixed={**stand_in.fixed, _LANDMARKS: landmarks})
    is_better = _regret(searching(stand_in), *part) > (1 + MARGIN) * _regret(own, *part)
    return own if is_better else None


def _sample(search: Search) -> Parts:
    """Positions to fit and to validate on. Each side grows until it lacks no costly class."""
    trial, rows = search.trial, search.trial.split.train
    data = trial.problem.dataset

    def drawn(places: Ints, size: int) -> Ints:
        while size < len(places):
            with suppress(Unsuitable):  # it drew a single group
                own = replace(trial.split, train=rows[places])
                kept = with_share_of_rows(own, data, size / len(places)).train
                if is_enough(trial, kept):
                    return places[np.isin(rows[places], kept)]
            size *= 2
        return places

    fit, validate = inner_parts(data, trial.split, trial.protocol)[-1]
    fit = drawn(fit, FITTED)
    if data.times is None:  # in time, only the period that follows may judge
        validate = np.delete(np.arange(len(rows)), fit)
    return fit, drawn(validate, VALIDATED)


def _regret(search: Search, fit: Ints, validate: Ints) -> float:
    """The tuned learner's. It is given these rows alone, since its time follows all that it has."""
    places, trial = np.concatenate([fit, validate]), search.trial
    trial = replace(trial, split=replace(trial.split, train=trial.split.train[places]))
    X, part = search.X[places], (np.arange(len(fit)), np.arange(len(fit), len(places)))
    with share_work(search.make({}).estimator, X) as work:
        return replace(search, trial=trial, X=X, work=work).tune([part]).regret
