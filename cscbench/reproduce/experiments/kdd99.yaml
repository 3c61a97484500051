version: 1
description: The KDD Cup 1999, with its cost matrix and its official test set
paper: C. Elkan. Results of the KDD'99 classifier learning. SIGKDD Explorations 1(2), 2000.

options:
  algo: [constant, auto]
  data: kdd99
  cost: kdd99
  folds: given
  tune: false

# Reading the contest's files takes most of the first run's time.
quick:
  - {param: {time_budget: 1}}
  - {param: {n_trees: 16}, data: wine, cost: random, folds: 2, repeats: 1}
quick-tolerance: 5%

tables:
  cost:
    title: Test cost, beside the winner's, which is unconfirmed
    columns: [auto, constant]
    unjudged: kdd99
    tolerance: 0
    published:
      auto: {kdd99: 0.2331}

differences:
  - >-
    The winner's 0.2331 (B. Pfahringer) is from memory: we could not check it against the published
    results. So no verdict rests on it.
  - >-
    auto trains on the whole of the contest's 10% file, with one seed. The test set has other class
    shares and new kinds of attack. No method is told its labels or its shares.
  - >-
    auto was developed on the training file. It was scored on the test set once, after it was
    frozen, but the score of its version 0.2 there was known.
  - leaderboard.md compares our methods on this test set, with several seeds and a tenth of the rows.
