import pytest

import cscbench
from tests.report.stores import AWKWARD, write_awkward_inputs


@pytest.fixture(scope="session")
def awkward_store(tmp_path_factory):
    """Synthetic data sets, classes and methods with awkward names, and every part of the page."""
    folder = tmp_path_factory.mktemp("awkward")
    store, (data, labelled, cost) = folder / "runs.sqlite", write_awkward_inputs(folder)
    quick = {"store": store, "repeats": 3, "tune": False, "jobs": 1}
    methods = [
        {"name": "abod", "label": AWKWARD[0] + AWKWARD[-1]},
        {"name": "soft-ft", "learner": "logistic", "param": {"alpha": [0, 0.5]}},
        {"name": "ft", "learner": "cart", "param": {"max_depth": -1}},  # fails
        *["ncc", "br"],  # the last is skipped
    ]
    cscbench.run(algo=methods, data=data, cost=cost, **quick)
    labelled = {"data": labelled, "labels": AWKWARD[:3], "accept": "a,b"}
    cscbench.run(algo="credal-br", cost="f1", **labelled, **quick)
    return store
