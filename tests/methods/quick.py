"""Methods and learners at sizes that keep the tests short."""

from cscbench.learners.families import FAMILIES

SMALL_NETWORK = {"width": 64, "max_epochs": 8, "batch_size": 32, "learning_rate": 0.02}
SMALL_METHOD = {
    "multiclass": {"n_models": 5, "n_samples": 5, "n_trees": 12, "n_rounds": 10},
    "multilabel": {"n_models": 2, "n_chains": 3, "n_bits": 30, "max_passes": 3, "n_trees": 12},
}
SMALL_LEARNER = {"forest": {"n_estimators": 5}, "gbdt": {"max_iter": 3, "learning_rate": 1.0}}
# One that is an extra has tests of its own.
LEARNERS = {name: family for name, family in FAMILIES.items() if not family.extra}


def quick_learner(family, role):
    return FAMILIES[family].make(role).set_params(**SMALL_LEARNER.get(family, {}))


def quick(entry, estimator=None, **params):
    model = entry.load()(estimator)
    sizes = SMALL_NETWORK if entry.extra == "deep" else SMALL_METHOD[entry.task]
    small = {name: value for name, value in sizes.items() if name in model.get_params()}
    if "n_components" in entry.grid:
        small["n_components"] = 1.0
    if entry.task == "multilabel" and entry.learner and estimator is None:
        small["estimator"] = quick_learner(entry.learner, model.learner_role)
    return model.set_params(**small | params)
