version: 1
description: Savings on credit, churn and marketing data, with costs for each customer
paper: >-
  A. Correa Bahnsen. Example-Dependent Cost-Sensitive Classification. PhD thesis, University of
  Luxembourg, 2015, chapter 9.

options:
  algo: [constant, auto]
  cost: [churn-tv, bank-marketing, credit-kaggle, credit-pakdd]  # each names its own data
  test-size: 0.3
  repeats: 10
  search: full

quick:
  - {param: {n_trees: 16}, cost: churn-tv, test-size: 0.9, repeats: 2, tune: false}
  - {param: {n_trees: 16}, cost: german-credit, test-size: 0.7, repeats: 2, tune: false}
quick-tolerance: 5%

tables:
  published:
    title: Savings, beside the best of the thesis's 29 methods on each set
    metric: savings
    columns: [auto, constant]
    tolerance: 1 sd
    published:
      auto: {churn-tv: 0.1652 ± 0.0264, bank-marketing: 0.4973 ± 0.0084,
             credit-kaggle: 0.5154 ± 0.0077, credit-pakdd: 0.3148 ± 0.0094}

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
    auto decides from each test row's own four costs. It was developed on all four sets, which
    flatters it. leaderboard.md ranks our methods on these splits, with tests.
