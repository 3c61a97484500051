"""A model's fitted parts as JSON and arrays, and back."""

import json
from math import isfinite
from typing import Any

import numpy as np
from scipy import sparse

from cscbench.arrays import Array
from cscbench.model import foreign, tags
from cscbench.model.archive import Damaged, Members, array_bytes, sparse_rows
from cscbench.model.foreign import Source
from cscbench.model.migrations import upgraded

DOCUMENT = "parts.json"


def write(parts: dict[str, Any]) -> Members:
    writer = _Writer()
    document = {name: writer.encode(value) for name, value in parts.items()}
    return {DOCUMENT: json.dumps(document, separators=(",", ":")).encode(), **writer.members}


def read(source: Source) -> dict[str, Any]:
    document = json.loads(source.members[DOCUMENT])
    return {name: _decode(form, source) for name, form in document.items()}


class _Writer:
    def __init__(self) -> None:
        self.members: dict[str, bytes] = {}
        self._names: dict[bytes, str] = {}

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, str):
            return value
        if kind is float:
            return value if isfinite(value) else {"float": str(value)}
        if kind is list:
            return [self.encode(one) for one in value]
        if kind is tuple:
            return {"tuple": self.encode([*value])}
        if kind is dict:
            return {"dict": [self.encode([*pair]) for pair in value.items()]}
        if kind is np.ndarray:
            return self._array(value)
        if isinstance(value, np.generic) and value.dtype.kind in "biufU":
            return {"scalar": self.encode(value.item()), "dtype": value.dtype.str}
        if kind is sparse.csr_array:
            arrays = self.encode([value.data, value.indices, value.indptr])
            return {"sparse": arrays, "shape": [int(side) for side in value.shape]}
        if tag := tags.tag_of(value):
            state = {name: self.encode(one) for name, one in tags.state_of(tag, value).items()}
            return {"tag": tag, "version": tags.PARTS[tag].version, "state": state}
        return {"skops": foreign.dump(value, self._member)}

    def _array(self, array: Array) -> Any:
        if array.dtype == object:
            return {"objects": self.encode([*array.flat]), "shape": [*array.shape]}
        return {"array": self._member(array_bytes(array), ".npy")}

    def _member(self, content: bytes, suffix: str) -> str:
        """Equal arrays are written once."""
        name = self._names.setdefault(content, f"{len(self._names)}{suffix}")
        self.members[name] = content
        return name


def _decode(form: Any, source: Source) -> Any:
    match form:
        case None | bool() | int() | float() | str():
            return form
        case list():
            return [_decode(one, source) for one in form]
        case {"array": str(name)}:
            return source.array(name)
        case {"tag": str(tag), "version": int(version), "state": dict(state)}:
            return _part(tag, version, {n: _decode(v, source) for n, v in state.items()}, source)
        case {"float": str(text)}:
            return float(text)
        case {"tuple": list(items)}:
            return tuple(_decode(items, source))
        case {"dict": list(pairs)}:
            return dict(_decode(pairs, source))
        case {"scalar": value, "dtype": str(dtype)}:
            return np.dtype(dtype).type(_decode(value, source))
        case {"objects": list(items), "shape": list(shape)}:
            return np.fromiter(_decode(items, source), object).reshape(shape)
        case {"sparse": list(arrays), "shape": list(shape)}:
            data, indices, indptr = _decode(arrays, source)
            return sparse_rows(data, indices, indptr, shape)
        case {"skops": dict(document)}:
            return _Tagged(source, document).value(document)
    raise Damaged("it holds a value of no known form")


def _part(tag: str, version: int, state: tags.State, source: Source) -> Any:
    part = upgraded(tag, version, state)
    source.holds_rows |= tags.holds_rows(tag, part)
    return part


class _Tagged(foreign.Reader):
    """A user's estimator may hold parts of ours."""

    def is_ours(self, node: foreign.Node) -> bool:
        return "tag" in node

    def part(self, node: foreign.Node) -> Any:
        state = {name: self.value(one) for name, one in node["state"].items()}
        return _part(node["tag"], node["version"], state, self.source)
