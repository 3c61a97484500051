"""Made-up rows whose answers are saved with a model, to tell later whether it still works.

Version numbers cannot tell that: most upgrades change nothing, and a few change answers silently.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cscbench.arrays import Array, Features
from cscbench.data.words import spelt_words
from cscbench.model.model import Model
from cscbench.model.predicting import Predictor

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 16, 4, 50_000
_SAVED_AS = "choices", "cautious"  # the task's kind of prediction, and any further one
_TOLERANCE = 1e-4  # of the largest cost: kernels and networks compute in single precision


def make_probes(model: Model) -> Features:
    """Random rows. They are drawn from what the model holds anyway, and from no training row."""
    rng, columns = np.random.default_rng(0), model.schema.columns
    count = int(np.clip(_MOST_CELLS // len(columns), _FEWEST_ROWS, _MOST_ROWS))
    means, lows, highs = model.encoder.ranges()
    # Some lie near the mean, since most of a long-tailed column's range is empty.
    reach = rng.random((count, len(columns))) ** rng.choice([1, 3], (count, 1))
    probes = (1 - reach) * means + reach * np.where(rng.random(reach.shape) < 0.5, lows, highs)
    for position, column in enumerate(columns):
        if column.type == "words":
            probes[:, position] = np.arange(count)
        elif column.levels:
            probes[:, position] = rng.integers(len(column.levels), size=count)
    return probes


def answers(model: Model, probes: Features) -> dict[str, Array]:
    columns, count = list(model.schema.columns), probes.shape[0]
    for position, known, _ in model.encoder.vocabularies:
        words = spelt_words(known)
        sentences = tuple(" ".join(words[start::count]) for start in range(count))
        columns[position] = replace(columns[position], levels=sentences)
    decided = Predictor(model).predict(probes, columns)
    found = dict(zip(_SAVED_AS, decided.by_kind.values(), strict=False))
    return found if decided.costs is None else found | {"costs": decided.costs}


def answers_as_before(model: Model, probes: Features, before: Mapping[str, Array]) -> bool:
    now = answers(model, probes)
    return all(
        name in now
        and now[name].shape == old.shape
        and np.allclose(now[name], old, 0, _TOLERANCE * np.abs(old).max() * (name == "costs"))
        for name, old in before.items()
    )
