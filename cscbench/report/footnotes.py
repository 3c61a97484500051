"""What a reader needs to know under a comparison table."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from cscbench.analysis.comparison import BEST, is_ours, over_data_sets, win_tie_loss
from cscbench.analysis.naming import key_of, method_names, with_variant
from cscbench.analysis.paired import DEFAULT_TEST, fewest_for_wilcoxon
from cscbench.analysis.series import data_names, is_earlier
from cscbench.analysis.verdict import BETTER, LEVEL, WORSE
from cscbench.experiment import FROM_COLUMNS, INCUMBENT, POLICY
from cscbench.methods.registry import IGNORE_FEATURES
from cscbench.report.numbers import amount, part_of, series

OTHER_LEARNER = "†"
ABOUT_TAGS = (
    "A tag after # marks results from an earlier version of that data, method, cost or "
    "protocol. They are never pooled. Earlier data and methods enter no tally, rank or finding."
)
_TEST_NAMES = {
    "paired-t": "paired t-test",
    "corrected-t": "corrected resampled t-test",
    "wilcoxon": "Wilcoxon signed-rank test",
}
_OVER = {
    "rows": "paired t-test over the test rows",
    "groups": "paired t-test over the test groups",
    "blocks": "paired t-test over blocks of test rows",
    "periods": "t-test for correlated periods",
}


def footnotes(table: pd.DataFrame) -> list[str]:
    return [
        *_tallies(table),
        *_over_data_sets(table),
        *_without_a_new_model(table),
        *legend(table),
        *about_baselines(table),
        *_untested(table),
        *_gaps(table),
        *_about_the_inputs(table),
    ]


def name_of_test(test: str, paired_over: Iterable[str | None]) -> str:
    """The default test takes the form that suits the splits."""
    forms = [_OVER.get(over, _TEST_NAMES[test]) for over in paired_over if isinstance(over, str)]
    return " or the ".join(dict.fromkeys(forms)) or _TEST_NAMES[test]


def has_tags(table: pd.DataFrame) -> bool:
    names = table[["dataset", "cost", "variant", "protocol"]].stack().astype(str)
    return bool(names.str.contains(r"#\w+$").any())


def _pair(table: pd.DataFrame, method: str, baseline: str) -> str:
    return f"{baseline} vs {method}" if is_ours(table) else f"{method} vs {baseline}"


def _tallies(table: pd.DataFrame) -> Iterator[str]:
    names = method_names(table)
    for marker, subject in (("marker", ""), ("error_marker", " on error")):
        for row in win_tie_loss(table, marker).itertuples():
            pair = _pair(table, names[key_of(row)], row.baseline)
            yield f"{pair}{subject}: win/tie/loss {row.wins}/{row.ties}/{row.losses}"


def _over_data_sets(table: pd.DataFrame) -> Iterator[str]:
    names, overall = method_names(table), over_data_sets(table)
    for row in overall.dropna(subset="marker").itertuples():
        pair = _pair(table, names[key_of(row)], row.against)
        result = f"{row.marker} (Wilcoxon, p = {row.p:.2g})"
        yield f"{pair} over all {row.n_datasets} data sets: {result}"
    if overall["marker"].isna().all() and (overall["n_datasets"] > 1).any():
        fewest = fewest_for_wilcoxon(table["alpha"].iloc[0])
        yield f"A test over all the data sets needs {fewest} of them."


def _without_a_new_model(table: pd.DataFrame) -> Iterator[str]:
    """How much of the best method's saving an existing score makes too, on the same splits."""
    if table["metric"].iloc[0] != "cost" or INCUMBENT not in set(table["algo"]):
        return
    names = method_names(table)
    for dataset, block in table[~is_earlier(table)].groupby("dataset", sort=False):
        block = block[(block["n"] > 0) & (block["n"] == block["n"].max())].sort_values("mean")
        algos, rows = block["algo"], []
        is_usual = algos == POLICY if POLICY in set(algos) else algos.isin(IGNORE_FEATURES)
        for chosen in (
            ~algos.isin([*FROM_COLUMNS, *IGNORE_FEATURES]),
            algos == INCUMBENT,
            is_usual,
        ):
            rows += block[chosen].head(1).itertuples()
        if len(rows) < 3:
            continue
        best, incumbent, usual = rows
        whole, part = usual.mean - best.mean, usual.mean - incumbent.mean
        if whole > 0 and part > 0:
            yield (
                f"Of what {names[key_of(best)]} saves over {usual.algo}, {part_of(part, whole)} "
                f"needs no new model: {INCUMBENT} saves {amount(part)}, against {amount(whole)} "
                f"({dataset})."
            )


def legend(table: pd.DataFrame) -> Iterator[str]:
    """What the markers mean."""
    if (tested := table.dropna(subset="marker")).empty:
        return
    first = tested.iloc[0]
    side = f"{first['against']} against each method" if is_ours(table) else "Against the baseline"
    test = name_of_test(first["test"], tested["paired_over"])
    yield f"{side}, by the {test} at {first['alpha']:g}:"
    yield (
        f"{BETTER} significantly better, {LEVEL} no significant difference, "
        f"{WORSE} significantly worse."
    )
    if first["test"] != DEFAULT_TEST and (total := (tested["marker"] != LEVEL).sum()):
        yield (
            f"{tested['survives'].sum()} of {total} significant marks survive the corrected test "
            "with Holm's adjustment."
        )


def about_baselines(table: pd.DataFrame) -> Iterator[str]:
    if (table["against"] == BEST).any():
        yield (
            "The baseline is the best of the methods with the most splits. It was chosen on these "
            "same scores, which flatters it."
        )
    if table["learners_differ"].any():
        others = table.loc[table["learners_differ"]].itertuples()
        names = (
            with_variant(f"{r.baseline}/{r.baseline_learner}", r.baseline_variant) for r in others
        )
        yield (
            f"{OTHER_LEARNER} The baseline's learner, or its parameters, differ, which may explain "
            f"the difference: {', '.join(dict.fromkeys(names))}."
        )


def _untested(table: pd.DataFrame) -> Iterator[str]:
    rows = table[table["untested"] != ""].drop_duplicates(["dataset", "untested"])
    # A scarce class has its own note, which also stands where there is no baseline.
    rows = rows[rows["untested"].str.lower() != rows["warning"].str.lower()]
    yield from _with_datasets((f"No mark: {row.untested}", row) for row in rows.itertuples())


def _gaps(table: pd.DataFrame) -> Iterator[str]:
    """Failures, skips, warnings and partial pairings, each once with its data sets."""
    notes, names = [], method_names(table)
    sizes = {(row.dataset, *key_of(row)): row.n for row in table.itertuples()}
    warned = table[(table["n_failed"] == 0) & (table["n_skipped"] == 0)]
    alike: dict[tuple[str, str], list[str]] = {}
    for row in warned.itertuples():
        alike.setdefault((row.dataset, row.message), []).append(names[key_of(row)])
    for row in table.itertuples():
        name, total = names[key_of(row)], row.n + row.n_failed + row.n_skipped
        message = row.message.replace("\n", " ").rstrip(".")
        if row.n_failed:
            notes.append((f"{name} failed on {row.n_failed} of {total} splits: {message}", row))
        elif row.n_skipped:
            part = f" on {row.n_skipped} of {total} splits" if row.n else ""
            notes.append((f"{name} was skipped{part}: {message}", row))
        elif message:
            methods = alike[row.dataset, row.message]
            notes.append((f"{series(methods, len(methods))}: {message}", row))
        if pd.notna(row.baseline):
            theirs = sizes.get(
                (row.dataset, row.baseline, row.baseline_learner, row.baseline_variant)
            )
            if row.n_paired < max(row.n, theirs or 0):
                shared = f"{name} is tested on the {row.n_paired} splits that {row.baseline} shares"
                notes.append((shared, row))
    yield from _with_datasets(notes)


def about_synthetic_data(table: pd.DataFrame) -> Iterator[str]:
    for name in table.loc[table["synthetic"].eq(True), "dataset"].unique():
        yield f"{name} is synthetic data."


def _about_the_inputs(table: pd.DataFrame) -> Iterator[str]:
    rows = list(table.drop_duplicates("dataset").itertuples())
    yield from _with_datasets((row.warning, row) for row in rows if row.warning)
    yield from _with_datasets((f"Cost: {row.cost_note}", row) for row in rows if row.cost_note)
    yield from about_synthetic_data(table)
    if has_tags(table):
        yield ABOUT_TAGS
    plain = data_names(table.drop_duplicates("dataset"))
    for row, name in zip(rows, plain, strict=True):
        if plain.count(name) > 1:
            yield f"{row.dataset} was read from {row.source}"


def _with_datasets(notes: Iterable[tuple[str, Any]]) -> Iterator[str]:
    datasets: dict[str, list[str]] = {}
    for note, row in notes:
        datasets.setdefault(note, []).append(row.dataset)
    for note, names in datasets.items():
        yield f"{note} ({', '.join(dict.fromkeys(names))})."
