version: 1
description: The KDD Cup 1999, with its cost matrix and its official test set
paper: C. Elkan. Results of the KDD'99 classifier learning. SIGKDD Explorations 1(2), 2000.

options:
  data: kdd99
  cost: kdd99
  folds: given
  tune: false

runs:
  - algo: [constant, auto]
  - algo: abod
    learner: gbdt
    param: {encoding: one-hot, max_iter: 100, learning_rate: 0.1, max_leaf_nodes: 31,
            min_samples_leaf: 5, l2_regularization: 0.0, max_features: 1.0}
  - {algo: [plain, abod], learner: forest, param: {n_estimators: 25}}
  - {algo: [ovo, csovo, ft, tree, regression], learner: cart}
  - {algo: [ovo, csovo, ft, osr], learner: nystroem}

# Reading the contest's files takes most of the first run's time.
quick:
  - {algo: [constant, auto], param: {time_budget: 1}}
  - {algo: [constant, auto], param: {n_trees: 16}, data: wine, cost: random, folds: 2, repeats: 1}
  - {algo: [plain, abod], learner: forest, param: {n_estimators: 25},
     data: wine, cost: random, folds: 2, repeats: 1}
  - {algo: [ovo, csovo, ft, tree, regression, osr], learner: nystroem, param: {n_landmarks: 32},
     data: wine, cost: random, folds: 2, repeats: 1}
quick-tolerance: 5%

tables:
  cost:
    title: Test cost, beside the winner's, which is unconfirmed
    columns: [auto, abod/gbdt, abod/forest, plain, csovo/cart, ft/cart, tree/cart,
              regression/cart, ovo/cart, csovo/nystroem, ft/nystroem, osr, ovo/nystroem, constant]
    tolerance: 0
    published:
      auto: {kdd99: 0.2331}

differences:
  - >-
    The winner's 0.2331 (B. Pfahringer) is from memory: we could not check it against the published
    results.
  - >-
    Every method trains on the 10% file, once and without tuning. The test set has other class shares
    and new kinds of attack. No method is told its labels or its shares.
  - The recipe of auto was developed with the training file alone, and then run once on the test set.

findings:
  - >-
    auto costs 0.2358. Single decision trees do better: the filter tree and the
    divide-and-conquer tree cost 0.2310, and CSOVO costs 0.2328. That is below the winner's figure.
  - >-
    We ran 13 methods once each on one test set, so the best of them is flattered by the choice.
