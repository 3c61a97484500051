"""Keep part of a frame of cells, by the names that tables show."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from cscbench.analysis.series import texts
from cscbench.data import catalog
from cscbench.errors import InputError, listed, unknown_name
from cscbench.experiment import FROM_COLUMNS
from cscbench.methods.registry import IGNORE_FEATURES
from cscbench.option_types import as_list

_WHERE = "in these results"


def select(
    cells: pd.DataFrame,
    *,
    data: Any = (),
    algo: Any = (),
    cost: Any = (),
    learner: Any = (),
    protocol: str | None = None,
    only: Any = (),
    with_baselines: Collection[str] | None = None,
) -> pd.DataFrame:
    """The cells that match every filter. Each takes a name, a comma list or several of those.

    ``protocol`` is any part of a protocol's text. With ``with_baselines``, the chosen methods keep
    what a table needs beside them: their twins, ``constant`` and the methods that it names.
    ``only`` keeps exactly its methods, in its order. The column ``is_named`` marks the chosen.
    """
    if cells.empty:
        return cells
    keep = _in_data(cells, as_list(data or ())) & _matching(cells, "cost", cost)
    if protocol:
        under_protocol = cells["protocol"].str.contains(protocol, regex=False)
        if not under_protocol.any():
            known = listed(cells["protocol"].unique())
            raise InputError(f"no protocol holds {protocol!r}. These results have {known}.")
        keep &= under_protocol
    by_learner = _matching(cells, "learner", learner)
    chosen = keep & by_learner & _matching(cells, "method", algo)
    if not chosen.any():
        raise InputError("no result matches all these filters. Remove one.")
    if only:
        if algo:
            raise InputError("--only and --algo both choose methods. Keep one.")
        return _exactly(cells[chosen], as_list(only), with_baselines or ())
    if algo:
        cells = cells.assign(is_named=chosen)
    if with_baselines is not None:
        twins = set(cells.loc[chosen, "twin"].dropna())
        while more := set(cells.loc[cells["algo"].isin(twins), "twin"].dropna()) - twins:
            twins |= more
        is_twin = cells["algo"].isin([*twins, *IGNORE_FEATURES, *FROM_COLUMNS])
        beside = is_twin & (by_learner | (cells["learner"] == "none"))
        if with_baselines:
            beside |= _matching(cells, "baseline", list(with_baselines))
        blocks = cells.groupby(["dataset", "cost", "protocol"], sort=False).ngroup()
        chosen |= beside & blocks.isin(blocks[chosen])
    return cells if chosen.all() else cells[chosen].reset_index(drop=True)


def _exactly(
    cells: pd.DataFrame, names: tuple[str, ...], baselines: Collection[str]
) -> pd.DataFrame:
    places = pd.Series(-1, index=cells.index)
    for place, name in enumerate(names):
        found = _matching(cells, "method", name.replace(",", "\\,"))
        current = found & (texts(cells, "method_tag") == "")
        places[(current if current.any() else found) & (places < 0)] = place
    for name in baselines:
        if not (_matching(cells, "baseline", name) & (places >= 0)).any():
            raise InputError(
                f"the methods are compared with {name}, which --only leaves out. Add it."
            )
    datasets = cells.groupby("dataset", sort=False).ngroup()
    order = pd.concat([datasets, places], axis=1)[places >= 0].sort_values([0, 1], kind="stable")
    return cells.loc[order.index].assign(is_named=True).reset_index(drop=True)


def _in_data(cells: pd.DataFrame, names: tuple[str, ...]) -> pd.Series:
    """A suite stands for those of its data sets that are here."""
    here, wanted = set(cells["dataset"]), []
    for name in names:
        members = [] if name in here else [n for n in catalog.expand([name]) if n in here]
        wanted += members or [name]
    return _matching(cells, "data set", [name.replace(",", "\\,") for name in wanted])


def _matching(cells: pd.DataFrame, kind: str, wanted: Any) -> pd.Series:
    names = as_list(wanted or ())
    found = pd.Series(not names, index=cells.index)
    if not names:
        return found
    spellings = _spellings(cells, kind)
    for name in names:
        matches = pd.concat([spelling == name for spelling in spellings], axis=1).any(axis=1)
        if not matches.any():
            raise unknown_name(kind, name, spellings[0].unique(), _WHERE)
        found |= matches
    return found


def _spellings(cells: pd.DataFrame, kind: str) -> list[pd.Series]:
    if kind == "data set":
        # Files of one name are shown with their folders, and the bare name means them all.
        return [cells["dataset"], cells["dataset"].astype(str).str.rpartition("/")[2]]
    if kind not in ("method", "baseline"):
        return [cells[kind]]
    names = [cells["algo"], cells["algo"] + "/" + cells["learner"], texts(cells, "label")]
    variant = texts(cells, "variant")
    tag = texts(cells, "method_tag")
    forms = tag, " (" + tag + ")", " (" + variant + ")"
    return names + [name + form for name in names for form in forms]
