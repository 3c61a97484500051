"""Models that users saved with a release open in every later one. Never edit these fixtures."""

import io

import pandas as pd
import pytest

from tools.model_fixtures import FIXTURES, entry_named, stored_predictions

MODELS = sorted(FIXTURES.glob("version-*/*.model"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_model_predicts_as_it_did(path):
    if reason := entry_named(path.stem).unavailable:
        pytest.skip(reason)
    model, found = stored_predictions(path)
    model.estimator.get_params()  # parameters that are newer than the file have a value
    frames = [pd.read_csv(source) for source in (io.StringIO(found), path.with_suffix(".csv"))]
    pd.testing.assert_frame_equal(*frames, rtol=1e-4, atol=1e-4)
