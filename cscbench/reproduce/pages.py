"""A study's report, for a terminal or as a Markdown page, and the index of all verdicts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from cscbench.report.document import Section, as_markdown, as_text
from cscbench.report.text import for_markdown
from cscbench.reproduce import track_tables
from cscbench.reproduce.boards import Board
from cscbench.reproduce.entries import Entries
from cscbench.reproduce.scores import Scores
from cscbench.reproduce.study import OWN_CHECK, PAPER, SECOND_SET_UP, Study, distinct
from cscbench.reproduce.tables import sections
from cscbench.reproduce.verdicts import (
    INCONCLUSIVE,
    NOT_REPRODUCED,
    REPRODUCED,
    Count,
    Judgement,
    judge,
)

QUICK_CAUTION = (
    "This is the quick form, on small data and few splits. Its verdicts guard against changes in "
    "the code, and say nothing about the paper or the methods."
)
TRACK = "track"  # in a summary, the kind of a track's outcome
_COLUMNS_IN_A_TERMINAL = 4
_KINDS = {  # a title, and what the index says in place of a tally
    PAPER: ("The papers' claims", ""),
    SECOND_SET_UP: (
        "Second set-ups",
        "These were chosen after a first set-up had missed, so they count as no reproduction.",
    ),
    OWN_CHECK: ("Our own checks", "No paper makes these claims, so they count as no reproduction."),
}


def summary(study: Study, entries: Entries) -> list[dict[str, str]]:
    found = [(board.track.title, track_tables.outcome(board), TRACK) for board in entries.boards]
    found += [(j.claim.text, j.verdict, j.claim.kind) for j in judge(study, entries)]
    return [
        {"experiment": study.name, "claim": claim, "verdict": verdict, "kind": kind}
        for claim, verdict, kind in found
    ]


def figure_name(board: Board) -> str:
    return f"{board.study.name}-{board.track.name}.svg"


def as_rankings(boards: Sequence[Board]) -> str:
    """For a terminal. The data sets that a ranking leaves out are shown below it."""
    parts = []
    for board in boards:
        notes = filter(None, [track_tables.verdict(board), board.track.caveat])
        parts += [Section(board.track.title, [], [], list(notes)), track_tables.ranking(board)]
        parts += track_tables.by_data_set(board, [n for n in board.left_out if n in board.contests])
    if boards:
        parts.append(Section("How to read a ranking", [], [], _bullets(track_tables.HOW_TO_READ)))
    return "\n\n".join(filter(None, map(as_text, parts)))


def as_report(study: Study, entries: Entries) -> str:
    head = Section(f"{study.name}: {study.description}", [], [], _introduction(study))
    parts = [
        *(s for t in study.tables for s in sections(t, entries.of(t), _COLUMNS_IN_A_TERMINAL)),
        *(Section(title, [], [], _bullets(notes)) for title, notes in _prose(study)),
        *(Section("", [], [], [_said(j), *map(_bullet, j.counts)]) for j in judge(study, entries)),
    ]
    texts = [as_text(head), as_rankings(entries.boards), *map(as_text, parts)]
    return "\n\n".join(filter(None, texts)) + "\n"


def as_check(study: Study, scores: Scores, skipped: list[str], complaints: list[str]) -> str:
    """The outcome of a quick run, in a few lines."""
    n_cells = sum(map(len, scores.series.values()))
    lines = [f"- {complaint}" for complaint in complaints]
    if skipped:
        lines.append(f"- Skipped {', '.join(skipped)}: not bundled, and not in CSCBENCH_DATA.")
    lines += distinct(f"- Skipped {run.unavailable}" for run in study.quick_runs if run.unavailable)
    outcome = "FAILED" if complaints else "ok"
    title = f"{study.name}: {outcome}, {n_cells} scores on {', '.join(study.datasets) or 'no data'}"
    return as_text(Section("", [], [], [title, *lines])) + "\n"


def as_page(study: Study, entries: Entries) -> str:
    parts = [
        f"# {for_markdown(f'{study.name}: {study.description}')}",
        *map(for_markdown, _introduction(study)),
        *map(_headline, entries.boards),
        f"The scores of each split are in {_link(study.name + '.csv', study.name + '.csv')}.",
        *_verdicts(judge(study, entries)),
        *_tracks(entries.boards),
        *(["## Tables"] if study.tables else []),
        *(as_markdown(s) for t in study.tables for s in sections(t, entries.of(t), len(t.columns))),
    ]
    for title, notes in _prose(study):
        parts += [f"## {title}", as_markdown(Section("", [], [], list(notes)))]
    for board in entries.boards:
        details = [
            *track_tables.by_data_set(board, list(board.contests)),
            *track_tables.twins(board),
            *track_tables.probabilities(board),
        ]
        if details:
            parts += [
                f"## {for_markdown(board.track.title)}, in detail",
                *map(as_markdown, details),
            ]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_index(verdicts: Sequence[dict[str, str]], names: list[str], is_quick: bool) -> str:
    """``names`` are all the experiments that have a page, with claims or without."""
    parts = ["# Results", *([QUICK_CAUTION] if is_quick else [])]
    tracks = "Leaderboard", "A winner must be significantly better than every other entry."
    for kind, (title, about) in {TRACK: tracks, **_KINDS}.items():
        if own := [entry for entry in verdicts if entry["kind"] == kind]:
            subject = TRACK if kind == TRACK else "claim"
            lines = [f"| experiment | {subject} | verdict |", "|---|---|---|"]
            for entry in own:
                name = entry["experiment"]
                claim, verdict = (for_markdown(entry[key]) for key in ("claim", "verdict"))
                lines.append(f"| {_link(name, name + '.md')} | {claim} | {verdict} |")
            parts += [f"## {title}", about or tally(own), "\n".join(lines)]
    judged = {entry["experiment"] for entry in verdicts}
    if others := [f"- {_link(name, name + '.md')}" for name in names if name not in judged]:
        parts += ["## Scores without a claim", "\n".join(others)]
    return "\n\n".join(parts) + "\n"


def tally(verdicts: Sequence[dict[str, str]]) -> str:
    counts = Counter(entry["verdict"] for entry in verdicts if entry["kind"] == PAPER)
    parts = (
        f"{counts[verdict]} {verdict}" for verdict in (REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE)
    )
    return f"Claims, each by its first set-up: {', '.join(parts)}."


def _headline(board: Board) -> str:
    said = " ".join(filter(None, [track_tables.verdict(board), board.track.caveat]))
    return f"**{for_markdown(board.track.title)}.** {for_markdown(said)}"


def _tracks(boards: Sequence[Board]) -> Iterator[str]:
    for board in boards:
        ranking = track_tables.ranking(board)
        yield f"## {for_markdown(board.track.title)}"
        yield as_markdown(replace(ranking, notes=[*ranking.notes, *board.track.notes]))
        if board.standings:
            yield "!" + _link("The mean gap against the training time", figure_name(board))
    if boards:
        yield "## How to read a ranking"
        yield as_markdown(Section("", [], [], list(track_tables.HOW_TO_READ)))


def _bullets(notes: Sequence[str]) -> list[str]:
    return [f"- {note}" for note in notes]


def _verdicts(judgements: list[Judgement]) -> Iterator[str]:
    for kind, (title, _) in _KINDS.items():
        rows = [
            [*([judged.claim.text, judged.verdict] if first == 0 else ["", ""]), *_explained(count)]
            for judged in judgements
            if judged.claim.kind == kind
            for first, count in enumerate(judged.counts)
        ]
        if rows:
            yield f"## {title}"
            yield as_markdown(Section("", ["claim", "verdict", "rule", "found"], rows))


def _said(judged: Judgement) -> str:
    kind = "" if judged.claim.kind == PAPER else f" ({judged.claim.kind})"
    return f"{judged.verdict.upper()}{kind}: {judged.claim.text}"


def _introduction(study: Study) -> list[str]:
    protocols = distinct(run.experiment.protocol.label for run in study.runs)
    protocol = protocols[0] if len(protocols) == 1 else "by data set, as the experiment file says"
    searches = {run.experiment.search for run in study.runs if run.experiment.tune}
    search = " Tuning tries the whole grid (--search full)." if searches == {"full"} else ""
    is_plain = len(protocols) == 1 or not study.tracks  # a track's notes give its protocols
    lines = [study.paper, f"Protocol: {protocol}.{search}" if is_plain else ""]
    return [line for line in [*lines, QUICK_CAUTION if study.is_quick else ""] if line]


def _prose(study: Study) -> Iterator[tuple[str, Sequence[str]]]:
    if study.differences:
        title = "How our set-up differs from the paper's" if study.paper else "The set-up"
        yield title, study.differences
    if study.findings and not study.is_quick:
        yield "Findings", study.findings


def _explained(count: Count) -> tuple[str, str]:
    rule = count.rule
    columns = ", ".join(column.label for column in rule.columns)
    wanted = f"{columns} ({rule.table.metric}): {rule.wording}"
    if count.total == 0:
        return wanted, "none of its data sets is run"
    wanted += "" if count.figure else f" in at least {count.needed}"
    found = count.figure or f"{count.held} of {count.total}"
    if count.open and not count.figure:
        found += f", with {count.open} not decided"
    if count.splits:
        found += f"; n = {' to '.join(distinct(map(str, (count.splits[0], count.splits[-1]))))}"
    return wanted, found


def _bullet(count: Count) -> str:
    return "- {}; found {}.".format(*_explained(count))


def _link(text: str, file: str) -> str:
    return f"[{for_markdown(text)}]({quote(file)})"
