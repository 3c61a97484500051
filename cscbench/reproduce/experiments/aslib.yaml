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
  - algo: [constant, auto, ovo, ova, csovo, wap, ft, apft, tree, regression, osr]
  - algo: &forest [{name: "cscbench.reproduce.cost_forest:CostForest", label: cost-forest}]
  - algo: &on-trees [plain, csovo, ft, tree, regression, dse]
    learner: forest
    tune: false
    param: {n_estimators: 25}

# No bundled set has costs for each row, so wine has the random ones.
quick:
  - {algo: [constant, auto, csovo, ovo], data: cpmp-2015, tune: false, param: {n_trees: 16}}
  - {algo: [constant, auto, ovo, ova, csovo, wap, ft, apft, tree, regression, osr], tune: false,
     param: {n_trees: 16}, data: wine, cost: random, folds: 2, repeats: 1}
  - {algo: *forest, data: wine, cost: random, folds: 2, repeats: 1}
  - {algo: *on-trees, learner: forest, tune: false, param: {n_estimators: 5},
     data: wine, cost: random, folds: 2, repeats: 1}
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
  ranking:
    title: Pooled gap of every method
    metric: gap
    average: pooled
    summary: true
    columns: [auto, cost-forest, regression/forest, csovo/forest, ft/forest, tree/forest, dse, plain,
              regression/svm, osr, csovo/svm, wap, apft, ft/svm, tree/svm, ovo, ova, constant]
  development:
    title: Pooled gap on the scenarios on which auto was developed
    metric: gap
    average: pooled
    summary: true
    data: &development [asp-potassco, cpmp-2015, csp-minizinc-time-2016, maxsat-pms-2016,
                        maxsat12-pms, qbf-2011, qbf-2016, sat11-indu, sat12-hand, sat15-indu]
    columns: [auto, cost-forest, constant]
  held-out:
    title: Pooled gap on the held-out scenarios
    metric: gap
    average: pooled
    summary: true
    data: &held-out [bnsl-2016, csp-2010, gluhack-2018, maxsat-wpms-2016, maxsat15-pms-indu,
                     qbf-2014, sat11-hand, sat11-rand, sat12-indu, sat18-exp]
    columns: [auto, cost-forest, constant]
  pairs:
    title: Costs against no costs, with the same learner
    columns: [csovo/svm vs ovo, osr vs ova, csovo/forest vs plain, regression/forest vs plain,
              auto vs constant]

claims:
  - claim: Each reduction is ahead of its cost-blind twin on three quarters of the scenarios.
    kind: own check
    rules:
      - {table: pairs, columns: csovo/svm vs ovo, outcome: ahead, at-least: 75%}
      - {table: pairs, columns: osr vs ova, outcome: ahead, at-least: 75%}
      - {table: pairs, columns: csovo/forest vs plain, outcome: ahead, at-least: 75%}
      - {table: pairs, columns: regression/forest vs plain, outcome: ahead, at-least: 75%}

differences:
  - >-
    The protocol is that of the authors' code: ASlib's
    ten folds, PAR10, and the time for the features paid by every method but constant. A gap of 0 is
    the oracle's cost, and 1 is that of the single best solver.
  - >-
    The published figures are from the results in the authors' repository. Each is the best of seven
    selectors on that scenario, chosen in hindsight. The best single one, Run2Survive, has a mean of
    0.409. The paper's own ensembles are not in those results, and may be better. On sat12-indu the
    published figures are 0.03 to 0.11 worse than a rescoring of the authors' own predictions.
  - >-
    The recipe of auto was developed on every other scenario, with these same folds, so those scores
    flatter it. It was then frozen, and run once on the other ten.
  - >-
    The SVM is tuned by five inner folds. The forests have 25 trees and no tuning, to save time, and
    wap and apft run only on the SVM. cost-forest is 100 extra trees on all the solvers' costs and
    their logarithms at once. abod and metacost need a cost matrix, so they cannot run here.
  - >-
    The cost-blind methods (plain, ovo and ova) learn which solver is the fastest. An instance on which
    every solver times out teaches them nothing.

findings:
  - >-
    CSOVO is the best of the tutorial's reductions, on forests and on the SVM alike, and the filter
    tree is close behind in a third of the time or less. On either learner, Wilcoxon's test with Holm's
    adjustment tells CSOVO from no other reduction but DSE.
  - >-
    The costs take about a fifth off the gap: CSOVO has 0.335 against 0.422 on forests, and 0.342
    against 0.420 on the SVM. Over the 20 scenarios both gains are significant, by Wilcoxon's test. One
    scenario's ten folds seldom show them. DSE has a larger mean gap than its cost-blind twin.
  - >-
    The plain forest is ahead of every reduction.
  - >-
    The lead of auto over the plain forest is 0.042 on the scenarios that it was developed on, and only
    0.017 on the held-out ones, where each wins five. So most of that lead may be chance, or fitted to
    the development scenarios.
  - >-
    A scenario's gap rests on its few time-outs, so being ahead of the best of seven selectors on one
    scenario is partly luck.
