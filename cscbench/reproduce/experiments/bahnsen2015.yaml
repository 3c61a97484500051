version: 1
description: Savings on credit, churn and marketing data, with costs for each customer
paper: >-
  A. Correa Bahnsen. Example-Dependent Cost-Sensitive Classification. PhD thesis, University of
  Luxembourg, 2015, chapter 9.

options:
  cost: [churn-tv, bank-marketing, credit-kaggle, credit-pakdd]  # each names its own data
  test-size: 0.3
  repeats: 10
  search: full

runs:
  - {algo: [constant, auto]}
  - algo: &boosted [plain, abod, csovo, regression]
    learner: gbdt
    tune: false
    param: {encoding: one-hot, max_iter: 100, learning_rate: 0.1, max_leaf_nodes: 31,
            min_samples_leaf: 5, l2_regularization: 0.0, max_features: 1.0}
  - {algo: &kernel [ovo, csovo, osr, regression], learner: nystroem, validation-size: 0.15}
  - algo: [&abod {name: abod, param: {standardise: false, solver: lbfgs}}, costing, dse]
    validation-size: 0.15

quick:
  - {algo: [constant, auto, *abod], param: {n_trees: 16},
     cost: churn-tv, test-size: 0.9, repeats: 2, tune: false}
  - {algo: [constant, auto, *abod, costing, dse], param: {n_trees: 16, n_samples: 10},
     cost: german-credit, test-size: 0.7, repeats: 2, tune: false}
  - {algo: *boosted, learner: gbdt,
     param: {encoding: one-hot, max_iter: 10, learning_rate: 0.1, max_leaf_nodes: 31,
             min_samples_leaf: 5, l2_regularization: 0.0, max_features: 1.0},
     cost: german-credit, test-size: 0.7, repeats: 2, tune: false}
  - {algo: *kernel, learner: nystroem, param: {n_landmarks: 64},
     cost: german-credit, test-size: 0.7, repeats: 2, tune: false}
quick-tolerance: 5%

tables:
  published:
    title: Savings, beside the best of the thesis's 29 methods on each set
    metric: savings
    columns: [auto, abod/gbdt, constant]
    tolerance: 1 sd
    published:
      auto: {churn-tv: 0.1652 ± 0.0264, bank-marketing: 0.4973 ± 0.0084,
             credit-kaggle: 0.5154 ± 0.0077, credit-pakdd: 0.3148 ± 0.0094}
  ranking:
    title: Savings of every method
    metric: savings
    summary: true
    columns: [auto, abod/gbdt, abod/logistic, csovo/gbdt, regression/gbdt, plain, costing, dse,
              csovo/nystroem, osr, regression/nystroem, ovo, constant]
  pairs:
    title: Corrected tests
    metric: savings
    columns: [auto vs abod/gbdt, abod/gbdt vs csovo/gbdt, csovo/gbdt vs plain, csovo/nystroem vs ovo,
              auto vs constant]

claims:
  - claim: Learning with the costs saves significantly more than learning without them.
    kind: own check
    rules:
      - {table: pairs, columns: [csovo/gbdt vs plain, csovo/nystroem vs ovo], outcome: better,
         at-least: 100%}

differences:
  - >-
    A published figure is the best of 29 methods on that set, chosen in hindsight, with its standard
    deviation over 50 splits.
  - >-
    The thesis keeps 25% or 30% of the rows for testing, and uses a further part for validation. We
    test on 30%, and any tuning is within the other 70%. Our constant is chosen on the training rows.
  - >-
    The costs of churn-tv come with the data, whose file has 31 rows fewer than the thesis's. The
    others are modelled from assumed rates, and not measured.
  - >-
    The recipe of auto was developed on churn-tv and bank-marketing, with other splits. It was then
    frozen, and run once on credit-kaggle and credit-pakdd.
  - >-
    auto and abod decide from each test row's own four costs. The reductions learn the costs from the
    features. With two classes, wap, ft, apft and tree all pose the same problem as csovo. nystroem
    stands in for the SVM, which is too slow at these sizes. Boosting has 100 rounds of 31 leaves on
    one-hot columns, and is not tuned. Logistic regression does not standardise.

findings:
  - >-
    auto has the highest mean on all four sets. It is above the best published figure on the two sets
    that it was not developed on, and below it on churn-tv and, by a hair, on bank-marketing.
  - >-
    Boosting with the Bayes decision is within 0.02 of auto on three sets, in about an eighth of the
    time. The gain of auto is largest on churn-tv, where it is not significant.
  - >-
    The best reduction here is costing, a vote of 50 trees. CSOVO on boosting does badly on
    bank-marketing. It must learn each customer's costs from the features, and abod is told them.
