"""The training rows' features, in the form that a contender takes."""

from typing import Any

from sklearn.utils import get_tags

from cscbench.arrays import Features, Ints
from cscbench.data.dataset import Dataset
from cscbench.data.encoding import FeatureEncoder
from cscbench.data.wide_categories import has_wide_category, holdout_order, related_rows
from cscbench.errors import Unsuitable
from cscbench.experiment.contender import LEARNER, Contender
from cscbench.experiment.plugins.methods import PluginEntry
from cscbench.learners.boosting_columns import Layout
from cscbench.learners.families import Form


def encoded(
    dataset: Dataset, rows: Ints, contender: Contender
) -> tuple[FeatureEncoder, Features, dict[str, Any]]:
    """The fitted encoder, these rows, and the parameters that tell the learner of their columns."""
    form, X, y = _form(contender), dataset.features[rows], dataset.y[rows]
    related = related_rows(dataset, rows)
    if form == "native":
        encoder = FeatureEncoder(dataset.columns, native=True)
        X = encoder.fit_transform(X, y, related, holdout_order(dataset, rows))
        # Two levels split as well as numbers, and faster.
        categories = tuple(column for column, levels in encoder.categories if len(levels) > 2)
        return encoder, X, {LEARNER + "layout": tuple(Layout(categories, X.shape[1] - 1))}
    is_wide = has_wide_category(dataset.columns)
    takes_sparse = (dataset.is_sparse or is_wide) and get_tags(contender.make()).input_tags.sparse
    as_indicators = is_wide and takes_sparse and form == "indicators"
    encoder = FeatureEncoder(dataset.columns, takes_sparse and (dataset.is_sparse or as_indicators))
    return encoder, encoder.fit_transform(X, None if as_indicators else y, related), {}


def _form(contender: Contender) -> Form:
    form = contender.family.form if contender.family else "numbers"
    if form != "native":
        return form
    if LEARNER + "encoding" in contender.grid:
        raise Unsuitable("the encoding cannot be tuned; compare its values with --param")
    # To any code but the learner's, a level's number would look like an amount.
    may_read = isinstance(contender.entry, PluginEntry) or contender.entry.load().reads_features
    is_native = contender.fixed.get(LEARNER + "encoding", "native") == "native"
    return "native" if is_native and not may_read else "numbers"
