version: 1
description: PCC for the Hamming loss against PCC for F1, on both criteria
paper: >-
  K. Dembczyński, W. Waegeman, W. Cheng and E. Hüllermeier. An exact algorithm for F-measure
  maximization. NIPS 2011.

options:
  algo: [constant, pcc]
  learner: logistic
  param: {standardise: false}
  cost: [hamming, f1]
  data: [flags, emotions, scene, yeast, medical, enron, slashdot]
  validation-size: 0.25
  refit: false
  repeats: 20
  search: full

quick:
  - {data: yeast, repeats: 2}
  - {data: flags, repeats: 5}

tables:
  hamming:
    title: Hamming loss
    metric: hamming
    columns: [constant for hamming, pcc for hamming, pcc for f1]
  f1:
    title: F1
    metric: f1
    columns: [constant for f1, pcc for hamming, pcc for f1]
  hamming-pairs:
    title: Paired tests on the Hamming loss
    metric: hamming
    test: paired-t
    columns: [pcc for hamming vs pcc for f1, pcc for hamming vs constant for hamming]
  f1-pairs:
    title: Paired tests on F1
    metric: f1
    test: paired-t
    columns: [pcc for f1 vs pcc for hamming, pcc for f1 vs constant for f1]

claims:
  - claim: PCC for Hamming is the better on the Hamming loss.
    rules:
      - table: hamming-pairs
        columns: &hamming pcc for hamming vs pcc for f1
        outcome: better
        at-least: 70%
      - {table: hamming-pairs, columns: *hamming, outcome: not worse, at-least: 100%}
  - claim: PCC for F1 is the better on F1.
    rules:
      - table: f1-pairs
        columns: &f1 pcc for f1 vs pcc for hamming
        outcome: better
        at-least: 70%
      - {table: f1-pairs, columns: *f1, outcome: not worse, at-least: 100%}

differences:
  - The sets are seven of the catalog, which are not all the paper's.
  - Splits are 50/25/25. The validation part chooses the logistic regression's C, and the model is
    not trained again with it.
  - With more than 8 labels, PCC decides from 500 label vectors that it samples along the chain.
  - Where no training row is empty, the chain is conditioned on there being a label.
  - We have no figures from the paper, so only the direction of its claims is checked.
