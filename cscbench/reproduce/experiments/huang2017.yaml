version: 1
description: CLEMS against CFT, PCC and other label embeddings, on three criteria
paper: >-
  K.-H. Huang and H.-T. Lin. Cost-sensitive label embedding for multi-label classification.
  Machine Learning, 2017.

options:
  learner: forest
  cost: [f1, accuracy, rank]
  validation-size: 0.25
  refit: false
  repeats: 20
  search: full

runs:
  - algo: [constant, clems]
    data: [flags, emotions, scene, yeast, birds, medical, enron, cal500, slashdot, langlog, arts]
  - algo: [plst, cplst, faie]
    data: multilabel-small
    cost: f1  # they are cost-blind, so one run serves all three criteria
    grid: {n_components: [0.5, 1.0]}
    param: {alpha: 10}
  # The chain methods are slow. These are the cells that fit into 4 CPU hours beside the rest.
  - algo:
      - &cft {name: cft, learner: logistic, param: {standardise: false}}
      - &pcc {name: pcc, learner: logistic, param: {standardise: false}}
    data: [flags, emotions, scene, yeast, birds, medical, slashdot]
  - {algo: [*cft, *pcc], data: enron, cost: f1}
  - {algo: [*pcc], data: enron, cost: [accuracy, rank], repeats: 5}
  - {algo: [*pcc], data: [cal500, langlog, arts], repeats: 5}
  - {algo: [*cft], data: cal500, cost: f1, repeats: 5}
  - {algo: pcc, data: multilabel-small, repeats: 5}
  - {algo: cft, data: [flags, emotions], repeats: 5}
  - {algo: cft, data: scene, cost: f1, repeats: 5}
  - algo: [{name: clems, label: clems-by-coordinate}]
    data: &judged [flags, emotions, scene, yeast, medical, enron, cal500, slashdot]
    cost: f1
    param: {per_coordinate: true, random_axes: true, n_estimators: 50}
    grid: {max_features: [sqrt, 0.33]}
    repeats: 5

# Rounding decides a forest's tied splits. Large leaves and continuous features keep those rare.
quick:
  - algo: [constant, clems]
    data: [yeast, emotions]
    param: {max_depth: 12, min_samples_leaf: 15, n_estimators: 20}
    repeats: 2
  - algo: [plst, cplst, faie]
    data: [yeast, emotions]
    cost: f1
    param: {max_depth: 12, min_samples_leaf: 15, n_estimators: 10, n_components: 0.5, alpha: 10}
    repeats: 2
  - {algo: [*cft, *pcc], data: [yeast, emotions], param: {C: 0.1}, repeats: 2}
  - algo: [{name: clems, label: clems-by-coordinate}]
    data: yeast
    cost: f1
    param:
      {per_coordinate: true, random_axes: true, max_depth: 12, min_samples_leaf: 15, n_estimators: 5}
    repeats: 2
quick-tolerance: 5%

tables:
  f1:
    title: F1
    cost: f1
    metric: f1
    columns: &methods [constant, clems, cft/forest, pcc/forest, cft/logistic, pcc/logistic]
    unjudged: &unjudged [birds, langlog, arts, eurlex]
    tolerance: 0.02
    published:
      clems: &clems-f1
        {emotions: 0.676, scene: 0.770, yeast: 0.671, birds: 0.677, medical: 0.814, enron: 0.606,
         langlog: 0.375, flags: 0.731, slashdot: 0.568, cal500: 0.419, arts: 0.492, eurlex: 0.670}
      cft/forest:
        {emotions: 0.640, scene: 0.703, yeast: 0.649, birds: 0.601, medical: 0.635, enron: 0.557,
         langlog: 0.168, flags: 0.692, slashdot: 0.429, cal500: 0.371, arts: 0.334, eurlex: 0.456}
      pcc/forest:
        {emotions: 0.643, scene: 0.745, yeast: 0.614, birds: 0.636, medical: 0.573, enron: 0.542,
         langlog: 0.247, flags: 0.706, slashdot: 0.503, cal500: 0.391, arts: 0.349, eurlex: 0.483}
  regressor:
    title: F1 of CLEMS with one forest, and with a forest for each coordinate
    cost: f1
    metric: f1
    data: *judged
    columns: [constant, clems, clems-by-coordinate]
    unjudged: *unjudged
    tolerance: 0.02
    published: {clems: *clems-f1, clems-by-coordinate: *clems-f1}
  accuracy:
    title: Accuracy score
    cost: accuracy
    metric: accuracy
    columns: *methods
    unjudged: *unjudged
    tolerance: 0.02
    published:
      clems:
        {emotions: 0.589, scene: 0.760, yeast: 0.568, birds: 0.642, medical: 0.786, enron: 0.491,
         langlog: 0.327, flags: 0.615, slashdot: 0.538, cal500: 0.273, arts: 0.451, eurlex: 0.650}
      cft/forest:
        {emotions: 0.557, scene: 0.656, yeast: 0.543, birds: 0.586, medical: 0.613, enron: 0.448,
         langlog: 0.164, flags: 0.588, slashdot: 0.402, cal500: 0.237, arts: 0.281, eurlex: 0.450}
  rank:
    title: Rank loss
    cost: rank
    metric: rank
    columns: *methods
    unjudged: *unjudged
    tolerance: 10%
    published:
      clems:
        {emotions: 1.484, scene: 0.672, yeast: 8.302, birds: 4.886, medical: 5.170, enron: 29.40,
         langlog: 31.03, flags: 2.930, slashdot: 4.986, cal500: 1247, arts: 9.865, eurlex: 89.52}
      cft/forest:
        {emotions: 1.563, scene: 0.723, yeast: 8.566, birds: 4.908, medical: 5.811, enron: 26.64,
         langlog: 34.16, flags: 3.075, slashdot: 5.677, cal500: 1120, arts: 10.07, eurlex: 129.5}
      pcc/forest:
        {emotions: 1.467, scene: 0.645, yeast: 8.469, birds: 3.660, medical: 4.234, enron: 25.11,
         langlog: 19.11, flags: 2.857, slashdot: 4.472, cal500: 993, arts: 8.467, eurlex: 43.28}
  chains:
    title: CLEMS against the chain methods, on F1
    cost: f1
    metric: f1
    test: paired-t
    columns: [clems vs cft/logistic, clems vs pcc/logistic, clems vs constant]
  embeddings-f1:
    title: CLEMS against other label embeddings, on F1
    cost: f1
    metric: f1
    data: multilabel-small
    test: paired-t
    columns: &embeddings [clems vs plst for f1, clems vs cplst for f1, clems vs faie for f1,
                          clems vs constant]
  embeddings-accuracy:
    title: CLEMS against other label embeddings, on the accuracy score
    cost: accuracy
    metric: accuracy
    data: multilabel-small
    test: paired-t
    columns: *embeddings
  embeddings-rank:
    title: CLEMS against other label embeddings, on the rank loss
    cost: rank
    metric: rank
    data: multilabel-small
    test: paired-t
    columns: *embeddings
  speed:
    title: Training time with tuning, in CPU seconds, for F1 and with forests
    cost: f1
    metric: time
    data: &timed [flags, emotions, scene]
    columns: [clems, pcc/forest, cft/forest]
  speed-pairs:
    title: Differences in that time
    cost: f1
    metric: time
    data: *timed
    test: paired-t
    columns: [clems vs pcc/forest, pcc/forest vs clems, clems vs cft/forest,
              pcc/forest vs cft/forest]

claims:
  - claim: CLEMS reaches its published F1.
    rules:
      - {table: f1, columns: clems, outcome: matched or better, at-least: 87.5%}
  - claim: With a forest for each coordinate, CLEMS reaches its published F1.
    kind: second set-up
    rules:
      - table: regressor
        columns: clems-by-coordinate
        outcome: matched or better
        at-least: 87.5%
  - claim: The table's CLEMS columns.
    rules:
      - {table: f1, columns: clems, outcome: matched, at-least: 75%}
      - {table: accuracy, columns: clems, outcome: matched, at-least: 75%}
      - {table: rank, columns: clems, outcome: matched, at-least: 75%}
  - claim: The table's CFT and PCC columns, on the four small sets.
    rules:
      - table: f1
        columns: &chains [cft/forest, pcc/forest]
        data: multilabel-small
        outcome: matched
        at-least: 75%
      - {table: accuracy, columns: *chains, data: multilabel-small, outcome: matched, at-least: 75%}
      - {table: rank, columns: *chains, data: multilabel-small, outcome: matched, at-least: 75%}
  - claim: CLEMS is the best label embedding across criteria.
    rules:
      - table: embeddings-f1
        columns: &rivals [clems vs plst for f1, clems vs cplst for f1, clems vs faie for f1]
        outcome: better
        at-least: 66%
      - {table: embeddings-accuracy, columns: *rivals, outcome: better, at-least: 66%}
      - {table: embeddings-rank, columns: *rivals, outcome: better, at-least: 66%}
  - claim: In speed, CLEMS is about level with PCC (within three times), and both are ahead of CFT.
    rules:
      - {table: speed-pairs, columns: clems vs pcc/forest, outcome: ratio at most 3}
      - {table: speed-pairs, columns: pcc/forest vs clems, outcome: ratio at most 3}
      - table: speed-pairs
        columns: [clems vs cft/forest, pcc/forest vs cft/forest]
        outcome: better
        at-least: 100%

differences:
  - The slide gives no times. We judge training alone, on the sets where all three methods ran with
    forests. PCC does much of its work when it predicts, which is not counted.
  - The published figures are those of H.-T. Lin's 2021 tutorial. We take its protocol to be 20
    random 50/25/25 splits, with the forests' depth chosen on the validation part.
  - Our forests have 100 trees, try the square root of the number of features at a node, and choose
    among the depths 5, 12 and unlimited. One forest predicts all of an embedding's coordinates.
  - The column clems-by-coordinate has 5 splits, and a forest of 50 unlimited trees for each
    coordinate. Its embedding is turned to random axes. Validation chooses whether a node tries the
    square root of the number of features, or a third of them.
  - CFT and PCC with forests run on the four small sets alone, with 5 splits. On scene CFT runs for
    F1 alone, and on yeast not at all, since one split takes about ten CPU minutes.
  - Where no training row is empty, PCC is conditioned on there being a label. Under F1 and accuracy,
    CFT then gives one label to a row whose path ends at none.
  - CFT and PCC also run with logistic regression, which is not held against the published figures.
    On the four slowest sets (enron, cal500, langlog and arts) some of those cells have 5
    splits, and some of CFT's are not run.
  - The authors' public code gives a positive F1 to a non-empty prediction for an empty truth, which
    we score 0. That bears on birds and langlog, so those rows are shown and not judged.
  - The authors' public code simplifies CFT and PCC, so ours may beat their columns.
  - Our arts has fewer rows and features than the paper's, and is not judged. The catalog has no
    EUR-Lex.
  - PLST, CPLST and FaIE run on the four small sets, with codes of half or all of the labels' number.
    Being cost-blind, they are not tuned by the criterion.

findings:
  - >-
    CFT is the slowest, as the slide says. But CLEMS trains about seven times faster than PCC, since it
    fits one forest where PCC fits one for each label. The authors' CLEMS fits a forest for each
    coordinate, which would bring the two closer.
  - >-
    With one forest for all coordinates, which is our default, CLEMS misses its published F1 on the
    sparse text of medical and enron. The regressor is the likely cause. The authors' code fits a
    forest for each coordinate, and its random starts leave the embedding on random axes. With both,
    and with the features per node tuned, the same embedding matches on all eight sets.
  - >-
    That setting was chosen after we had seen the misses, and it is the second that we ran on all
    eight sets. So read 8 of 8 as "CLEMS can reach its figures", and the first set-up as the blind
    test.
  - >-
    On other splits the three changes together again match on medical and enron
    (huang2017-regressor, in results/follow-ups). We cannot say which matters most. Over 5 splits,
    no single change is significant.
  - >-
    The single forest also misses the accuracy score on medical and enron, and the rank loss on
    medical. We ran a forest for each coordinate for F1 only. On flags CLEMS is better than published,
    just beyond the tolerance; flags has only 194 rows.
  - >-
    With forests, our CFT and PCC miss the published F1 by being better, in all seven cells that ran.
    Their accuracy scores and rank losses match wherever both figures exist.
  - >-
    The published PCC column is of another algorithm. The authors' public code samples each label
    independently along the greedy path, and does not compute the exact rule for F1.
  - >-
    CLEMS does not lead our PCC as it leads the published one. Against PCC with logistic regression
    it wins on four sets, ties on three and loses on four.
  - >-
    On cal500 the best constant prediction has a higher F1 than our CLEMS, and than all three
    published figures.
