"""A track's plot of the mean gap against the training time."""

from cscbench.experiment.plugins.methods import PluginEntry
from cscbench.methods.entry import MethodEntry
from cscbench.report import results
from cscbench.reproduce.boards import CONSTANT, Board


def time_figure(board: Board) -> bytes:
    """As SVG. The bars are the 95% intervals of the ranking."""
    from cscbench.report.plots.canvas import compose  # Matplotlib is slow to import
    from cscbench.report.plots.scatter import wide_time_panel

    assert board.standings
    table = board.standings.table.drop(CONSTANT, errors="ignore")  # it would crush the others
    points = table.assign(
        method=table.index,
        role=[_role(board.entries[name].entry) for name in table.index],
        x=table["seconds"],
        mean=table["gap"],
        se=(table["high"] - table["low"]) / 2,
    ).assign(x_se=0.0, n=1, metric="pooled-gap", higher_is_better=False)
    title = f"{board.track.title}: 95% intervals, and constant has 1"
    return compose([[wide_time_panel(title, points.reset_index(drop=True))]]).as_bytes("svg")


def _role(entry: MethodEntry) -> str:
    if isinstance(entry, PluginEntry):
        return results.PLUGIN
    return results.COST_BLIND if entry.cost_blind else results.COST_SENSITIVE
