import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from sklearn.base import clone
from torch import nn

from cscbench import DNN, AuxCST
from cscbench.errors import InputError
from cscbench.methods.deep.device import CPU, resolve_device
from cscbench.methods.deep.entries import ENTRIES
from cscbench.methods.deep.training import Diverged, Schedule, Trainer, hold_out
from tests.experiment.test_training import assert_nothing_leaks, first_cell
from tests.methods.deep.quick import each, examples, quick, same_weights
from tests.methods.quick import SMALL_NETWORK
from tests.support import blobs, cli, cli_csv

X, y = blobs(per_class=40)


def test_the_loop_keeps_the_cheapest_epoch_and_never_trains_on_held_out_rows():
    trainer = Trainer(Schedule(50, 3, 16, 0.1, 0, 0.25), X, y, CPU)
    module, script = nn.Linear(2, 1), iter([5, 4, 2, 3, 3, 3, 0])
    trained_on, judged_on, biases = [], set(), []

    def loss(x, rows):
        assert torch.equal(x, torch.tensor(X[rows]).float())
        trained_on.extend(rows if module.training else [])
        return module(x).square().mean()

    def costs(x, rows):
        judged_on.update(rows)
        biases.append(module.bias.item())
        return np.full(len(rows), next(script))

    trainer.train(module, loss, costs)
    assert trainer.validation_costs == [5, 4, 2, 3, 3, 3]
    assert module.bias.item() == biases[2] != biases[-1]
    assert np.bincount(y[list(judged_on)]).tolist() == [10, 10, 10]
    assert np.bincount(trained_on, minlength=120).tolist() == [
        0 if row in judged_on else 6 for row in range(120)
    ]


def test_a_class_keeps_a_row_and_too_few_rows_are_not_held_out():
    strata = np.array([*range(20), *[20] * 40])
    fit, held = hold_out(strata, 0.5)
    assert (set(strata[fit]), len(held)) == (set(range(21)), 20)
    assert len(hold_out(strata, 0.1)[1]) == 0


@each(ENTRIES)
def test_the_seed_alone_decides_the_weights(entry):
    first, again, other = (
        quick(entry.load(), random_state=seed).fit(*examples(entry)).weights_ for seed in (1, 1, 2)
    )
    assert same_weights(first, again)
    assert not same_weights(first, other)


def test_fits_in_threads_are_repeatable():
    model = quick(DNN)
    with ThreadPoolExecutor(2) as pool:
        assert same_weights(*pool.map(lambda _: clone(model).fit(X, y).weights_, range(2)))


def test_pytorchs_global_state_is_left_as_it_was():
    def state():
        return torch.get_rng_state().tolist(), torch.get_num_threads(), sys.float_info.min / 2 > 0

    before = state()
    for n_threads in (1, 2):
        quick(AuxCST, n_threads=n_threads, max_epochs=1).fit(X, y).predict(X)
    with pytest.raises(Diverged):
        quick(DNN, learning_rate=1e9).fit(X, y)
    assert state() == before


@each(ENTRIES)
def test_a_users_default_type_and_gradient_mode_do_no_harm(entry):
    torch.set_default_dtype(torch.float64)
    try:
        with torch.no_grad():
            model = quick(entry.load()).fit(*examples(entry))
    finally:
        torch.set_default_dtype(torch.float32)
    assert model.weights_["head.bias"].dtype == np.float32


@each(ENTRIES)
@pytest.mark.parametrize("learning_rate", [1e3, 1e30])
def test_a_blow_up_is_an_error_even_while_finite(entry, learning_rate):
    with pytest.raises(Diverged, match=r"epoch 1: .* Lower learning_rate"):
        quick(entry.load(), learning_rate=learning_rate).fit(*examples(entry))


@each(ENTRIES)
def test_bad_parameters_are_refused_by_name(entry):
    of_the_task = {"estimator", "random_state", "cost_matrix", "classes", "actions"}
    for name in set(entry.load()().get_params()) - of_the_task:
        with pytest.raises(ValueError, match=name):
            quick(entry.load(), **{name: -1}).fit(*examples(entry))


def test_rivals_have_the_same_architecture_and_budget():
    defaults = [entry.load()().get_params() for entry in ENTRIES]
    for name in set.intersection(*map(set, defaults)):
        assert len({params[name] for params in defaults}) == 1


def test_without_a_gpu_auto_is_the_cpu_and_cuda_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert resolve_device("auto") == resolve_device("cpu") == CPU
    with pytest.raises(InputError, match="sees no GPU"):
        DNN(device="cuda").fit(X, y)
    model = quick(DNN).fit(X, y)
    assert model.set_params(device="cuda").score(X, y) > 0.8


@pytest.mark.parametrize("algo", ["csdnn", "robust-dnn"])
def test_no_test_row_reaches_training(algo):
    options = {"cost": "random", "data": "wine", "param": SMALL_NETWORK, "validation_size": 0.2}
    assert_nothing_leaks(first_cell(algo=algo, **options))


def run(algo, *params, exit_code=0):
    flags = [f"--param={param}" for param in ("max_epochs=4", *params)]
    options = ["--data=iris", "--cost=random", "--repeats=1", "--jobs=1"]
    cli("run", "--algo", algo, *options, *flags, exit_code=exit_code)
    return cli_csv("export").set_index("algo")


@pytest.mark.usefixtures("workdir")
def test_a_diverging_run_is_a_failed_cell_with_a_reason():
    cell = run("aosr-dnn", "learning_rate=1e6", exit_code=1).loc["aosr-dnn"]
    assert (cell.status, cell.test_cost) == ("failed", "")
    assert "training diverged in epoch 1" in cell.message


@pytest.mark.usefixtures("workdir")
def test_the_twin_is_certified_at_the_same_epsilon():
    cells = run("robust-dnn", "epsilon=0.1").loc[["dnn", "robust-dnn"]]
    assert set(cells.variant) == {"epsilon=0.1; max_epochs=4"}
    assert (cells.certified_cost.astype(float) >= cells.test_cost).all()
