version: 1
description: auto against tuned methods, under random, absolute and F1 costs

options:
  search: full

runs:
  - algo: &under-random [constant, csovo, auto]
    cost: random
    data: [iris, wine, glass, zoo, ecoli, vehicle, vowel, segment, esl, machinecpu]
    repeats: 20
  - algo: *under-random
    cost: random
    data: [micromass, soybean, diabetes, credit-g, yeast-uci, dna, splice, page-blocks, optdigits,
           satimage]
    repeats: 5
    seed: 2026
  - algo: &all [auto, constant, ova, ovo, abod, metacost, costing, dse, csovo, wap, ft, apft, tree,
                secoc, regression, osr, soft-osr, soft-csovo, soft-ft]
    param: &logistic {standardise: false, solver: lbfgs}
    cost: absolute
    data: [esl, machinecpu]
    repeats: 5
  - {algo: *all, param: *logistic, cost: absolute, data: [pyrimidines, boston, era, lev, swd],
     repeats: 5, seed: 2026}
  - {algo: &under-f1 [constant, clems, auto], cost: f1, data: [flags, emotions, scene],
     validation-size: 0.25, repeats: 5}
  - algo: *under-f1
    cost: f1
    data: [cal500, birds, medical, langlog, enron, yeast, slashdot, arts]
    validation-size: 0.25
    repeats: 5
    seed: 2026

# Few training rows and no tuning keep it short. CLEMS's large leaves keep tied splits rare.
quick:
  - {algo: [constant, csovo, auto], cost: random, data: wine, test-size: 0.7, repeats: 3}
  - {algo: *all, param: *logistic,
     cost: absolute, data: esl, test-size: 0.8, tune: false, repeats: 2}
  - algo: [constant, clems, auto]
    cost: f1
    data: yeast
    test-size: 0.9
    param: {max_depth: 12, min_samples_leaf: 15, n_estimators: 20, n_trees: 40}
    repeats: 2
quick-tolerance: 5%

tables:
  random:
    title: Test cost under the random cost
    cost: random
    data: &random [iris, wine, glass, zoo, ecoli, vehicle, vowel, segment, esl, machinecpu,
                   micromass, soybean, diabetes, credit-g, yeast-uci, dna, splice, page-blocks,
                   optdigits, satimage]
    columns: [constant, csovo, auto]
  random-pairs:
    title: Corrected tests under the random cost
    cost: random
    data: *random
    columns: [auto vs csovo, auto vs constant]
  absolute:
    title: Test cost under the absolute cost
    summary: true
    cost: absolute
    data: &ordinal [esl, machinecpu, pyrimidines, boston, era, lev, swd]
    columns: *all
  absolute-pairs:
    title: Corrected tests under the absolute cost
    cost: absolute
    data: *ordinal
    columns: [auto vs csovo, auto vs osr, auto vs regression, auto vs abod, auto vs constant]
  f1:
    title: F1, beside the best figure found in print
    cost: f1
    metric: f1
    data: &multilabel [flags, emotions, scene, cal500, birds, medical, langlog, enron, yeast,
                       slashdot, arts]
    columns: [constant, clems, auto]
    tolerance: 0.02
    published:
      auto: {flags: 0.731, emotions: 0.690, scene: 0.786, cal500: 0.485, medical: 0.820, enron: 0.606,
             yeast: 0.671, birds: 0.677, langlog: 0.375, slashdot: 0.568, arts: 0.492}
  f1-pairs:
    title: Corrected tests on F1
    cost: f1
    metric: f1
    data: *multilabel
    columns: [auto vs clems, auto vs constant]

differences:
  - auto was developed on all these sets, so the scores flatter it.
  - Every rival has its default learner, and tries its whole grid. The SVM is always the exact one,
    and logistic regression does not standardise. CLEMS is tuned on one validation part, and is then
    fitted on the whole training part, as auto is.
  - The catalog's larger sets are left out, for time. The deep methods are not among the rivals, and
    reject does not apply to the absolute cost.
  - The published F1 figures are not auto's. They are the best that we found in print, of RethinkNet
    on emotions and cal500, CSRPE on scene and medical, and CLEMS elsewhere. Their protocols differ
    from ours, which trains on 75% of the rows. Those of birds and langlog may score an empty truth
    more kindly than we do, and that of arts is for a larger form of the set.

findings:
  - >-
    Under the random cost, auto costs 0.66 of tuned CSOVO, as a geometric mean over the sets. Only
    three of the 20 differences are significant. On the small sets, one rare and costly row can decide
    a split's cost.
  - >-
    The gain on micromass is flattered, since spectra of one strain fall on both sides of a split.
  - Under the absolute cost auto has the best mean rank, but on no set does it differ significantly
    from CSOVO.
