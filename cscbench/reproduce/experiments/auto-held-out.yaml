version: 1
description: The pool against tuned methods, on sets that played no part in its design

options:
  seed: 2026
  search: full

runs:
  - algo: [constant, csovo, auto]
    cost: random
    data: &random [micromass, soybean, diabetes, credit-g, yeast-uci, dna, splice, page-blocks,
                   optdigits, satimage]
    repeats: 5
  - algo: &all [auto, constant, ova, ovo, abod, metacost, costing, dse, csovo, wap, ft, apft, tree,
                secoc, regression, osr, soft-osr, soft-csovo, soft-ft]
    param: &logistic {standardise: false, solver: lbfgs}
    cost: absolute
    data: &ordinal [pyrimidines, boston, era, lev, swd]
    repeats: 5
  - algo: [constant, clems, auto]
    cost: f1
    data: &multilabel [cal500, birds, medical, langlog, enron, yeast, slashdot, arts]
    validation-size: 0.25
    repeats: 5
  - {algo: [constant, csovo, osr, auto], cost: columns, data: aslib-cpmp-2015, repeats: 5}

# Few training rows and no tuning keep it short. CLEMS's large leaves keep tied splits rare.
quick:
  - {algo: [constant, csovo, auto], cost: random, data: credit-g, test-size: 0.7, repeats: 3}
  - {algo: *all, param: *logistic,
     cost: absolute, data: lev, test-size: 0.8, tune: false, repeats: 2}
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
      auto: {cal500: 0.485, medical: 0.820, enron: 0.606, yeast: 0.671, birds: 0.677,
             langlog: 0.375, slashdot: 0.568, arts: 0.492}
  f1-pairs:
    title: Corrected tests on F1
    cost: f1
    metric: f1
    data: *multilabel
    columns: [auto vs clems, auto vs constant]
  columns:
    title: Test cost under per-example costs
    cost: columns
    data: aslib-cpmp-2015
    columns: [constant, csovo, osr, auto]
  columns-pairs:
    title: Corrected tests under per-example costs
    cost: columns
    data: aslib-cpmp-2015
    columns: [auto vs csovo, auto vs osr, auto vs constant]

differences:
  - No version of the recipe was tuned on these sets. The experiment auto has the sets that it was
    developed on. The sets were fixed before auto was first run on any of them.
  - This is the third run of auto on these sets. The scores of the first recipe were known when the
    second was written.
  - The papers' methods had been run on most of these sets before, with another seed, and those scores
    were known. They suggested the pool's member for sparse data, which no development set needed, and
    trying the blend on imbalanced samples of the development sets.
  - The sets were chosen by size. Left out are usps and letter, with over 6,500 rows, and the ordinal
    sets with over 1,000, which are abalone, bank, computer, california and census.
  - Every rival has its default learner, and tries its whole grid. The SVM is always the exact one,
    and logistic regression does not standardise. CLEMS is tuned on one validation part, and is then
    fitted on the whole training part, as auto is.
  - The deep methods are not among the rivals, and reject does not apply to the absolute cost.
  - The published F1 figures are not auto's. They are the best that we found in print, of RethinkNet
    on cal500, CSRPE on medical and CLEMS elsewhere. Their protocols differ from ours, which trains on
    75% of the rows. Those of birds and langlog may score an empty truth
    more kindly than we do, and that of arts is for a larger form of the set.

findings:
  - >-
    Under the random cost, auto costs 0.637 of tuned CSOVO, as a geometric mean over the sets. Its mean
    is below both CSOVO's and the constant's on all ten. With 5 splits the test has little power.
  - >-
    The largest gain is on micromass, where spectra of one strain fall on both sides of a split.
    Without that set the ratio to CSOVO is 0.685.
  - >-
    Under the absolute cost, auto ties with CSOVO in mean rank. It is first on three sets, but eight
    methods are ahead of it on swd, by 0.006 at most. None of its differences from CSOVO is significant.
