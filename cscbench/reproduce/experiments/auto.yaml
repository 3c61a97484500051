version: 1
description: The pool against tuned methods, on the sets that it was developed on

options:
  seed: 0
  search: full

runs:
  - algo: [constant, csovo, auto]
    cost: random
    data: &random [iris, wine, glass, zoo, ecoli, vehicle, vowel, segment, esl, machinecpu]
    repeats: 20
  - algo: &all [auto, constant, ova, ovo, abod, metacost, costing, dse, csovo, wap, ft, apft, tree,
                secoc, regression, osr, soft-osr, soft-csovo, soft-ft]
    param: &logistic {standardise: false, solver: lbfgs}
    cost: absolute
    data: &ordinal [esl, machinecpu]
    repeats: 5
  - algo: [constant, clems, auto]
    cost: f1
    data: &multilabel [flags, emotions, scene]
    validation-size: 0.25
    repeats: 5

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
    data: *random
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
    data: *ordinal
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
    data: *multilabel
    columns: [constant, clems, auto]
    tolerance: 0.02
    published:
      auto: {flags: 0.731, emotions: 0.690, scene: 0.786}
  f1-pairs:
    title: Corrected tests on F1
    cost: f1
    metric: f1
    data: *multilabel
    columns: [auto vs clems, auto vs constant]

differences:
  - The recipe was chosen on these sets, so these scores flatter it. It was chosen on other splits
    and other random matrices than these. The experiment auto-held-out is the fair test.
  - Every rival has its default learner, and tries its whole grid. The SVM is always the exact one,
    and logistic regression does not standardise. CLEMS is tuned on one validation part, and is then
    fitted on the whole training part, as auto is.
  - The deep methods are not among the rivals, and reject does not apply to the absolute cost.
  - The published F1 figures are not auto's. They are the best that we found in print, of CLEMS on
    flags, RethinkNet on emotions and CSRPE on scene. Their protocols differ from ours, which trains
    on 75% of the rows.

findings:
  - >-
    Under the random cost, auto costs 0.635 of tuned CSOVO, as a geometric mean over the sets. That
    owes most to wine, vowel and segment. On ecoli and esl, CSOVO is a little ahead, and neither gains
    much on the constant. The small sets make it uncertain: one rare, costly row can decide a split's
    cost.
  - >-
    Under the absolute cost auto is first on machinecpu, and second to abod on esl. Two sets of five
    splits say little.
