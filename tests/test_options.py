"""One declaration gives an option's flag, its key in an experiment file and its argument."""

import inspect

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import cscbench
from cscbench import option_types as types
from cscbench.cli import main
from cscbench.errors import InputError
from cscbench.experiment.experiment_file import load_experiment
from cscbench.options import FIT, PREDICT, RUN, PredictOptions

# As it is typed, and as Python gives it.
SAMPLES = {
    types.INTEGER: ("3", np.int64(3)),
    types.INTEGER_OR_WORD: ("3", 3),
    types.NUMBER: ("0.5", 0.5),
    types.NUMBERS: ("0.25,0.5", np.array([0.25, 0.5])),
    types.NAME: ("7", 7),
    types.NAMES: (r"7,a\,b", [7, "a,b"]),
    types.SOURCES: ("a,b", iter),
    types.PARAMETERS: ("C=1,2", {"C": [1, 2]}),
}
TEXTS = {"scheduler": "tcp://host:1", "shard": "1/2", "imbalance": "2"}


@pytest.mark.parametrize("option", RUN.values(), ids=RUN)
def test_the_flag_the_key_and_the_argument_give_one_experiment(option, workdir):
    text = TEXTS.get(option.name) or (option.choices[-1] if option.choices else "a=0.1")
    text, value = (text, text) if option.name in TEXTS else SAMPLES.get(option.type, (text, text))
    flags, in_file = [option.flag, text], text
    if option.type is types.SWITCH:
        value = in_file = not option.default
        flags = [option.flag if value else f"--no-{option.flag[2:]}"]
    elif option.type is types.PARAMETERS:
        in_file = value
    elif value is iter:
        value = iter(["a", "b"])
    needed = {} if option.name == "algo" else {"algo": "abod"}
    (workdir / "study.yaml").write_text(f"{option.flag[2:]}: {in_file}\n")

    typed = main.commands["run"].make_context("run", flags).params
    from_flags = load_experiment(None, {name: typed[name] for name in RUN} | needed)
    assert from_flags != load_experiment(None, {"algo": "abod"})
    assert from_flags == load_experiment("study.yaml", needed)
    assert from_flags == load_experiment(None, {option.name: value} | needed)


@pytest.mark.parametrize(("name", "options"), [("run", RUN), ("fit", FIT), ("predict", PREDICT)])
def test_help_shows_every_option_in_both_places_with_the_common_ones_first(name, options):
    function, shown = getattr(cscbench, name), CliRunner().invoke(main, [name, "--help"]).stdout
    assert options.keys() <= inspect.signature(function).parameters.keys()
    for option in options.values():
        assert f"\n{option.name} : " in function.__doc__
        assert f"  {option.flag}" in shown
    assert shown.index("Common options:") < shown.index("--cost ") < shown.index("File format:")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"repeat": 2}, "unknown option 'repeat'. Did you mean 'repeats'?"),
        ({"cost_inputs": "a"}, "unknown option 'cost_inputs'"),
        ({"repeats": 2.5}, "repeats takes a whole number, not float"),
        ({"repeats": True}, "repeats takes a whole number, not bool"),
        ({"repeats": 0}, "--repeats must be at least 1, not 0"),
        ({"tune": "no"}, "tune takes True or False, not str"),
        ({"target": ["a"]}, "target takes a name, not list"),
        ({"drop": [["a"]]}, "drop takes names, not list"),
        ({"param": "C=1"}, "param takes a dictionary, not str"),
        ({"folds": "five"}, "--folds must be a whole number or 'given', not 'five'"),
        ({"train_size": "0.5,half"}, "--train-size must be above 0 and up to 1, not 'half'"),
        ({"decimal": ","}, "unknown decimal ','. Choose from 'point', 'comma'"),
        ({"data": np.zeros((3, 2))}, "data takes names, files or data frames, not ndarray"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        cscbench.run(algo="abod", **options)


def test_a_wrong_value_in_a_file_has_its_line(workdir):
    (workdir / "study.yaml").write_text("algo: abod\nrepeats: 0\n")
    with pytest.raises(InputError, match=r"study\.yaml, line 2: --repeats must be at least 1"):
        cscbench.run("study.yaml")


def test_accept_reaches_the_reading_of_new_rows():
    typed = (
        main.commands["predict"]
        .make_context("p", ["m", "f", "--accept", "a", "--accept", "b,c"])
        .params
    )
    wanted = PredictOptions.from_options({name: typed[name] for name in PREDICT})
    assert wanted.reading.accept == ("a", "b", "c")


@pytest.mark.parametrize(
    "columns",
    [range(4), [0.0, 1.0, 2.5, 3.0], pd.MultiIndex.from_product([["a", "b"], ["x", "y"]])],
    ids=["whole numbers", "floats", "tuples"],
)
def test_a_frames_columns_are_named_as_pandas_names_them(columns):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40, 4)), columns=columns)
    first, _, third, last = frame.columns
    frame[first] = np.where(frame[last] + rng.normal(size=40) > 0, "up", "down")
    options = {"algo": "abod", "cost": "zero-one", "tune": False}
    model = cscbench.fit(data=frame, target=first, drop=[third], **options)
    assert (sorted(model.card.classes), len(model.schema.columns)) == (["down", "up"], 2)
    predicted = cscbench.predict(model, frame, keep=[third])
    assert predicted.iloc[:, 0].astype(float).tolist() == pytest.approx(frame[third].tolist())
