version: 1
description: The condensed filter tree against CC and PCC, on F1
paper: >-
  C.-L. Li and H.-T. Lin. Condensed filter tree for cost-sensitive multi-label classification.
  ICML 2014.

options:
  algo: [constant, cc, pcc, cft]
  learner: logistic
  param: {standardise: false}
  cost: f1
  data: [flags, emotions, scene, yeast, medical, enron, slashdot]
  validation-size: 0.25
  refit: false
  repeats: 20
  search: full

quick:
  - {data: yeast, repeats: 2, param: {standardise: false, C: 0.1}}
  - {data: flags, repeats: 5}

tables:
  f1:
    title: F1
    metric: f1
    columns: [constant, cc, pcc, cft]
    tolerance: 0.02
    published:
      pcc: {medical: 0.817}
      cft: {medical: 0.796}
  pairs:
    title: Paired tests on F1
    metric: f1
    test: paired-t
    columns: [cft vs cc, cft vs pcc, cft vs constant]

claims:
  - claim: On F1, CFT beats CC.
    rules:
      - {table: pairs, columns: cft vs cc, outcome: better, at-least: 70%}
      - {table: pairs, columns: cft vs cc, outcome: not worse, at-least: 100%}
  - claim: On F1, CFT can beat PCC.
    rules:
      - {table: pairs, columns: cft vs pcc, outcome: better, at-least: 14%}  # one set of the seven
  - claim: The F1 of CFT and PCC on medical.
    rules:
      - {table: f1, columns: [pcc, cft], outcome: matched, at-least: 100%}

differences:
  - The sets are seven of the catalog, which are not all the paper's.
  - Splits are 50/25/25. The validation part chooses the logistic regression's C, and the model is
    not trained again with it.
  - With more than 8 labels, PCC decides from 500 label vectors that it samples along the chain.
  - Where no training row is empty, neither PCC nor CFT predicts the empty set.
  - CC is cost-blind, so its C is not chosen by F1.
  - Of the paper's figures, we have only those for medical.

findings:
  - >-
    CFT beats PCC on no set. Our PCC is conditioned on there being a label where no training row is
    empty. The paper's PCC on medical is close to ours.
  - >-
    CC is cost-blind, and can predict the empty set. Part of CFT's lead over it may come from a step of
    ours, which gives a row one label where CFT's path ends at none.
