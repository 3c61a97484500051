"""What a cost matrix says, in words, so that a slip such as a transposition is noticed."""

from collections.abc import Sequence

import numpy as np

from cscbench.arrays import Floats
from cscbench.costs.experts import scale_warning
from cscbench.costs.spec import CostSpec
from cscbench.errors import listed

# Each suspect action takes a linear program, so a huge odd matrix is only sampled.
MAX_ACTIONS_CHECKED = 30


def names_in(spec: CostSpec) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A name for each row of the spec's matrix, and for each column."""
    count = len(spec.formulas.entries if spec.formulas else np.asarray(spec.matrix))
    classes = spec.classes or tuple(f"class {k + 1}" for k in range(count))
    return classes, spec.actions_for(classes)


def costliest_mistakes(
    matrix: Floats, classes: Sequence[str], actions: Sequence[str], count: int = 3
) -> list[str]:
    has_custom_actions = tuple(actions[: len(classes)]) != tuple(classes)
    right = matrix.argmin(axis=1) if has_custom_actions else range(len(matrix))
    order = np.argsort(-matrix, axis=None, kind="stable")[: count + len(matrix)]
    cells = zip(*np.unravel_index(order, matrix.shape), strict=True)
    return [
        f"{'deciding' if has_custom_actions else 'predicting'} {actions[k]!r} when the truth is "
        f"{classes[y]!r} costs {matrix[y, k]:.10g}"
        for y, k in cells
        if k != right[y]
    ][:count]


def warnings_about(spec: CostSpec) -> list[str]:
    """Legal features of a matrix that are more often slips than intended."""
    if spec.matrix is None:
        return []
    matrix, actions = spec.matrix, names_in(spec)[1]
    regrets = matrix - matrix.min(axis=1, keepdims=True)
    warnings = []
    if not regrets.any():
        warnings.append(f"{spec.source}: every prediction costs the same, so nothing can be won.")
    if odd := [
        actions[y] for y in np.flatnonzero(regrets.diagonal()) if not spec.has_custom_actions
    ]:
        warnings.append(
            f"{spec.source}: when the truth is {listed(odd)}, the right answer is not the "
            "cheapest, so a method may rightly avoid it."
        )
    suspects = np.flatnonzero(regrets.min(axis=0) > 0)[:MAX_ACTIONS_CHECKED]
    if useless := [actions[k] for k in suspects if not _is_ever_best(regrets, k)]:
        warnings.append(
            f"{spec.source}: {listed(useless)} can never be the best prediction, whatever the "
            "class probabilities."
        )
    if unequal := scale_warning(spec.experts, spec.expert_weights):
        warnings.append(f"{spec.source}: {unequal}")
    return warnings


def _is_ever_best(regrets: Floats, action: int) -> bool:
    """Whether, for some class probabilities, no other action has a lower expected cost."""
    from scipy.optimize import linprog  # slow to import, and seldom needed

    excess = (regrets[:, [action]] - regrets).T / regrets.max()
    n_actions, n_classes = excess.shape
    result = linprog(
        np.zeros(n_classes),
        A_ub=excess,
        b_ub=np.zeros(n_actions),
        A_eq=np.ones((1, n_classes)),
        b_eq=[1],
    )
    infeasible = 2
    return bool(result.status != infeasible)
