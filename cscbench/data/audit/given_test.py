"""A given test file: whether it holds new cases, and whether they are like the training rows."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from cscbench.arrays import Ints
from cscbench.data.audit.copies import find_copies
from cscbench.data.audit.fields import classes_of, paired, row_numbers
from cscbench.data.audit.identifiers import FEWEST_ROWS
from cscbench.data.dataset import Dataset
from cscbench.data.findings import Finding
from cscbench.data.schema import Schema
from cscbench.data.screening import Screening
from cscbench.data.table import counted


def with_test_rows_checked(
    dataset: Dataset, own_copies: Ints, exempt: Collection[str]
) -> tuple[Dataset, list[Finding]]:
    n_own, notes = len(own_copies), []
    findings = [one for one in _overlaps(dataset, n_own) if one.column not in exempt]
    known = np.append(own_copies, n_own + np.arange(len(dataset) - n_own))
    copies = known
    if not dataset.splits_copies:
        copies = find_copies(dataset.features, dataset.columns, classes_of(dataset), known)
    if _is_training_file(dataset, copies, n_own):
        text = "The test rows are the training rows, or mostly so. Give --test-data other cases."
        findings.append(Finding(None, text, None))
    elif n_seen := int(np.isin(copies[n_own:], copies[:n_own]).sum()):
        originals = np.full(copies.max() + 1, -1)
        originals[copies[:n_own]] = own_copies  # which keep their own numbers
        of_test = np.where(originals[copies] < 0, known, originals[copies])[n_own:]
        dataset = replace(dataset, copies=np.append(own_copies, of_test))
        notes.append(f"Not tested, as copies of training rows: {counted(n_seen, 'test row')}.")
    screening = Screening(Schema.of(dataset))
    tested, _ = screening.add(
        dataset.features[n_own:], dataset.columns, lambda row: f"test row {row + 1}"
    )
    broken, odd = screening.verdict(exempt)
    findings += [replace(one, text=f"In the test file, {one.text}") for one in broken]
    notes += [f"In the test file: {note}" for note in odd]
    parts = [dataset.features[:n_own], tested]
    X = sparse.vstack(parts, format="csr") if sparse.issparse(tested) else np.vstack(parts)
    return replace(dataset, features=X, notes=(*dataset.notes, *notes)), findings


def _overlaps(dataset: Dataset, n_own: int) -> Iterator[Finding]:
    """Where the two files are not parted as --group or --time would part them."""
    groups = np.arange(len(dataset)) if dataset.groups is None else dataset.groups
    shared = int(np.isin(groups[n_own:], groups[:n_own]).sum())
    if shared:
        text = (
            f"{dataset.group_column!r} is the --group, but training has the groups of "
            f"{counted(shared, 'test row')}. Part the files by group, or --accept it."
        )
        yield Finding(dataset.group_column, text, "accept")
    times = np.arange(len(dataset)) if dataset.times is None else dataset.times
    early = int((times[n_own:] < times[:n_own].max()).sum())
    if early:
        text = (
            f"{dataset.time_column!r} is the --time, but training has rows that are later than "
            f"{counted(early, 'test row')}. Part the files by time, or --accept it."
        )
        yield Finding(dataset.time_column, text, "accept")


def _is_training_file(dataset: Dataset, copies: Ints, n_own: int) -> bool:
    """Most of one file is in the other. Coarse rows show that by their counts or their order."""
    own, tested = np.unique(copies[:n_own]), np.unique(copies[n_own:])
    if len(np.intersect1d(own, tested)) > min(len(own), len(tested)) / 2:
        return True
    rows = paired(row_numbers(dataset.features), classes_of(dataset))
    short, long = sorted((rows[:n_own], rows[n_own:]), key=len)
    if np.array_equal(np.sort(short), np.sort(long)):
        return True
    return len(np.unique(short)) > 3 * FEWEST_ROWS and short.tobytes() in long.tobytes()
