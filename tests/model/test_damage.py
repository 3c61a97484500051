"""A file with damaged or hostile arrays is refused with a message, before any of them is used."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import cscbench
from cscbench.errors import InputError
from cscbench.model import migrations, parts, tags
from cscbench.model.archive import array_bytes, read_array, unzipped, zipped
from cscbench.model.foreign import Source
from tools.model_fixtures import FOLDER

SPARSE = FOLDER / "synthetic-sparse.svm"


class File:
    """The JSON and arrays of a model, to be changed."""

    def __init__(self, content, document="parts.json"):
        self.members, self.name, self.forms = dict(unzipped(content, "")), document, []
        self.document = json.loads(self.members[document], object_hook=self._note)

    def _note(self, form):
        self.forms.append(form)
        return form

    def first(self, key, value=None):
        return next(form for form in self.forms if key in form and value in (None, form[key]))

    def change(self, member, index, value, field=None):
        array = read_array(self.members[member])
        (array if field is None else array[field])[index] = value
        self.members[member] = array_bytes(array)

    def refusal(self):
        Path("m").write_bytes(zipped(self.members | {self.name: json.dumps(self.document)}))
        with pytest.raises(InputError) as refused:
            cscbench.load_model("m")
        return str(refused.value)


@pytest.fixture(scope="module")
def contents(tmp_path_factory):
    path, found = tmp_path_factory.mktemp("models") / "m", {}
    for name, learner in {"cart": "cart", "svm": "svm", "own": DecisionTreeClassifier()}.items():
        options = {"algo": "plain", "data": str(SPARSE), "cost": "zero-one", "tune": False}
        cscbench.fit(**options, learner=learner, out=path)
        found[name] = path.read_bytes()
    return found


@pytest.fixture(autouse=True)
def in_a_folder(workdir):
    pass


@pytest.mark.parametrize(
    ("learner", "tag", "array", "value"),
    [
        ("cart", "trees", "steps", 2**32 - 1),  # back to the node before, if it wrapped round
        ("cart", "trees", "steps", (0, 1)),
        ("cart", "trees", "roots", -1),
        ("cart", "trees", "counts", 999),
        ("cart", "trees", "outputs", 999),
        ("svm", "machines", "support", 10**6),
        ("svm", "machines", "support", -1),
        ("svm", "machines", "starts", 10**6),
    ],
)
def test_an_index_out_of_range(contents, learner, tag, array, value):
    file = File(contents[learner])
    file.change(file.first("tag", tag)["state"][array]["array"], -1, value)
    assert "damaged (the arrays of its" in file.refusal()


def test_a_column_that_the_rows_lack(contents):
    file = File(contents["cart"])
    file.change(file.first("tag", "trees")["state"]["columns"]["array"], 0, 10**6)
    assert "its trees read column 1000001" in file.refusal()
    file = File(contents["svm"])
    file.first("sparse")["shape"][1] += 1
    assert "the rows have" in file.refusal()


def test_a_tree_that_steps_back(contents):
    file = File(contents["cart"])
    name = file.first("tag", "trees")["state"]["steps"]["array"]
    file.members[name] = array_bytes(read_array(file.members[name]).astype(np.int32))
    file.change(name, 1, -1)
    assert "damaged (the arrays of its trees" in file.refusal()


@pytest.mark.parametrize(("field", "value"), [("right_child", 0), ("left_child", 10**6)])
def test_a_cycle_in_scikit_learns_tree(contents, field, value):
    old = File((FOLDER / "multiclass-dse.model").read_bytes(), "schema.json")
    for file in (old, File(contents["own"])):
        nodes = file.first("__loader__", "TreeNode")["content"]["content"]["nodes"]
        file.change(nodes["file"], 0, value, field)
        assert "damaged (the arrays of its trees" in file.refusal()


def test_a_sparse_matrix(contents):
    for position in (1, 2):
        file = File(contents["svm"])
        file.change(file.first("sparse")["sparse"][position]["array"], 1, 10**6)
        assert "damaged (the arrays of a sparse matrix" in file.refusal()


@pytest.mark.parametrize(
    ("dtype", "shape"), [("<f8", (10**12,)), ("<f8", (10**12, 0)), ("|O", (1,))]
)
def test_a_declared_shape_that_the_bytes_do_not_fill(contents, dtype, shape):
    file = File(contents["cart"])
    with Path("header").open("wb") as header:
        fields = {"descr": dtype, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(header, fields)
    file.members["0.npy"] = Path("header").read_bytes() + bytes(8 if dtype == "|O" else 0)
    assert "damaged (an array of" in file.refusal()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda part: part["state"].update(width=10**12), "damaged (the arrays of its trees"),
        (lambda part: part["state"].update(check_arrays=None), "replaces its method"),
        (lambda part: part["state"].update(_last_column=0, roots=None), "damaged"),
        (lambda part: part["state"].update(roots={"array": "../x"}), "lacks the array"),
        (lambda part: part["state"].update(roots={"import": "os"}), "no known form"),
        (lambda part: part.update(tag="os:system"), "Upgrade cscbench"),
        (lambda part: part.update(version=99), "version 99 of the part 'trees'"),
    ],
)
def test_a_part_that_no_fit_has_made(contents, change, message):
    file = File(contents["cart"])
    change(file.first("tag", "trees"))
    assert message in file.refusal()


def test_an_earlier_version_of_a_part_goes_through_each_upgrade(monkeypatch):
    written = parts.write({"part": tags.build("fixed", {"old": 1})})
    monkeypatch.setitem(tags.PARTS, "fixed", tags.Part(tags.PARTS["fixed"].path, version=3))
    monkeypatch.setitem(migrations.UPGRADES, ("fixed", 1), lambda state: {"new": state["old"] + 1})
    monkeypatch.setitem(migrations.UPGRADES, ("fixed", 2), lambda state: {"value": state["new"]})
    assert vars(parts.read(Source(written, list))["part"]) == {"value": 2}


def test_plain_values_come_back_with_their_types():
    values = [None, True, 2**70, -np.inf, "é", (1, [2.5]), {3: {(): "a"}}, np.float32(0.1)]
    values += [np.str_("ab"), np.bool_(True), np.array([[1, "a"]], object), np.eye(2, 3, order="F")]
    found = parts.read(source := Source(parts.write({"values": values}), list))["values"]
    assert repr(found) == repr(values)
    assert found[-1].flags.f_contiguous
    assert not source.uses_skops
