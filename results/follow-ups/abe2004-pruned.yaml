version: 1
description: Whether DSE catches up with MetaCost when the tree is pruned

options:
  algo: [constant, metacost, {name: dse, param: {sampling: true}}]
  learner: cart
  param: {criterion: entropy, min_samples_leaf: 2}
  grid: {ccp_alpha: [0.03, 0.01, 0.003, 0.001]}
  validation-size: 0.2
  cost: random
  data: [iris, wine, zoo, glass, ecoli, soybean, vehicle, yeast-uci]
  test-size: 0.333
  stratify: false
  repeats: 20
  search: full

tables:
  cost:
    title: Test cost
    columns: [constant, metacost, dse]
  pairs:
    title: Paired tests on cost
    test: paired-t
    columns: [dse vs metacost, dse vs constant]

claims:
  - claim: With a pruned tree, DSE is competitive with MetaCost.
    kind: second set-up
    rules: [{table: pairs, columns: dse vs metacost, outcome: not worse, at-least: 66%}]

differences:
  - All is as in abe2004, on its eight quickest sets, but a validation part chooses how far
    cost-complexity pruning goes. C4.5 prunes by another rule.
