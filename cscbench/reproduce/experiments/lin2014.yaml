version: 1
description: CSOVO against OVO and five other reductions, under random costs
paper: >-
  H.-T. Lin. Reduction from cost-sensitive multiclass classification to one-versus-one binary
  classification. ACML 2014.

options:
  algo:
    - constant
    - name: ovo
      grid:  # 2^-17, 2^-15, ..., 2^3
        C: [0.00000762939453125, 0.000030517578125, 0.0001220703125, 0.00048828125, 0.001953125,
            0.0078125, 0.03125, 0.125, 0.5, 2, 8]
    - csovo
    - wap
    - apft
    - ft
    - tree
    - secoc
  learner: svm
  cost: random
  data: [lin2014, usps-smoothed]
  test-size: 0.25
  stratify: false
  repeats: 20
  search: full

quick:
  - {data: [zoo, glass, vehicle], repeats: 5}

tables:
  cost:
    title: Test cost
    columns: [constant, ovo, csovo, wap, apft, ft, tree, secoc]
    tolerance: 3 se
    published:
      ovo:
        {zoo: 105.56 ± 33.45, glass: 492.99 ± 40.77, vehicle: 185.38 ± 17.23, vowel: 11.90 ± 1.96,
         yeast-uci: 5823.21 ± 1290.65, segment: 25.15 ± 2.11, dna: 48.15 ± 3.33,
         page-blocks: 501.57 ± 74.98, satimage: 94.07 ± 5.49, usps: 23.62 ± 0.66,
         usps-smoothed: 23.62 ± 0.66}
      csovo:
        {zoo: 36.79 ± 9.09, glass: 210.06 ± 15.88, vehicle: 155.14 ± 20.63, vowel: 20.05 ± 1.95,
         yeast-uci: 52.45 ± 2.97, segment: 25.27 ± 2.25, dna: 53.18 ± 4.25,
         page-blocks: 24.98 ± 4.94, satimage: 66.57 ± 4.77, usps: 20.51 ± 1.17,
         usps-smoothed: 20.51 ± 1.17}
      wap:
        {zoo: 49.09 ± 16.67, glass: 220.29 ± 18.56, vehicle: 148.63 ± 19.74, vowel: 19.36 ± 1.81,
         yeast-uci: 52.71 ± 3.58, segment: 24.40 ± 1.96, dna: 51.13 ± 4.37,
         page-blocks: 20.68 ± 2.52, satimage: 72.05 ± 5.13, usps: 21.04 ± 1.19,
         usps-smoothed: 21.04 ± 1.19}
      apft:
        {zoo: 56.92 ± 15.41, glass: 215.95 ± 17.36, vehicle: 158.60 ± 20.35, vowel: 27.59 ± 2.94,
         yeast-uci: 63.53 ± 8.11, segment: 28.51 ± 2.55, dna: 53.37 ± 5.49,
         page-blocks: 25.60 ± 4.98, satimage: 80.70 ± 5.98, usps: 29.75 ± 1.75,
         usps-smoothed: 29.75 ± 1.75}
      ft:
        {zoo: 74.01 ± 27.65, glass: 212.76 ± 19.38, vehicle: 156.01 ± 20.14, vowel: 24.66 ± 2.92,
         yeast-uci: 53.73 ± 3.14, segment: 27.06 ± 2.32, dna: 53.76 ± 4.23,
         page-blocks: 29.93 ± 6.16, satimage: 74.01 ± 4.57, usps: 27.07 ± 1.52,
         usps-smoothed: 27.07 ± 1.52}
      tree:
        {zoo: 57.07 ± 17.40, glass: 264.02 ± 24.49, vehicle: 156.72 ± 20.12, vowel: 28.42 ± 3.02,
         yeast-uci: 66.49 ± 6.09, segment: 27.76 ± 2.26, dna: 55.32 ± 4.39,
         page-blocks: 23.00 ± 3.28, satimage: 78.13 ± 4.31, usps: 25.74 ± 1.55,
         usps-smoothed: 25.74 ± 1.55}
      secoc:
        {zoo: 179.02 ± 30.52, glass: 347.77 ± 37.87, vehicle: 167.60 ± 20.97, vowel: 95.25 ± 7.35,
         yeast-uci: 277.14 ± 49.41, segment: 68.08 ± 4.02, dna: 65.90 ± 5.66,
         page-blocks: 249.28 ± 67.31, satimage: 102.81 ± 5.41, usps: 86.59 ± 9.45,
         usps-smoothed: 86.59 ± 9.45}
  pairs:
    title: Paired tests on cost
    data: lin2014
    test: paired-t
    columns: [csovo vs ovo, csovo vs wap, csovo vs apft, csovo vs ft, csovo vs tree,
              csovo vs secoc, csovo vs constant]
    published:  # wins/ties/losses
      csovo vs ovo: 7/2/1
      csovo vs wap: 1/9/0
      csovo vs apft: 4/6/0
      csovo vs ft: 4/6/0
      csovo vs tree: 6/4/0
      csovo vs secoc: 10/0/0

claims:
  - claim: The table of test costs, outside SECOC.
    rules:
      - table: cost
        columns: &six [ovo, csovo, wap, apft, ft, tree]
        data: lin2014
        outcome: matched
        at-least: 80%
  - claim: The table of test costs outside SECOC, with LIBSVM's copy of usps.
    kind: second set-up
    rules:
      - table: cost
        columns: *six
        data: [zoo, glass, vehicle, vowel, yeast-uci, segment, dna, page-blocks, satimage,
               usps-smoothed]
        outcome: matched
        at-least: 80%
  - claim: The table's SECOC column.
    rules:
      - {table: cost, columns: secoc, data: lin2014, outcome: matched, at-least: 80%}
  - claim: CSOVO costs less than OVO.
    rules:
      - {table: pairs, columns: csovo vs ovo, outcome: better, at-least: 50%}
      - {table: pairs, columns: csovo vs ovo, outcome: not worse, at-least: 80%}
  - claim: CSOVO is often the best among FT, TREE and SECOC.
    rules:
      - table: pairs
        columns: &rivals [csovo vs ft, csovo vs tree, csovo vs secoc]
        outcome: better
        at-least: 33%
      - {table: pairs, columns: *rivals, outcome: not worse, at-least: 90%}
  - claim: CSOVO and WAP perform alike.
    rules:
      - {table: pairs, columns: csovo vs wap, outcome: level, at-least: 70%}

differences:
  - Each split draws its own cost matrix, with the class sizes of the whole set. The paper does not
    say whether it redraws the matrix.
  - The cost-sensitive methods divide the costs by their mean, about 1000, and search C in 2^-7,
    2^-5, ..., 2^13. That is close to the paper's 2^-17, 2^-15, ..., 2^3 on raw costs. OVO searches
    the paper's grid.
  - SECOC has 10 thresholds, or 11 on vowel. The paper does not give its number.
  - We do not know which copy of usps the paper used. Ours has the sharp images of The Elements of
    Statistical Learning. LIBSVM's copy is those images blurred, which usps-smoothed rebuilds.
  - The splits and the matrices are our own draws, so a figure can match only within sampling error.

findings:
  - >-
    Outside SECOC, 13 cells miss: five on usps, six on yeast-uci and two on glass. The follow-ups
    named below are in results/follow-ups.
  - >-
    The copy of the data can account for usps. With nothing else changed, all its cells match on
    usps-smoothed, so the paper probably used LIBSVM's copy. We added that row after seeing the
    misses, and the first verdict stands.
  - >-
    We have no confirmed cause for yeast-uci and glass, which are very imbalanced. All these misses
    but OVO on glass are cheaper than the paper.
  - >-
    Stratified splits do not close the gap (lin2014-stratified).
    The C that CSOVO chooses lies well inside both grids. The seventh class that the glass file
    declares has no rows, so predicting it would be free, and we leave it out.
  - >-
    One change comes nearer to the paper: drawing each matrix with the class sizes in a random order
    (lin2014-shuffled-sizes.txt). Five of the six cells of OVO and CSOVO on the imbalanced sets then
    match, partly since the errors are wider. OVO on yeast-uci still misses, and balanced sets would
    not change. We tried this after seeing the scores, so it is only a conjecture about the paper's
    matrices.
  - >-
    Our SECOC is better than the paper's wherever it misses, and so CSOVO beats it less often. Its
    cost depends strongly on the number of thresholds (lin2014-secoc). With 2, 3 or 5 it costs more,
    and can match on zoo, glass and segment. The paper's figure on vowel lies between 5 and our 11,
    and none reaches its figure on yeast-uci. No one number matches on more than three of six sets.
  - >-
    The best constant guess is as cheap as the paper's CSOVO on glass, and cheaper on yeast-uci and
    page-blocks. On yeast-uci our CSOVO is no better than that guess, and errs on 99% of the rows.
  - >-
    The matches on page-blocks and glass are narrow. Outside SECOC, our cost-sensitive methods there
    are a quarter to a half below the paper's.
