"""From options to stored scores: plan, cells, executor, store."""

from cscbench.options import DEFAULT_STORE as DEFAULT_STORE

POLICY = "policy"  # the name under which today's decisions are scored
BACKTESTS = "rolling backtest over"  # how the label of such a protocol starts
IMPORTED = "imported"  # as a learner: the predictions were made elsewhere
