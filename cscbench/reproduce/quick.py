"""The quick form of a study, and its check against the reference scores beside the file."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

from cscbench.data import catalog
from cscbench.data.text import COMPRESSION_SUFFIXES, without_compression
from cscbench.errors import InputError
from cscbench.reproduce.entries import Entries
from cscbench.reproduce.scores import Scores
from cscbench.reproduce.study import Run, Study, distinct
from cscbench.reproduce.track_tables import outcome
from cscbench.reproduce.verdicts import judge
from cscbench.writing import write_file

_WATCHED = {"test_cost": "test cost", "set_size": "set size", "completeness": "completeness"}
_WATCHED |= {"certified_cost": "certified cost"}


def quick_form(study: Study) -> Study:
    """The study with its quick runs, on the data that is here without a download."""
    if not study.quick_runs:
        raise InputError(f"{study.path} has no 'quick:' runs. Add some, or leave out --quick.")
    runs = (run for run in study.quick_runs if _is_at_hand(run) and not run.unavailable)
    tracks = (replace(track, caveat="", notes=()) for track in study.tracks)  # of the full form
    return replace(study, runs=tuple(runs), tracks=tuple(tracks), is_quick=True)


def skipped(study: Study) -> list[str]:
    return distinct(run.dataset for run in study.quick_runs if not _is_at_hand(run))


def read_reference(study: Study) -> Scores:
    path = _reference_file(study)
    if not path.exists():
        raise InputError(f"{path}: there are no reference scores yet. Add --save-reference.")
    return Scores.read(path)


def save_reference(study: Study, scores: Scores) -> Path:
    """Skipped runs keep the scores that they had."""
    path = _reference_file(study)
    old = Scores.read(path).series
    whole = replace(study, runs=study.quick_runs)
    kept = {key: old[key] for key in old if key in whole.run_of and key not in study.run_of}
    write_file(Scores(kept | scores.series).as_csv(whole).encode(), path, "record")
    return path


def complaints(study: Study, scores: Scores, reference: Scores) -> list[str]:
    """Each series that has drifted from the reference, and each verdict that has turned."""
    return [*_drifts(study, scores, reference), *_turns(study, scores, reference)]


def _drifts(study: Study, scores: Scores, reference: Scores) -> Iterator[str]:
    for (dataset, method), run in study.run_of.items():
        title = f"{method.algo}/{method.learner} on {dataset} under {method.cost}"
        ours, theirs = (one.series.get((dataset, method), {}) for one in (scores, reference))
        splits = range(max(scores.n_splits(run), reference.n_splits(run)))
        if any(split not in ours or split not in theirs for split in splits):
            yield f"{title} has {len(ours)} scores, and {len(theirs)} in the reference."
            continue
        for name, words in _WATCHED.items():
            now, then = ([one[s].values.get(name, 0) for s in splits] for one in (ours, theirs))
            # Rounding on another CPU can tip one split's tuning. A fault moves most splits.
            changes = map(_relative_change, now, then)
            if (change := median(changes)) > study.quick_tolerance:
                yield (
                    f"{title} drifted by {change:.1%} in the median split. Its mean "
                    f"{words} is {fmean(now):.4g}, and was {fmean(then):.4g}."
                )
                break


def _turns(study: Study, scores: Scores, reference: Scores) -> Iterator[str]:
    ours, theirs = Entries(study, scores), Entries(study, reference)
    for board, earlier in zip(ours.boards, theirs.boards, strict=True):
        if outcome(board) != outcome(earlier):
            yield f"{board.track.title!r} turned from {outcome(earlier)} to {outcome(board)}."
    for now, then in zip(judge(study, ours), judge(study, theirs), strict=True):
        is_timed = any(rule.table.metric == "time" for rule in now.claim.rules)
        if now.verdict != then.verdict and not is_timed:
            yield f"{now.claim.text!r} turned from {then.verdict} to {now.verdict}."


def _relative_change(now: float, then: float) -> float:
    return abs(now - then) / (max(abs(now), abs(then)) or 1)


def _reference_file(study: Study) -> Path:
    return study.path.with_suffix(".quick.csv")


def _is_at_hand(run: Run) -> bool:
    entry = catalog.entries().get(str(run.experiment.data[0]).lower())
    return entry is None or all(not file.url or _is_mirrored(file.path) for file in entry.files)


def _is_mirrored(path: str) -> bool:
    mirror = os.environ.get("CSCBENCH_DATA")
    if not mirror:
        return False
    plain = without_compression(Path(mirror).expanduser() / path)
    return any(Path(f"{plain}{suffix}").is_file() for suffix in ("", *COMPRESSION_SUFFIXES))
