"""Cells, data sets and outcomes as bytes. A cell travels without its data set."""

import io
import pickle
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

import cloudpickle

from cscbench.data.dataset import Dataset
from cscbench.errors import InputError
from cscbench.experiment.cell import Cell, Outcome
from cscbench.runner.sampling import compute


def pack_dataset(dataset: Dataset) -> bytes:
    return pickle.dumps(dataset, pickle.HIGHEST_PROTOCOL)


def unpack_dataset(packed: bytes) -> Dataset:
    return pickle.loads(packed)


def pack_cell(cell: Cell) -> bytes:
    """With cloudpickle, so that a cost may be a function of a script or a notebook."""
    problem, buffer = cell.trial.problem, io.BytesIO()
    try:
        # A fresh contender, since what one has cached may need a plug-in to be loaded first.
        _Packer(buffer, cell).dump(replace(cell, contender=replace(cell.contender)))
    except Exception as error:
        raise InputError(
            f"the cost {problem.cost_name} cannot be sent to a worker ({error}). Make it refer to "
            "nothing of that kind, or run with jobs=1."
        ) from None
    return buffer.getvalue()


def compute_packed(
    packed: bytes, datasets: Mapping[str, Dataset], on_start: Callable[[], None]
) -> bytes:
    """Compute a packed cell. ``on_start`` is called once importing and compiling are over."""
    try:
        cell = _Unpacker(packed, datasets).load()
    except Exception as error:
        on_start()
        message = f"its worker could not load it ({type(error).__name__}: {error})"
        return pickle.dumps(Outcome("failed", message))
    with suppress(Exception):  # computing it meets the same fault, and reports it
        family = cell.contender.family
        cell.contender.entry.load()
        if family and family.warm_up:
            family.warm_up()
    on_start()
    return pickle.dumps(compute(cell))


def unpack_outcome(reply: bytes | str) -> Outcome:
    """A text is the reason why no outcome came."""
    return Outcome("failed", reply) if isinstance(reply, str) else pickle.loads(reply)


class _Packer(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, cell: Cell) -> None:
        super().__init__(file)
        self._problem = cell.trial.problem

    def persistent_id(self, value: object) -> str | None:
        return self._problem.dataset_id if value is self._problem.dataset else None


class _Unpacker(pickle.Unpickler):
    def __init__(self, packed: bytes, datasets: Mapping[str, Dataset]) -> None:
        super().__init__(io.BytesIO(packed))
        self._datasets = datasets

    def persistent_load(self, name: str) -> Dataset:
        return self._datasets[name]
