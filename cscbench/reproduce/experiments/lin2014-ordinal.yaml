version: 1
description: CSOVO against OVO on ordered classes, under the absolute cost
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
    - name: csovo
      grid:  # 2^-15, 2^-13, ..., 2^5
        C: [0.000030517578125, 0.0001220703125, 0.00048828125, 0.001953125, 0.0078125, 0.03125,
            0.125, 0.5, 2, 8, 32]
  learner: svm
  cost: absolute
  stratify: false
  repeats: 20
  search: full

runs:  # with 50, 150, 300, 1000, 3000, 4000, 5000 and 6000 training rows
  - {data: pyrimidines, test-size: 0.324}
  - {data: machinecpu, test-size: 0.282}
  - {data: boston, test-size: 0.407}
  - {data: abalone, test-size: 0.7605}
  - {data: bank, test-size: 0.6337}
  - {data: computer, test-size: 0.5117}
  - {data: california, test-size: 0.75775}
  - {data: census, test-size: 0.73665}
  - {data: ordinal, test-size: 0.25}

quick:
  - {data: [esl, swd], repeats: 5}
  - {data: machinecpu, test-size: 0.282, repeats: 5}

tables:
  cost:
    title: Test cost, as the mean distance in ranks
    columns: [constant, ovo, csovo]
  pairs:
    title: Paired tests on cost
    test: paired-t
    columns: [csovo vs ovo, csovo vs constant]

claims:
  - claim: Under the absolute cost on ordinal data, CSOVO is significantly better than OVO.
    rules:
      - {table: pairs, columns: csovo vs ovo, data: lin2014-ordinal, outcome: better, at-least: 75%}
      - table: pairs
        columns: csovo vs ovo
        data: lin2014-ordinal
        outcome: not worse
        at-least: 100%

differences:
  - The eight benchmark sets are regression sets, which we cut into ten classes of equal frequency.
    Their training sizes, from 50 to 6000 rows, are our choice.
  - The sets era, esl, lev and swd have ordered classes by nature. They are our addition, and the
    verdict leaves them out.
  - CSOVO divides the costs by their mean, about 4, so its grid for C is the paper's times 4.
  - We have no figures from the paper, so only the direction of its claim is checked.
