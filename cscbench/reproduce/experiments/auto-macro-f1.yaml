version: 1
description: auto and thresholds against binary relevance, under macro F1

options:
  cost: macro-f1
  param: {standardise: false}
  repeats: 5
  search: full

runs:
  - algo: &methods [constant, br, auto]
    data: [flags, emotions, scene, yeast, birds, medical, enron, cal500, slashdot, langlog, arts]
  - algo: &thresholds [br-threshold]
    data: [flags, emotions, scene, yeast, birds, medical]

quick:
  - {algo: [constant, br, br-threshold], data: [emotions, yeast], repeats: 1,
     param: {standardise: false, C: 1}}
  - {algo: auto, data: [emotions, yeast], param: {n_trees: 20, time_budget: 1}, repeats: 1}
quick-tolerance: 5%

tables:
  scores:
    title: Macro F1
    metric: macro-f1
    columns: [constant, br, br-threshold, auto]
  pairs:
    title: Against br and the constant
    metric: macro-f1
    columns: [br-threshold vs br, auto vs br, auto vs constant]

differences:
  - br is cost-blind, so it is tuned by the Hamming loss and cuts at a probability of one half.
    br-threshold differs from it only in its thresholds, and in being tuned by macro F1. It runs on
    six of the sets, to save time.
  - auto was developed on all these sets, so the scores flatter it.
  - A label that is neither present nor predicted in a test part has an F1 of 0.

findings:
  - >-
    br is a weak rival here: on four sets it loses to the constant, which predicts every label. auto is
    above the constant on all eleven, but on cal500 only by 0.011, which is not significant.
  - >-
    Thresholds alone give br a significant gain on five of the six sets where they ran. The rest of the
    lead of auto comes from its learners.
