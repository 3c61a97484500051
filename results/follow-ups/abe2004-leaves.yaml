version: 1
description: Whether the unpruned tree explains why DSE trails MetaCost

options:
  algo: [constant, metacost, {name: dse, param: {sampling: true}}]
  learner: cart
  param: {criterion: entropy}
  grid: {min_samples_leaf: [100, 30, 10, 2]}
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
  - claim: With the size of a leaf tuned, DSE is competitive with MetaCost.
    kind: second set-up
    rules: [{table: pairs, columns: dse vs metacost, outcome: not worse, at-least: 66%}]

differences:
  - All is as in abe2004, on its eight quickest sets, but a validation part chooses the least size of
    a leaf, which stands in for pruning.
