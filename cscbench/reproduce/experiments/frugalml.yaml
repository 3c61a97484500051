version: 1
description: Which paid service to ask about a face, under a budget (RAFDB)
paper: >-
  L. Chen, M. Zaharia, J. Zou. FrugalML: how to use ML prediction APIs more accurately and cheaply.
  NeurIPS 2020.

options:
  data: rafdb
  cost: rafdb
  test-size: 0.5
  repeats: 20
  search: full

runs:
  - budget: 1
    algo:
      - {name: regression, learner: ridge, label: budget 1}
      - {name: regression, learner: nystroem, label: kernel 1}
      - {name: constant, label: random 1}
  - budget: 2
    algo:
      - {name: regression, learner: ridge, label: budget 2}
      - {name: regression, learner: nystroem, label: kernel 2}
      - {name: constant, label: random 2}
  - budget: 3
    algo:
      - {name: regression, learner: ridge, label: budget 3}
      - {name: regression, learner: nystroem, label: kernel 3}
      - {name: constant, label: random 3}
  - budget: 5
    algo:
      - {name: regression, learner: ridge, label: budget 5}
      - {name: regression, learner: nystroem, label: kernel 5}
      - {name: constant, label: random 5}

quick:
  - budget: 2
    repeats: 2
    algo: [{name: regression, learner: ridge, label: budget 2}, {name: constant, label: random 2}]

tables:
  routed:
    title: Share of wrong answers with ridge regression, by the budget in USD for 10,000 images
    columns: [budget 1, budget 2, budget 3, budget 5]
    tolerance: 0.005
    published:
      budget 1: {rafdb: 0.342}
      budget 2: {rafdb: 0.320}
      budget 3: {rafdb: 0.304}
      budget 5: {rafdb: 0.274}
  kernel:
    title: The same with kernel regression
    columns: [kernel 1, kernel 2, kernel 3, kernel 5]
    tolerance: 0.005
    published:
      kernel 1: {rafdb: 0.342}
      kernel 2: {rafdb: 0.320}
      kernel 3: {rafdb: 0.304}
      kernel 5: {rafdb: 0.274}
  random:
    title: The same budgets, spent on images that are chosen at random
    columns: [random 1, random 2, random 3, random 5]

claims:
  - claim: At budgets of 1, 2, 3 and 5, routing by ridge regression is as accurate as FrugalML.
    kind: own check
    rules:
      - {table: routed, outcome: matched or better, at-least: 100%}
  - claim: At those budgets, routing by kernel regression is as accurate as FrugalML.
    kind: second set-up
    rules:
      - {table: kernel, outcome: matched or better, at-least: 100%}
