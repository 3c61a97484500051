"""Costs from a hierarchy of classes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cscbench.costs.spec import CostSpec
from cscbench.data import limits
from cscbench.data.yaml_document import MAX_VALUES, Node

Lineage = tuple[str, ...]  # the names from below the root down to a node


def with_tree(spec: CostSpec, tree: Node, distance: str, inner: bool) -> CostSpec:
    """As the matrix that it stands for. The leaves are the classes."""
    lineages: dict[str, Lineage] = {}
    for lineage, node in _nodes(tree, ()):
        if lineages.setdefault(lineage[-1], lineage) is not lineage:
            raise node.error(f"{lineage[-1]!r} is in the tree twice. Give each node its own name.")
    heights: dict[Lineage, int] = {}
    for lineage in lineages.values():
        for depth in range(len(lineage) + 1):
            heights[lineage[:depth]] = max(heights.get(lineage[:depth], 0), len(lineage) - depth)
    classes = tuple(name for name, lineage in lineages.items() if not heights[lineage])
    if len(classes) < 2:
        raise tree.error("a tree needs two classes or more. Add the others.")
    extra = tuple(name for name in lineages if inner and heights[lineages[name]])
    size = len(classes) * len(classes + extra)
    limits.check(
        size, MAX_VALUES, "costs in its matrix", tree.where, "Keep only your data's classes."
    )

    def cost(truth: Lineage, answer: Lineage) -> int:
        # No name occurs twice, so two lineages agree only down to their common ancestor.
        depth = sum(one == other for one, other in zip(truth, answer, strict=False))
        return heights[truth[:depth]] if distance == "height" else len(truth + answer) - 2 * depth

    matrix = [[cost(lineages[y], lineages[a]) for a in classes + extra] for y in classes]
    return replace(
        spec, kind="matrix", matrix=np.array(matrix, float), classes=classes, extra_actions=extra
    )


def _nodes(node: Node, above: Lineage) -> Iterator[tuple[Lineage, Node]]:
    """A node's children are a name, a mapping from names to their children, or a list of these."""
    if node.is_mapping:
        for name, children in node.mapping().items():
            yield (*above, name), children
            if not (below := list(_nodes(children, (*above, name)))):
                raise children.error(f"{name!r} has no classes. Add some, or write it as a class.")
            yield from below
    elif node.is_text:
        yield (*above, node.text()), node
    else:
        for item in node.items():
            yield from _nodes(item, above)
