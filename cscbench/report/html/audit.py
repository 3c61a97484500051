"""What the audit did to a data set, in sentences."""

import json

import pandas as pd

from cscbench.data.table import counted
from cscbench.report.numbers import series


def about_audit(cells: pd.DataFrame) -> list[str]:
    """For the cells of one data set. Older stores and exports hold no audit."""
    facts = json.loads(cells["audit"].iloc[0]) if "audit" in cells else {}
    sentences = []
    if accepted := facts.get("accepted"):
        sentences.append(
            f"Used with --accept, and so not checked for leaks: {series(map(repr, accepted), 50)}."
        )
    if identifiers := facts.get("identifiers"):
        sentences.append(f"Left out as an identifier: {series(map(repr, identifiers), 50)}.")
    if copies := facts.get("copies"):
        sentences.append(
            f"Copies were kept on one side of each split: {counted(copies, 'row')} repeated "
            "an earlier one."
        )
    if facts.get("splits_copies"):
        sentences.append(
            "The data has copies of rows. They were split like other rows, as in the papers, "
            "which flatters methods that remember rows."
        )
    return sentences
