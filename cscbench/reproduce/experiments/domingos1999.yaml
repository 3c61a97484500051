version: 1
description: MetaCost against a plain decision tree, under random costs
paper: "P. Domingos. MetaCost: a general method for making classifiers cost-sensitive. KDD 1999."

options:
  algo: [constant, plain, metacost]
  learner: cart
  param: {criterion: entropy, min_samples_leaf: 2}
  tune: false
  cost: random
  data: [iris, wine, zoo, glass, ecoli, soybean, vehicle, vowel, yeast-uci, segment, splice,
         satimage]
  test-size: 0.333
  stratify: false
  repeats: 20

quick:
  - {data: [iris, glass, vehicle], repeats: 5}

tables:
  cost:
    title: Test cost
    columns: [constant, plain, metacost]
  pairs:
    title: Paired tests on cost
    test: paired-t
    columns: [metacost vs plain, metacost vs constant]

claims:
  - claim: MetaCost with a decision tree costs less than the tree alone.
    rules:
      - {table: pairs, columns: metacost vs plain, outcome: better, at-least: 50%}
      - {table: pairs, columns: metacost vs plain, outcome: not worse, at-least: 90%}

differences:
  - The tree is scikit-learn's CART (entropy, at least two examples in a leaf, no pruning) in place
    of C4.5. Nothing is tuned.
  - The sets are twelve UCI sets of the catalog, which are not all the paper's.
  - The cost is Lin's semi-real one, with a zero diagonal, and each split draws its own matrix.
  - We have no figures from the paper, so only the direction of its claim is checked.

findings:
  - >-
    MetaCost gains most on imbalanced sets. On two of them, ecoli and yeast-uci, the best constant
    guess is significantly cheaper still.
