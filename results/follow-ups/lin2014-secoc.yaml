version: 1
description: Whether fewer thresholds explain the paper's dearer SECOC

options:
  algo:
    - constant
    - {name: secoc, label: secoc-2, param: {n_thresholds: 2}}
    - {name: secoc, label: secoc-3, param: {n_thresholds: 3}}
    - {name: secoc, label: secoc-5, param: {n_thresholds: 5}}
  learner: svm
  cost: random
  data: [zoo, glass, vehicle, vowel, yeast-uci, segment]
  stratify: false
  repeats: 20
  search: full

tables:
  cost:
    title: Test cost
    columns: [constant, secoc-2, secoc-3, secoc-5]
    tolerance: 3 se
    published:
      secoc-2: &published
        {zoo: 179.02 ± 30.52, glass: 347.77 ± 37.87, vehicle: 167.60 ± 20.97, vowel: 95.25 ± 7.35,
         yeast-uci: 277.14 ± 49.41, segment: 68.08 ± 4.02}
      secoc-3: *published
      secoc-5: *published

claims:
  - claim: With 2 thresholds, SECOC matches.
    kind: second set-up
    rules: [{table: cost, columns: secoc-2, outcome: matched, at-least: 80%}]
  - claim: With 3 thresholds, SECOC matches.
    kind: second set-up
    rules: [{table: cost, columns: secoc-3, outcome: matched, at-least: 80%}]
  - claim: With 5 thresholds, SECOC matches.
    kind: second set-up
    rules: [{table: cost, columns: secoc-5, outcome: matched, at-least: 80%}]

differences:
  - All is as in lin2014, on its six smallest sets, but for the number of thresholds.
