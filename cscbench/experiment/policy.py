"""Today's decisions, from a column of the data, which get a row in the tables."""

from collections.abc import Sequence

import numpy as np

from cscbench.arrays import Ints
from cscbench.data.conforming import respellings
from cscbench.data.dataset import Dataset
from cscbench.data.table import recode
from cscbench.errors import InputError, suggestion
from cscbench.experiment import POLICY
from cscbench.methods.entry import MethodEntry

ENTRY = MethodEntry(
    POLICY,
    "",  # nothing is fitted, so it has no estimator
    "multiclass",
    "the decisions in the data's --policy column",
    ("class-dependent", "per-example"),
    None,
)


def policy_choices(dataset: Dataset, actions: Sequence[str]) -> Ints:
    """Each row's decision, as a position among the actions."""
    table, name = dataset.inputs, dataset.policy
    assert table is not None
    assert name is not None
    levels, codes = table.as_levels(table.positions[name])
    respelt = respellings(set(levels) - set(actions), actions)
    places = {action: k for k, action in enumerate(actions)}
    choices = recode(codes, [places.get(respelt.get(level, level), np.nan) for level in levels])
    if np.isnan(choices).any():
        row = int(np.isnan(choices).argmax())
        found = "" if np.isnan(codes[row]) else levels[int(codes[row])]
        raise InputError(
            f"{table.where(row)}: --policy needs one of the cost's actions in every row, but "
            f"{name!r} has {found!r}. {suggestion(found, actions)}"
        )
    return choices.astype(int)
