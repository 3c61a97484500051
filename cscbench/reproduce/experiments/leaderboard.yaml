version: 1
description: Methods under real costs

options:
  search: quick

runs:
  # Measured costs
  - {algo: [constant, auto, ovo, ova, csovo, wap, ft, apft, tree, regression, osr],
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

  # Costs that the data's owner gave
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
      - {name: costing, learner: gbdt}
      - csboost
      - {name: plain, learner: logistic}
      - {name: ovo, learner: logistic}
      - {name: abod, learner: logistic}
      - {name: csovo, learner: logistic}
      - cslogit
    cost: [german-credit, heart]
    repeats: 20
  - {algo: *owner, cost: dmc2019, folds: 5, repeats: 3}
  - {algo: *owner, cost: [dmc2007, dmc2010], folds: given, repeats: 5}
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

  # Modelled costs
  - algo: &modelled
      - constant
      - auto
      - {name: plain, learner: gbdt}
      - {name: abod, learner: gbdt}
      - {name: csovo, learner: gbdt}
      - {name: regression, learner: gbdt}
      - {name: costing, learner: gbdt}
      - csboost
      - {name: plain, learner: logistic}
      - {name: abod, learner: logistic}
      - {name: csovo, learner: logistic}
      - cslogit
    cost: &money [churn-tv, bank-marketing, credit-kaggle, credit-pakdd]
    test-size: 0.3
    repeats: 10

  # CatBoost has runs of its own, so that the others need no extra.
  - {algo: abod, learner: catboost, cost: [german-credit, heart], repeats: 20}
  - {algo: abod, learner: catboost, cost: dmc2019, folds: 5, repeats: 3}
  - {algo: abod, learner: catboost, cost: [dmc2007, dmc2010], folds: given, repeats: 5}
  - {algo: abod, learner: catboost, cost: kdd99, folds: given, repeats: 3, train-size: 0.1}
  - {algo: abod, learner: catboost, cost: coil2000, capacity: {"1": 800}, folds: given, repeats: 5}
  - {algo: abod, learner: catboost, cost: *money, test-size: 0.3, repeats: 10}

tables:
  cost: {title: Test cost, columns: [constant]}
