version: 1
description: Methods under real costs

options:
  search: quick

# CatBoost has runs of its own, so that the others need no extra.
tracks:
  measured:
    title: Measured costs
    runs:
      - {algo: &on-svm [constant, auto, ovo, ova, csovo, wap, ft, apft, tree, regression, osr],
         data: aslib, cost: columns, folds: given, search: full}
      - {algo: &on-trees [plain, csovo, ft, tree, regression, dse], learner: forest, tune: false,
         param: {n_estimators: 25}, data: aslib, cost: columns, folds: given, search: full}
      - algo: &cost-forests
          - {name: &forest "cscbench.reproduce.cost_forest:CostForest", label: cost-forest-25,
             param: {n_trees: 25}}
          - {name: *forest, label: cost-forest}
        data: aslib
        cost: columns
        folds: given
        search: full
      - {algo: [plain, csboost], learner: gbdt, tune: false, data: aslib, cost: columns,
         folds: given, search: full}
      # The quick search may pass the grid's ends, and cslogit often wants a weaker penalty.
      - {algo: [plain, cslogit], learner: logistic, data: aslib, cost: columns, folds: given}
    # No bundled set has costs for each row, so wine has the random ones.
    quick:
      - {algo: *on-svm, tune: false, param: {n_trees: 16},
         data: wine, cost: random, folds: 2, repeats: 1}
      - {algo: *on-trees, learner: forest, tune: false, param: {n_estimators: 5},
         data: wine, cost: random, folds: 2, repeats: 1}
      - {algo: *cost-forests, data: wine, cost: random, folds: 2, repeats: 1}
    metric: gap
    parts:
      half A: [asp-potassco, cpmp-2015, csp-minizinc-time-2016, maxsat-pms-2016, maxsat12-pms,
               qbf-2011, qbf-2016, sat11-indu, sat12-hand, sat15-indu]
      half B: [bnsl-2016, csp-2010, gluhack-2018, maxsat-wpms-2016, maxsat15-pms-indu, qbf-2014,
               sat11-hand, sat11-rand, sat12-indu, sat18-exp]
    caveat: auto was developed on all these scenarios, which flatters it.
    notes:
      - >-
        The data are ASlib's scenarios, with their own ten folds. An action is a solver, and its cost
        is its running time (PAR10). Every entry but constant also pays for the features. Half A is
        every second scenario in alphabetical order, and half B is the rest.
      - >-
        Every entry on the SVM has the same full search. A reduction on forests has 25 untuned trees
        for each of its models. cost-forest-25 is one such forest, of extra trees, on all the
        solvers' costs at once. cost-forest has 100 trees.
      - >-
        csboost has 100 untuned rounds here, and its twin stops early. cslogit and its twin have the
        same search. These four ran on a machine that is up to twice as slow. To save time, wap and
        apft are not run on forests. abod needs a cost matrix.
      - >-
        The published selectors have another measure, the trimmed gap. aslib.md sets them beside auto
        and cost-forest.

  owner:
    title: Costs that the data's owner gave
    runs:
      - algo: &owner
          - constant
          - auto
          - {name: plain, learner: gbdt}
          - {name: ovo, learner: gbdt}
          - {name: ova, learner: gbdt}
          - {name: abod, learner: gbdt}
          - {name: csovo, learner: gbdt}
          - {name: ft, learner: gbdt}
          - {name: regression, learner: gbdt}
          - {name: costing, learner: gbdt, param: {n_samples: 10}}
          - csboost
          - {name: plain, learner: logistic}
          - {name: ovo, learner: logistic}
          - {name: abod, learner: logistic}
          - {name: csovo, learner: logistic}
          - cslogit
        cost: [german-credit, heart]
        repeats: 20
      - {algo: *owner, cost: dmc2019, folds: 5, repeats: 3}
      - {algo: *owner, cost: [dmc2007, dmc2010], folds: given, repeats: 3}
      - {algo: *owner, cost: kdd99, folds: given, repeats: 3, train-size: 0.1}
      - algo:
          - constant
          - auto
          - {name: abod, learner: gbdt}
          - {name: regression, learner: gbdt}
          - {name: abod, learner: logistic}
        cost: coil2000
        capacity: {"1": 800}
        folds: given
        repeats: 5
      - {algo: abod, learner: catboost, cost: [german-credit, heart], repeats: 20}
      - {algo: abod, learner: catboost, cost: dmc2019, folds: 5, repeats: 3}
      - {algo: abod, learner: catboost, cost: [dmc2007, dmc2010], folds: given, repeats: 3}
      - {algo: abod, learner: catboost, cost: kdd99, folds: given, repeats: 3, train-size: 0.1}
      - {algo: abod, learner: catboost, cost: coil2000, capacity: {"1": 800}, folds: given,
         repeats: 5}
    # No bundled set has a test part of its own, so a small synthetic file stands for the contests.
    quick:
      - {algo: *owner, tune: false, param: {n_trees: 16},
         cost: german-credit, test-size: 0.7, repeats: 2}
      - {algo: *owner, tune: false, param: {n_trees: 16}, cost: heart,
         data: contest-synthetic.csv, target: class, fold-column: part, repeats: 2}
    sets:
      dmc2019: {unit: gain in EUR, times: -1879}
      dmc2007: {unit: profit, times: -50000, record: "7,890", unconfirmed: it is from memory}
      dmc2010: {unit: revenue in EUR, times: -32427, record: "12,545.5",
                unconfirmed: it is inferred from a talk about the contest}
      kdd99: {record: "0.2331", unconfirmed: it is from memory}
      coil2000:
        unit: owners among 800
        times: -4000
        record: "121"
        unconfirmed: we saw it in a secondary source only
        unranked: >-
          it has a capacity of 800 letters, which the reductions cannot take. There, constant is a
          random draw
    caveat: >-
      auto was developed on credit-g, heart and dmc2019, and on the training files of the other
      contests. It was scored on their test sets once, after it was frozen, but the scores of its
      version 0.2 on them were known.
    notes:
      - >-
        credit-g (German credit) and heart have 20 random 75/25 splits, and dmc2019 has three 5-fold
        cross-validations of its training file. The others have their official test sets, and
        several seeds.
      - >-
        On kdd99 every entry trains on a tenth of the training file, another for each seed, so it is
        not like for like with the record. kdd99.md has the whole file. Many of its test rows are
        copies, which the test takes as independent.
      - &learners >-
        gbdt and catboost stop early, and have no grid. Every entry on logistic has the same search.
        csboost tunes itself. costing is a vote of ten models, as in its paper.
      - >-
        With two classes, ovo and ova pose the same problem as plain, and ft the same as csovo. Their
        scores there are equal, or differ only by their seeds.

  modelled:
    title: Modelled costs
    runs:
      - algo:
          - constant
          - auto
          - {name: plain, learner: gbdt}
          - {name: abod, learner: gbdt}
          - {name: csovo, learner: gbdt}
          - {name: regression, learner: gbdt}
          - {name: costing, learner: gbdt, param: {n_samples: 10}}
          - csboost
          - {name: plain, learner: logistic}
          - {name: abod, learner: logistic}
          - {name: csovo, learner: logistic}
          - cslogit
        cost: &money [churn-tv, bank-marketing, credit-kaggle, credit-pakdd]
        test-size: 0.3
        repeats: 10
      - {algo: abod, learner: catboost, cost: *money, test-size: 0.3, repeats: 10}
    metric: savings
    sets:
      churn-tv: {record: 0.165 ± 0.026}
      bank-marketing: {record: 0.497 ± 0.008}
      credit-kaggle: {record: 0.515 ± 0.008}
      credit-pakdd: {record: 0.315 ± 0.009}
    caveat: >-
      auto and abod see each test row's own costs, and the others do not. The costs are modelled, and
      not measured. auto was developed on all four sets.
    notes:
      - Each set has ten random 70/30 splits. Savings are 1 less the cost over that of constant.
      - >-
        A record is the best of the 29 methods in Correa Bahnsen's thesis (2015), chosen in
        hindsight, with its standard deviation over other splits. bahnsen2015.md has the details.
      - *learners

quick-tolerance: 5%

differences:
  - >-
    An entry is written as its method and its learner. plain, ovo and ova are blind to the costs.
    cslogit and csboost follow Höppner and others (2022).
  - Every data set that auto has been run on counts as one of its development sets.
  - The CPU times come from a machine that ran two jobs at once, so they are rough.
  - To put your own method in the rankings, run "cscbench reproduce leaderboard --algo NAME".
