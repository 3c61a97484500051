"""Objects that are not ours, such as a user's estimator, which skops writes and builds.

skops describes an object as a tree of JSON nodes. It gets only the nodes that are neither plain
values nor our own parts, and is imported only if there are any.
"""

import json
import sys
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from sklearn.exceptions import InconsistentVersionWarning

from cscbench.arrays import Array
from cscbench.model import tags
from cscbench.model.archive import Damaged, Members, read_array, sparse_rows, unzipped, zipped

Node = dict[str, Any]

SCHEMA = "schema.json"
_HEADER = ("protocol", "_skops_version")
_KEY_TYPES = {"str": str, "int": int, "float": float}

_built: ContextVar[list[Any]] = ContextVar("built")


class Source:
    """A model's file while it is read. ``vet`` returns those of some types that are not trusted."""

    def __init__(self, members: Members, vet: Callable[[list[str]], list[str]]) -> None:
        self.members, self.vet = members, vet
        self.types: set[str] = set()  # all that skops does not trust by itself
        self.uses_skops = self.holds_rows = False
        self._arrays: dict[str, Array] = {}

    def array(self, name: str) -> Array:
        if name not in self.members:
            raise Damaged(f"it lacks the array {name!r}")
        if name not in self._arrays:
            self._arrays[name] = read_array(self.members[name])
        return self._arrays[name]

    @property
    def untrusted(self) -> list[str]:
        return self.vet(sorted(self.types))


def dump(value: object, add_member: Callable[[bytes, str], str]) -> Node:
    """Its tree of nodes, in which our own parts have their tags."""
    members = unzipped(_skops().dumps(value), type(value).__name__)

    def translate(node: Node) -> Node:
        if not _is_node(node):
            return node
        if tag := tags.TAGS.get(f"{node['__module__']}:{node['__class__']}"):
            state = attributes(node, getattr(tags.class_of(tag), "_fields", ()))
            state = {name: one for name, one in state.items() if tags.is_saved(tag, name)}
            version = tags.PARTS[tag].version
            return {"__loader__": "cscbench", "tag": tag, "version": version, "state": state}
        return node

    def keep_file(node: Node) -> Node:
        if _is_node(node) and (name := node.get("file")):
            return node | {"file": add_member(members[name], PurePosixPath(name).suffix)}
        return node

    translated = json.loads(members[SCHEMA], object_hook=translate)
    return json.loads(json.dumps(translated), object_hook=keep_file)


def attributes(node: Node, fields: tuple[str, ...] = ()) -> dict[str, Node]:
    """The nodes of an object's attributes, or of a named tuple's ``fields``."""
    if fields:
        return dict(zip(fields, node["content"], strict=True))
    state = node.get("content", {}).get("content")
    return state if isinstance(state, dict) else {}


def type_name(node: Node) -> str:
    return f"{node['__module__']}.{node['__class__']}"


class Reader:
    """Builds the nodes of one document. A subclass tells our own parts, and builds them."""

    def __init__(self, source: Source, document: Node) -> None:
        self.source = source
        self._header = {name: document[name] for name in _HEADER}

    def is_ours(self, node: Node) -> bool:
        raise NotImplementedError

    def part(self, node: Node) -> Any:
        raise NotImplementedError

    def value(self, node: Node) -> Any:
        if self.is_ours(node):
            return self.part(node)
        match node["__loader__"], type_name(node):
            case "JsonNode", _:
                return json.loads(node["content"])
            case "ListNode", "builtins.list":
                return [self.value(one) for one in node["content"]]
            case "TupleNode", "builtins.tuple":
                return tuple(self.value(one) for one in node["content"])
            case "DictNode", "builtins.dict":
                kinds = [_KEY_TYPES.get(one["__class__"]) for one in node["key_types"]["content"]]
                if all(kinds):
                    pairs = zip(kinds, node["content"].items(), strict=True)
                    return {kind(key): self.value(one) for kind, (key, one) in pairs if kind}
            case "NdArrayNode", name if node["type"] == "numpy":
                array = self.source.array(node["file"])
                return array if name == "numpy.ndarray" else array[()]
            case "NdArrayNode", "numpy.ndarray" if len(self.value(node["shape"])) == 1:
                return np.fromiter(map(self.value, node["content"]), object)
            case "SparseMatrixNode", "scipy.sparse._csr.csr_array":
                arrays = unzipped(self.source.members[node["file"]], "a sparse matrix")
                names = ("data", "indices", "indptr", "shape")
                return sparse_rows(*(read_array(arrays[f"{name}.npy"]) for name in names))
        return self.by_skops(node)

    def by_skops(self, node: Node) -> Any:
        """None once any type is not trusted: the model is refused, when all have been listed."""
        built: list[Any] = []
        files: dict[str, bytes] = {}
        document = self._without_ours(node, built, files) | self._header
        content = zipped({SCHEMA: json.dumps(document).encode(), **files})
        types = _skops().get_untrusted_types(data=content)
        self.source.types |= set(types) - {f"{__name__}.{built_part.__name__}"}
        self.source.uses_skops = True
        if self.source.untrusted:
            return None
        token = _built.set(built)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", InconsistentVersionWarning)  # the probes decide
                return _skops().loads(content, trusted=types)
        finally:
            _built.reset(token)

    def _without_ours(self, form: Any, built: list[Any], files: dict[str, bytes]) -> Any:
        """A copy, in which each of our parts is a call of ``built_part``."""
        if isinstance(form, list):
            return [self._without_ours(one, built, files) for one in form]
        if not isinstance(form, dict):
            return form
        if _is_node(form):
            if self.is_inner_part(form):
                built.append(self.part(form))
                return _call_of_built_part(len(built) - 1)
            if name := form.get("file"):
                files[name] = self.source.members[name]
            if form["__loader__"] == "TreeNode":
                self._check_tree(form)
        return {name: self._without_ours(one, built, files) for name, one in form.items()}

    def is_inner_part(self, node: Node) -> bool:
        return self.is_ours(node)

    def _check_tree(self, node: Node) -> None:
        """scikit-learn walks a tree without checking any index."""
        width = self.value(node["__reduce__"]["args"]["content"][0])
        nodes = self.value(attributes(node)["nodes"])
        splits = np.flatnonzero(nodes["left_child"] != -1)
        children = np.array([nodes["left_child"][splits], nodes["right_child"][splits]])
        columns = nodes["feature"][splits]
        is_sound = (
            (splits < children) & (children < len(nodes)) & (columns >= 0) & (columns < width)
        )
        if not len(nodes) or not is_sound.all():
            raise Damaged("the arrays of its trees do not fit together")


def built_part(index: int) -> Any:
    return _built.get()[index]


def _call_of_built_part(index: int) -> Node:
    def node(loader: str, module: str, name: str, content: Any) -> Node:
        return {"__loader__": loader, "__module__": module, "__class__": name, "content": content}

    arguments = node(
        "TupleNode", "builtins", "tuple", [node("JsonNode", "builtins", "str", str(index))]
    )
    return node("ConstructorFromReduceNode", __name__, built_part.__name__, arguments)


def _is_node(form: Node) -> bool:
    """In the content of a dictionary, every value is a node, and so no text."""
    return isinstance(form.get("__loader__"), str)


@cache
def _skops() -> Any:
    """It imports every module of scikit-learn, and one would bring in 250 MB of PyTorch."""
    unwanted = "sklearn.externals.array_api_compat.torch"
    sys.modules.setdefault(unwanted, None)  # type: ignore[arg-type]
    try:
        return import_module("skops.io")
    finally:
        if sys.modules[unwanted] is None:
            del sys.modules[unwanted]
