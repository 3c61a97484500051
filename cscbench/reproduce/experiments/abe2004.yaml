version: 1
description: Data space expansion with sampling against MetaCost, under random costs
paper: >-
  N. Abe, B. Zadrozny and J. Langford. An iterative method for multi-class cost-sensitive learning.
  KDD 2004.

options:
  algo: [constant, plain, metacost, {name: dse, param: {sampling: true}}]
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
  - {data: [iris, glass], repeats: 5}

tables:
  cost:
    title: Test cost
    columns: [constant, plain, metacost, dse]
  pairs:
    title: Paired tests on cost
    test: paired-t
    columns: [dse vs metacost, dse vs plain, dse vs constant]

claims:
  - claim: DSE with sampling and a tree is competitive with MetaCost.
    rules:
      - {table: pairs, columns: dse vs metacost, outcome: not worse, at-least: 66%}

differences:
  - The tree is scikit-learn's CART (entropy, at least two examples in a leaf, no pruning) in place
    of C4.5. Nothing is tuned.
  - The sets are twelve UCI sets of the catalog, which are not all the paper's.
  - The cost is Lin's semi-real one, with a zero diagonal, and each split draws its own matrix.
  - We have no figures from the paper, so only the direction of its claim is checked.

findings:
  - >-
    The tree explains part of the miss. DSE gives every example several labels, and a tree with
    leaves of two examples learns that noise. With the size of a leaf tuned, DSE is level with
    MetaCost or better on five of eight sets, which is one too few (abe2004-leaves, in
    results/follow-ups). With scikit-learn's cost-complexity pruning it is so on three
    (abe2004-pruned). Under both it stays behind on zoo, soybean and yeast-uci, which have many
    classes of unequal sizes.
  - The verdict is about DSE with CART. It may not hold for the paper's C4.5, which prunes by another
    rule.
