version: 1
description: One-sided regression against OVA and WAP, under random costs
paper: >-
  H.-H. Tu and H.-T. Lin. One-sided support vector regression for multiclass cost-sensitive
  classification. ICML 2010.

options:
  algo: [constant, ova, osr, wap]
  learner: svm
  cost: random
  data: [iris, wine, glass, vehicle, vowel, segment, dna, satimage, usps]
  test-size: 0.25
  stratify: false
  repeats: 20
  search: full

quick:
  - {data: [iris, wine, glass], repeats: 5}

tables:
  cost:
    title: Test cost
    columns: [constant, ova, osr, wap]
  pairs:
    title: Paired tests on cost
    test: paired-t
    columns: [osr vs ova, osr vs wap, osr vs constant]
  time:
    title: CPU seconds to tune and train
    metric: time
    columns: [constant, ova, osr, wap]
  time-pairs:
    title: Paired tests on CPU seconds
    metric: time
    test: paired-t
    columns: [osr vs wap, osr vs constant]

claims:
  - claim: OSR often costs significantly less than OVA.
    rules:
      - {table: pairs, columns: osr vs ova, outcome: better, at-least: 50%}
      - {table: pairs, columns: osr vs ova, outcome: not worse, at-least: 80%}
  - claim: OSR is competitive with WAP.
    rules:
      - {table: pairs, columns: osr vs wap, outcome: not worse, at-least: 66%}
  - claim: OSR is faster than WAP.
    rules:
      - {table: time-pairs, columns: osr vs wap, outcome: better, at-least: 66%}

differences:
  - "The protocol is that of lin2014: the perceptron kernel, C by 5-fold cross-validation, and a new
    cost matrix for each split. The sets are nine UCI sets of the catalog."
  - Times are those of cscbench's solver, which shares one kernel matrix among all of a method's
    fits. They were recorded on a busy machine, and serve only to order the methods.
  - We have no figures from the paper, so only the direction of its claims is checked.

findings:
  - >-
    OSR loses to OVA on wine, vowel and dna, whose classes are fairly balanced, and which OVA already
    tells apart well. On dna it errs on 14% of the rows, and OVA on 4%. Mixing in the error, as
    jan2012 does, removes all three losses.
  - >-
    The choice of C is not the cause. At each of six values that span the grid, OSR costs
    significantly more than OVA on all three sets (tu2010-each-c, in results/follow-ups).
  - Our choice of sets bears on the verdict, since only glass is very imbalanced.
