version: 1
description: Whether another C would let OSR beat OVA where it loses

options:
  algo:
    - constant
    - ova
    - {name: osr, label: osr-0.0078, param: {C: 0.0078125}}
    - {name: osr, label: osr-0.12, param: {C: 0.125}}
    - {name: osr, label: osr-2, param: {C: 2}}
    - {name: osr, label: osr-32, param: {C: 32}}
    - {name: osr, label: osr-512, param: {C: 512}}
    - {name: osr, label: osr-8192, param: {C: 8192}}
  learner: svm
  cost: random
  data: [wine, vowel, dna]
  test-size: 0.25
  stratify: false
  repeats: 20
  search: full

tables:
  cost:
    title: Test cost (the number after osr is its C)
    columns: [constant, ova, osr-0.0078, osr-0.12, osr-2, osr-32, osr-512, osr-8192]
  pairs:
    title: Paired tests on cost
    test: paired-t
    columns: [osr-0.0078 vs ova, osr-0.12 vs ova, osr-2 vs ova,
              osr-32 vs ova, osr-512 vs ova, osr-8192 vs ova]

claims:
  - claim: With some C, OSR is as cheap as OVA on one of these sets.
    kind: second set-up
    rules: [{table: pairs, outcome: not worse, at-least: 5%}]  # one cell of the 18

differences:
  - All is as in tu2010, but OSR runs with every second C of its grid, untuned. OVA is tuned.
