"""The kinds of prediction. Each knows how it is asked for, checked, scored and written out.

A task has one kind that its costs price: an action, or a label vector. A method may give a cautious
kind besides. A store keeps any of them as an array, under the kind's name.
"""

import json
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.costs import cautious_scores
from cscbench.costs.criteria import NAMED

Names = Sequence[str]  # of the actions, or of the labels
# Where a prediction abstains, and what to add up there and elsewhere. The arrays are of one shape.
Abstentions = tuple[Array, dict[str, Array]]


class Kind:
    """``objective`` is the ``Objective`` of the kind's task."""

    predictor: ClassVar[str] = "predict"  # the estimator's method that gives it

    def predict(self, model: Estimator, X: Features, objective: Any) -> Array:
        """Raises ``ValueError`` if the model's answer is not of this kind."""
        raise NotImplementedError

    def metrics(self, predictions: Array, objective: Any, rows: Ints) -> dict[str, float]:
        """The scores besides cost and error."""
        raise NotImplementedError

    def as_texts(self, predictions: Array, names: Names) -> list[str]:
        """For ``export``. By default, the JSON list of the names that are on."""
        return [_json([names[k] for k in np.flatnonzero(row).tolist()]) for row in predictions]

    def as_columns(self, predictions: Array, names: Names) -> dict[str, Any]:
        """For ``predict``."""
        raise NotImplementedError

    def abstentions(
        self, predictions: Array, truth: Array, precise: Array, losses: Floats
    ) -> Abstentions:
        """How a twin's ``precise`` predictions and ``losses`` fare beside these."""
        raise NotImplementedError

    def _ask(self, model: Estimator, X: Features, *shape: int, values: tuple = ()) -> Array:
        answers, shape = np.asarray(getattr(model, self.predictor)(X)), (X.shape[0], *shape)
        if values and (answers.shape != shape or not np.isin(answers, values).all()):
            raise ValueError(
                f"{self.predictor} must return the shape {shape}, with values in {values}"
            )
        if answers.shape != shape:
            raise ValueError(f"predict returned the shape {answers.shape} for {shape[0]} rows")
        return answers


class Action(Kind):
    """A position among the actions."""

    def predict(self, model: Estimator, X: Features, objective: Any) -> Array:
        return self._ask(model, X)

    def metrics(self, predictions: Array, objective: Any, rows: Ints) -> dict[str, float]:
        actions = objective.actions
        if actions == objective.dataset.classes:
            return {}
        shares = np.bincount(predictions, objective.sizes(rows), len(actions)) / len(rows)
        return {f"share_{name}": float(s) for name, s in zip(actions, shares, strict=True)}

    def as_texts(self, predictions: Array, names: Names) -> list[str]:
        return [names[position] for position in predictions]

    def as_columns(self, predictions: Array, names: Names) -> dict[str, Any]:
        return {"prediction": np.array(names, object)[predictions]}


class LabelVector(Kind):
    """0 or 1 for each label."""

    def predict(self, model: Estimator, X: Features, objective: Any) -> Array:
        return self._ask(model, X, len(objective.dataset.classes))

    def metrics(self, predictions: Array, objective: Any, rows: Ints) -> dict[str, float]:
        return label_scores(objective.dataset.y[rows], predictions)

    def as_texts(self, predictions: Array, names: Names) -> list[str]:
        """A truth with an unknown label is written as a partial vector."""
        texts, unknown = super().as_texts(predictions, names), np.isnan(predictions)
        partial = np.where(unknown, cautious_scores.UNDECIDED, predictions).astype(int)
        for row in np.flatnonzero(unknown.any(axis=1)):
            [texts[row]] = PartialVector().as_texts(partial[[row]], names)
        return texts

    def as_columns(self, predictions: Array, names: Names) -> dict[str, Any]:
        return {"prediction": _between_bars(predictions, names)}


class ActionSet(Kind):
    """A boolean for each action."""

    predictor = "predict_set"

    def predict(self, model: Estimator, X: Features, objective: Any) -> Array:
        sets = np.zeros((X.shape[0], len(objective.actions)), dtype=bool)
        sets[:, model.actions_] = self._ask(model, X, len(model.actions_), values=(0, 1))
        return sets

    def metrics(self, predictions: Array, objective: Any, rows: Ints) -> dict[str, float]:
        data = objective.dataset
        truth = data.y[rows]
        if objective.costs.matrix is None and data.right_choices is not None:
            found = predictions & data.right_choices[rows]
            truth = np.where(found.any(axis=1), found.argmax(axis=1), truth)
        return {
            **cautious_scores.set_scores(truth, predictions),
            "set_cost": float(
                cautious_scores.set_costs(objective.action_costs(rows), predictions).mean()
            ),
            "gaps": float(cautious_scores.has_gaps(predictions[:, : len(data.classes)]).mean()),
        }

    def as_columns(self, predictions: Array, names: Names) -> dict[str, Any]:
        return {"set": _between_bars(predictions, names)}

    def abstentions(
        self, predictions: Array, truth: Array, precise: Array, losses: Floats
    ) -> Abstentions:
        """By example."""
        covered = predictions[np.arange(len(truth)), truth]
        amounts = {"twin_right": precise == truth, "twin_paid": losses, "covered": covered}
        return predictions.sum(axis=1) > 1, amounts


class PartialVector(Kind):
    """1, 0 or ``UNDECIDED`` for each label."""

    predictor = "predict_partial"

    def predict(self, model: Estimator, X: Features, objective: Any) -> Array:
        n_labels = len(objective.dataset.classes)
        return self._ask(model, X, n_labels, values=(0, 1, cautious_scores.UNDECIDED)).astype(
            np.int8
        )

    def metrics(self, predictions: Array, objective: Any, rows: Ints) -> dict[str, float]:
        return cautious_scores.partial_scores(objective.dataset.y[rows], predictions)

    def as_texts(self, predictions: Array, names: Names) -> list[str]:
        """
        >>> PartialVector().as_texts(np.array([[1, cautious_scores.UNDECIDED]]), ["sea", "sky"])
        ['{"sea": 1, "sky": "*"}']
        """
        rows = (
            ["*" if b == cautious_scores.UNDECIDED else b for b in row]
            for row in predictions.tolist()
        )
        return [_json(dict(zip(names, bits, strict=True))) for bits in rows]

    def as_columns(self, predictions: Array, names: Names) -> dict[str, Any]:
        chosen = {"sure": predictions == 1, "undecided": predictions == cautious_scores.UNDECIDED}
        return {column: _between_bars(labels, names) for column, labels in chosen.items()}

    def abstentions(
        self, predictions: Array, truth: Array, precise: Array, losses: Floats
    ) -> Abstentions:
        """By label."""
        known = ~np.isnan(truth)
        return (predictions == cautious_scores.UNDECIDED)[known], {
            "twin_right": (precise == truth)[known]
        }


class Order(Kind):
    """(L, L) booleans: [i, j] says that label i comes before label j."""

    predictor = "predict_order"

    def predict(self, model: Estimator, X: Features, objective: Any) -> Array:
        n_labels = len(objective.dataset.classes)
        return self._ask(model, X, n_labels, n_labels, values=(0, 1)).astype(bool)

    def metrics(self, predictions: Array, objective: Any, rows: Ints) -> dict[str, float]:
        return cautious_scores.order_scores(objective.dataset.y[rows], predictions)

    def as_texts(self, predictions: Array, names: Names) -> list[str]:
        return [_json([[names[i], names[j]] for i, j in np.argwhere(o)]) for o in predictions]

    def as_columns(self, predictions: Array, names: Names) -> dict[str, Any]:
        return {f"below_{n}": _between_bars(predictions[:, k], names) for k, n in enumerate(names)}

    def abstentions(
        self, predictions: Array, truth: Array, precise: Array, losses: Floats
    ) -> Abstentions:
        """By judged pair. A tie between the twin's two labels is half right."""
        pairs, bits = cautious_scores.judged_pairs(truth), precise.astype(int)
        right = (1 + (bits[:, :, None] - bits[:, None, :])[pairs]) / 2
        return ~(predictions | predictions.swapaxes(1, 2))[pairs], {"twin_right": right}


KINDS: dict[str, Kind] = {
    "action": Action(),
    "label vector": LabelVector(),
    "set": ActionSet(),
    "partial vector": PartialVector(),
    "order": Order(),
}
KIND_OF_TASK = {"multiclass": "action", "multilabel": "label vector"}


def label_scores(truth: Array, predictions: Array) -> dict[str, float]:
    """Each named criterion, under the name of its column."""
    scores = {}
    for name, criterion in NAMED.items():
        loss = float(criterion.losses(truth, predictions).mean())
        scores[name.replace("-", "_")] = 1 - loss if criterion.is_score else loss
    return scores


def further_kind(method: Any) -> str | None:
    """What a method predicts besides the kind of its task."""
    offered = (name for name, kind in KINDS.items() if hasattr(method, kind.predictor))
    return next((name for name in offered if name not in KIND_OF_TASK.values()), None)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _between_bars(chosen: Array, names: Names) -> list[str]:
    """Each row's names between bars. One that holds a bar or a quote is quoted, as in CSV.

    >>> _between_bars(np.array([[1, 1], [0, 0]]), ["a", "b|c"])
    ['a|"b|c"', '']
    """
    safe = ['"' + n.replace('"', '""') + '"' if {*n} & {"|", '"'} else n for n in names]
    return ["|".join(safe[k] for k in np.flatnonzero(row)) for row in chosen]
