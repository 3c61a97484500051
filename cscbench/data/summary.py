"""What ``cscbench inspect data`` reports."""

from typing import Any

import numpy as np

from cscbench.data.dataset import Dataset
from cscbench.data.encoding import column_means, missing_counts


def summarise(dataset: Dataset) -> dict[str, Any]:
    """Plain values, ready for JSON. Counts are unweighted, and only numeric columns have a mean."""
    missing, means = missing_counts(dataset.features), column_means(dataset.features)
    if dataset.task == "multilabel":
        key, counts = "labels", (dataset.y == 1).sum(axis=0)
    else:
        key, counts = "classes", np.bincount(dataset.y, minlength=len(dataset.classes))
    return {
        "name": dataset.name,
        "task": dataset.task,
        "rows": len(dataset),
        "features": len(dataset.columns),
        "missing": int(missing.sum()),
        key: dict(zip(dataset.classes, counts.tolist(), strict=True)),
        "columns": [
            {
                "name": column.name,
                "type": column.type,
                "missing": n_missing,
                "mean": mean if column.type == "numeric" and n_missing < len(dataset) else None,
            }
            for column, n_missing, mean in zip(
                dataset.columns, missing.tolist(), means.tolist(), strict=True
            )
        ],
        "synthetic": dataset.synthetic,
        "ordered": dataset.ordered,
        "notes": list(dataset.notes),
        **dataset.audit.facts,
        "findings": [{"column": one.column, "text": one.text} for one in dataset.audit.findings],
    }
