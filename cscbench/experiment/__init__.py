"""From options to cells and their outcomes: the plan, splits, tuning and evaluation."""

POLICY = "policy"  # the name under which today's decisions are scored
INCUMBENT = "incumbent"  # and an existing score, once it is turned into decisions
FROM_COLUMNS = (POLICY, INCUMBENT)  # the default baselines, in this order; neither is a new model
BACKTESTS = "rolling backtest over"  # how the label of such a protocol starts
SCORED = "given test set, saved models"  # and how that of `score` does
SAVED = "saved"  # as a learner: `score` was given its model, or its decisions
IMPORTED = "imported"  # as a learner: the predictions were made elsewhere
KEEP, CORRECT, REFIT = "keep it", "correct the shares", "fit again"  # what `score` advises
WITHHELD = "withheld"  # in a scored cell's details: some rows have no outcome, by a decision
