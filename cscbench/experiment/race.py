"""Choose between a learner and its stand-in, by tuning both on a sample of the training rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cscbench.arrays import Floats, Ints
from cscbench.experiment.contender import Contender
from cscbench.experiment.splits import inner_parts, with_share_of_rows
from cscbench.experiment.tuning import Search
from cscbench.experiment.walk import Gap
from cscbench.learners.sharing import share_work

RACE_FROM = 10_000  # training rows. Up to here, the exact SVM is about as quick as landmarks.
SAMPLE = 5000
MOST_VALIDATED = 8000
MARGIN = 0.01


def unless_beaten(contender: Contender, searching: Callable[[Contender], Search]) -> Search | None:
    """The search with the contender's own learner, or None if the stand-in does about as well.

    Raises ``Unsuitable`` if that learner cannot take all the training rows.
    """
    own = searching(contender)
    if contender.ladder is None or len(own.trial.split.train) <= RACE_FROM:
        return own
    with share_work(own.make({}).estimator, own.X):  # it refuses the rows before any race is run
        pass
    part = _sample(own)
    gap = Gap.between(_regrets(searching(contender.with_stand_in), *part), _regrets(own, *part))
    return own if gap.size > MARGIN * gap.regret else None


def _sample(search: Search) -> tuple[Ints, Ints]:
    """Positions to fit and to validate on. Each side grows until it lacks no costly class."""
    trial, rows = search.trial, search.trial.split.train
    data = trial.problem.dataset
    fit, validate = inner_parts(data, trial.split, trial.protocol)[-1]

    def drawn(places: Ints, size: int) -> Ints:
        while size < len(places):
            own = replace(trial.split, train=rows[places])
            kept = with_share_of_rows(own, data, size / len(places)).train
            if search.is_enough(kept):
                return places[np.isin(rows[places], kept)]
            size *= 2
        return places

    fit = drawn(fit, SAMPLE)
    if data.times is None:  # else only the period that follows may judge
        validate = np.delete(np.arange(len(rows)), fit)
    return fit, drawn(validate, MOST_VALIDATED)


def _regrets(search: Search, fit: Ints, validate: Ints) -> Floats:
    """The tuned learner's. It works on these rows alone, as its time follows all that it has."""
    places, trial = np.concatenate([fit, validate]), search.trial
    trial = replace(trial, split=replace(trial.split, train=trial.split.train[places]))
    X, part = search.X[places], (np.arange(len(fit)), np.arange(len(fit), len(places)))
    with share_work(search.make({}).estimator, X) as work:
        return replace(search, trial=trial, X=X, work=work).tune([part]).blocks
