version: 1
description: What CLEMS's regressor needs to reach the published F1 on sparse text

options:
  learner: forest
  cost: f1
  data: [medical, enron]
  test-size: 0.5
  tune: false
  seed: 1
  repeats: 5
  algo:
    - constant
    - {name: clems, label: one}
    - {name: clems, label: one-wide, param: {max_features: 0.33}}
    - {name: clems, label: each, param: {per_coordinate: true, n_estimators: 30}}
    - name: clems
      label: each-turned
      param: {per_coordinate: true, n_estimators: 30, random_axes: true}
    - name: clems
      label: each-turned-wide
      param: {per_coordinate: true, n_estimators: 30, random_axes: true, max_features: 0.33}

tables:
  f1:
    title: F1
    metric: f1
    columns: [constant, one, one-wide, each, each-turned, each-turned-wide]
    tolerance: 0.02
    published:
      one: &published {medical: 0.814, enron: 0.606}
      one-wide: *published
      each: *published
      each-turned: *published
      each-turned-wide: *published
  steps:
    title: Paired tests on F1, one change at a time
    metric: f1
    columns: [one-wide vs one, each vs one, each-turned vs each, each-turned-wide vs each-turned]

claims:
  - claim: A forest for each coordinate beats one forest.
    kind: own check
    rules: [{table: steps, columns: each vs one, outcome: better, at-least: 100%}]
  - claim: Random axes beat the principal ones.
    kind: own check
    rules: [{table: steps, columns: each-turned vs each, outcome: better, at-least: 100%}]
  - claim: On medical, trying more features at a node helps further.
    kind: own check
    rules:
      - table: steps
        columns: each-turned-wide vs each-turned
        data: medical
        outcome: better
        at-least: 100%

differences:
  - Half of the rows train, as in huang2017, but the splits have another seed. No depth is limited.
  - "one: a forest of 100 trees for all coordinates. each: a forest of 30 trees for each coordinate.
    turned: random axes. wide: a node tries a third of the features, not the square root of their
    number."
