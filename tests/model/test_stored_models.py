"""Models that users saved with a release open in every later one. Never edit these fixtures."""

import io

import pandas as pd
import pytest

from cscbench import inspect_model, predict
from cscbench.model.archive import unpack
from cscbench.model.parts import DOCUMENT
from cscbench.model.tags import PARTS
from tools.model_fixtures import (
    FIXTURES,
    NEW_ROWS,
    parts_in,
    stored_predictions,
    tagged_models,
    unavailable,
)

MODELS = sorted(FIXTURES.glob("version-*/*.model"))


def test_every_version_of_every_tag_has_a_stored_model():
    held = {(tag, n) for path in tagged_models() for tag, n, _ in parts_in(path)}
    wanted = {(tag, n + 1) for tag, part in PARTS.items() for n in range(part.version)}
    assert held == wanted, "run `python -m tools.model_fixtures`, and see its VARIANTS"


def test_only_a_users_own_code_is_named_by_its_module():
    for path in tagged_models():
        document = unpack(path)[1][DOCUMENT]
        assert b"cscbench." not in document
        assert (b"__module__" in document) == path.stem.endswith(("plugin", "function"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_model_predicts_as_it_did(path):
    if reason := unavailable(path.stem):
        pytest.skip(reason)
    model, found = stored_predictions(path)
    model.estimator.get_params()  # parameters that are newer than the file have a value
    frames = [pd.read_csv(source) for source in (io.StringIO(found), path.with_suffix(".csv"))]
    pd.testing.assert_frame_equal(*frames, rtol=1e-4, atol=1e-4)


def test_a_stored_model_still_has_its_expected_cost_and_its_reasons():
    path = FIXTURES / "version-3" / "multiclass-abod.tested.model"
    assert inspect_model(path)["expected_cost"]["mean"] == pytest.approx(37.5 / 9)
    first = predict(path, NEW_ROWS, explain=1).loc[0]
    assert first["reason_1"] == "picked = 2024-03-01"
    assert [first["effect_1"], first["base_value"]] == pytest.approx([2.27487, -3.87677], abs=1e-5)
