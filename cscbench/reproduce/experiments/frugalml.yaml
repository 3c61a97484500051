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
    algo: &one
      - {name: regression, learner: ridge, label: budget 1}
      - {name: regression, learner: nystroem, label: kernel 1}
      - {name: constant, label: constant 1}
  - budget: 2
    algo: &two
      - {name: regression, learner: ridge, label: budget 2}
      - {name: regression, learner: nystroem, label: kernel 2}
      - {name: constant, label: constant 2}
  - budget: 3
    algo: &three
      - {name: regression, learner: ridge, label: budget 3}
      - {name: regression, learner: nystroem, label: kernel 3}
      - {name: constant, label: constant 3}
  - budget: 5
    algo: &five
      - {name: regression, learner: ridge, label: budget 5}
      - {name: regression, learner: nystroem, label: kernel 5}
      - {name: constant, label: constant 5}

# No bundled set has prices, so wine runs with no budget.
quick:
  - {algo: *two, budget: 2, repeats: 2, tune: false, param: {n_landmarks: 64}}
  - {algo: *one, data: wine, cost: random, repeats: 1, tune: false}
  - {algo: *two, data: wine, cost: random, repeats: 1, tune: false}
  - {algo: *three, data: wine, cost: random, repeats: 1, tune: false}
  - {algo: *five, data: wine, cost: random, repeats: 1, tune: false}

tables:
  routed:
    title: Share of wrong answers with ridge regression, by the budget in USD for 10,000 images
    columns: [budget 1, budget 2, budget 3, budget 5, constant 1, constant 2, constant 3, constant 5]
    tolerance: 0.005
    published:
      budget 1: {rafdb: 0.342}
      budget 2: {rafdb: 0.320}
      budget 3: {rafdb: 0.304}
      budget 5: {rafdb: 0.274}
  kernel:
    title: The same with kernel regression
    columns: [kernel 1, kernel 2, kernel 3, kernel 5, constant 1, constant 2, constant 3, constant 5]
    tolerance: 0.005
    published:
      kernel 1: {rafdb: 0.342}
      kernel 2: {rafdb: 0.320}
      kernel 3: {rafdb: 0.304}
      kernel 5: {rafdb: 0.274}

claims:
  - claim: At budgets of 1, 2, 3 and 5, routing by ridge regression is as accurate as FrugalML.
    kind: own check
    rules:
      - {table: routed, columns: [budget 1, budget 2, budget 3, budget 5],
         outcome: matched or better, at-least: 100%}
  - claim: At those budgets, routing by kernel regression is as accurate as FrugalML.
    kind: second set-up
    rules:
      - {table: kernel, columns: [kernel 1, kernel 2, kernel 3, kernel 5],
         outcome: matched or better, at-least: 100%}

differences:
  - >-
    The published figures are 1 less the mean accuracy in the authors' own output files, over their
    five random halves. We draw 20 other halves. The tolerance of 0.005 is about one standard error
    of the accuracy on one half, and was fixed before any run.
  - >-
    Our methods see the free model's answer and confidence, and take the answer of one service.
    FrugalML may also start with a paid service. constant spends the budget on images at random.
  - >-
    FrugalML decides each image alone, and keeps the budget on average. We share the budget out over
    a test half, and never pass it. Its budgets are 0.001 higher than ours.

findings:
  - >-
    Ridge regression was the first set-up. It is a little behind at every budget, and at 2 it is
    behind by 0.0051, just outside the tolerance.
  - >-
    Kernel regression was the only later attempt. Of ridge, gbdt and nystroem, it had the lowest
    validation cost on the first split's training half, whose rows other splits test. Its accuracy is
    0.658, 0.679, 0.697 and 0.722. The last is 0.004 below FrugalML's, which is within the
    tolerance, but more than the splits' standard errors explain.
