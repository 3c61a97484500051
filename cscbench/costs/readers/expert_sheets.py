"""The sheets that a YAML spec names in place of its experts' matrices."""

import numpy as np

from cscbench.arrays import Floats
from cscbench.costs.gains import Entries
from cscbench.costs.orientation import Role
from cscbench.costs.readers.sheet import SHEET_SUFFIXES, read_sheet
from cscbench.costs.spec import CostSpec
from cscbench.data.yaml_document import Node
from cscbench.errors import listed


def named_sheet(
    node: Node, decimal: str | None, role: Role | None, entries: Entries | None
) -> CostSpec:
    path = node.path.parent / node.text()
    if path.suffix.lower() not in SHEET_SUFFIXES:
        raise node.error(f"expected a matrix, or a file that ends in {', '.join(SHEET_SUFFIXES)}.")
    if (sheet := read_sheet(path, decimal, role, entries)).has_custom_actions:
        raise node.error(f"an expert's sheet needs the classes on both edges. Check {path}.")
    return sheet


def in_order_of(spec: CostSpec, sheet: CostSpec, node: Node) -> Floats:
    assert spec.classes is not None
    assert sheet.classes is not None
    assert sheet.matrix is not None
    odd = {*spec.classes} ^ {*sheet.classes} | {*spec.extra_actions} ^ {*sheet.extra_actions}
    if odd:
        raise node.error(
            f"{sheet.source} and this spec differ in {listed(sorted(odd))}. Give every expert the "
            "same classes and actions."
        )
    names = sheet.classes + sheet.extra_actions
    order = [names.index(name) for name in spec.classes + spec.extra_actions]
    return sheet.matrix[np.ix_(order[: len(spec.classes)], order)]
