version: 1
description: Whether stratified splits explain the misses on Lin's imbalanced sets

options:
  algo:
    - constant
    - name: ovo
      grid:  # as in lin2014
        C: [0.00000762939453125, 0.000030517578125, 0.0001220703125, 0.00048828125, 0.001953125,
            0.0078125, 0.03125, 0.125, 0.5, 2, 8]
    - csovo
  learner: svm
  cost: random
  data: [glass, yeast-uci, page-blocks]
  stratify: true
  repeats: 20
  search: full

tables:
  cost:
    title: Test cost
    columns: [constant, ovo, csovo]
    tolerance: 3 se
    published:
      ovo: {glass: 492.99 ± 40.77, yeast-uci: 5823.21 ± 1290.65, page-blocks: 501.57 ± 74.98}
      csovo: {glass: 210.06 ± 15.88, yeast-uci: 52.45 ± 2.97, page-blocks: 24.98 ± 4.94}

claims:
  - claim: With stratified splits, OVO and CSOVO match on the imbalanced sets.
    kind: second set-up
    rules: [{table: cost, outcome: matched, at-least: 100%}]

differences:
  - All is as in lin2014, but the splits are stratified.
