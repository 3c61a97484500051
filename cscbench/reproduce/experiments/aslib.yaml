version: 1
description: Which solver to run, under measured running times
paper: >-
  A. Tornede, L. Gehring, T. Tornede, M. Wever and E. Hüllermeier. Algorithm selection on a meta
  level. Machine Learning 112(4), 2023.

options:
  data: aslib
  cost: columns
  folds: given
  search: full

runs:
  - algo: &all [constant, auto,
                {name: "cscbench.reproduce.cost_forest:CostForest", label: cost-forest}]

# No bundled set has costs for each row, so wine has the random ones.
quick:
  - {algo: [constant, auto], data: cpmp-2015, tune: false, param: {n_trees: 16}}
  - {algo: *all, tune: false, param: {n_trees: 16}, data: wine, cost: random, folds: 2, repeats: 1}
quick-tolerance: 5%

tables:
  trimmed:
    title: Trimmed gap, beside the best of seven published selectors on each scenario
    metric: gap
    average: trimmed
    summary: true
    columns: [auto, cost-forest, constant]
    tolerance: 0
    published:
      auto: {asp-potassco: 0.1714, bnsl-2016: 0.1753, cpmp-2015: 0.6888, csp-2010: 0.1253,
             csp-minizinc-time-2016: 0.2712, gluhack-2018: 0.4123, maxsat-pms-2016: 0.3633,
             maxsat-wpms-2016: 0.1602, maxsat12-pms: 0.2199, maxsat15-pms-indu: 0.2379,
             qbf-2011: 0.1462, qbf-2014: 0.2573, qbf-2016: 0.4868, sat11-hand: 0.3384,
             sat11-indu: 0.6312, sat11-rand: 0.0604, sat12-hand: 0.2728, sat12-indu: 0.5905,
             sat15-indu: 0.7376, sat18-exp: 0.5872}

differences:
  - >-
    The protocol is that of the authors' code: ASlib's ten folds, PAR10, and the time for the features
    paid by every method but constant. A gap of 0 is the oracle's cost, and 1 is that of the single best solver.
  - >-
    The published figures are from the results in the authors' repository. Each is the best of seven
    selectors on that scenario, chosen in hindsight. The best single one, Run2Survive, has a mean of
    0.409. The paper's own ensembles are not in those results, and may be better. On sat12-indu the
    published figures are 0.03 to 0.11 worse than a rescoring of the authors' own predictions.
  - >-
    auto was developed on all these scenarios, with these same folds, which flatters it. cost-forest
    is 100 extra trees on all the solvers' costs and their logarithms at once.
  - >-
    A scenario's gap rests on its few time-outs, so being ahead on one scenario is partly luck, and
    the marks are no test. leaderboard.md ranks our methods on these scenarios, with tests.
