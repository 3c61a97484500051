version: 1
description: Soft against hard cost-sensitive learning, on cost and on error
paper: >-
  T.-K. Jan, D.-W. Wang, C.-H. Lin and H.-T. Lin. A simple methodology for soft cost-sensitive
  classification. KDD 2012.

options:
  algo: [constant, osr, soft-osr]
  learner: svm
  cost: random
  data: jan2012
  test-size: 0.25
  stratify: false
  repeats: 20
  search: full

quick:
  - {data: [iris, wine, glass], repeats: 5}

tables:
  cost-pairs:
    title: Soft against hard, on cost
    test: paired-t
    columns: [soft-osr vs osr, soft-osr vs constant]
  error-pairs:
    title: Soft against hard, on error
    metric: error
    test: paired-t
    columns: [soft-osr vs osr, soft-osr vs constant]
  cost:
    title: Test cost
    columns: [constant, osr, soft-osr]
  error:
    title: Test error
    metric: error
    columns: [constant, osr, soft-osr]

claims:
  - claim: Soft cost-sensitive learning lowers the error.
    rules:
      - {table: error-pairs, columns: soft-osr vs osr, outcome: better, at-least: 75%}
      - {table: error-pairs, columns: soft-osr vs osr, outcome: not worse, at-least: 100%}
  - claim: Soft cost-sensitive learning keeps a similar cost.
    rules:
      - {table: cost-pairs, columns: soft-osr vs osr, outcome: not worse, at-least: 90%}

differences:
  - The hard method is OSR, under the protocol of lin2014.
  - Cross-validation chooses the mix alpha from 0, 0.1, ..., 1, together with C, by cost. Of equally
    cheap mixes, the one that cares most about error wins.
  - We have no figures from the paper, so only the direction of its claims is checked.

findings:
  - >-
    The mix is chosen by cost alone. On glass and ecoli that mostly gives alpha = 0, the hard
    method, whose error is above 50%. With very unequal classes, most costs are tiny beside the
    largest, so even alpha = 0.1 outweighs them. A finer grid near 0 might do better; we have not
    tried one.
