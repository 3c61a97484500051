version: 1
description: CSDNN against the other cost-sensitive networks, and checks of the remaining deep methods
paper: >-
  Y.-A. Chung, H.-T. Lin and S.-W. Yang. Cost-aware pre-training for multiclass cost-sensitive deep
  learning. IJCAI 2016.

options:
  cost: random
  test-size: 0.25
  validation-size: 0.15
  repeats: 10
  search: full

runs:
  - data: &digits [optdigits, optdigits-imbalanced, usps, usps-imbalanced]
    algo: &networks [constant, dnn, abod-dnn, aosr-dnn, csdnn, auxcst]
  - data: *digits
    algo: &peer [{name: plain, label: mlp, learner: "sklearn.neural_network:MLPClassifier"}]
  - data: [optdigits, usps]
    algo: &robust [blind-robust-dnn, robust-dnn]
  - data: [scene, yeast]
    cost: f1
    algo: &labels [constant, br, blind-facle, facle, blind-surrogate-dnn, surrogate-dnn]
    param: {standardise: false}

quick:
  - {data: vehicle, algo: *networks, repeats: 3, param: &small {width: 32, max_epochs: 8}}
  - {data: vehicle, algo: *peer, repeats: 3}
  - {data: vehicle, algo: *robust, repeats: 3, param: *small}
  - {data: yeast, cost: f1, algo: *labels, repeats: 2,
     param: {width: 32, max_epochs: 8, standardise: false, C: 1}}

tables:
  cost:
    title: Test cost
    data: *digits
    cost: random
    columns: [constant, dnn, abod-dnn, aosr-dnn, csdnn, auxcst]
  pairs:
    title: Paired tests on cost
    data: *digits
    cost: random
    test: paired-t
    columns: [csdnn vs aosr-dnn, csdnn vs abod-dnn, auxcst vs aosr-dnn, csdnn vs constant]
  twin-pairs:
    title: Against the cost-blind network, on cost
    data: *digits
    cost: random
    test: paired-t
    columns: [abod-dnn vs dnn, aosr-dnn vs dnn, csdnn vs dnn, auxcst vs dnn, constant vs dnn]
  error:
    title: Test error (mlp is scikit-learn's MLPClassifier)
    data: *digits
    cost: random
    metric: error
    columns: [constant, mlp, dnn, abod-dnn, aosr-dnn, csdnn, auxcst]
  error-pairs:
    title: The cost-blind network against scikit-learn's, on error
    data: *digits
    cost: random
    metric: error
    columns: [dnn vs mlp, dnn vs constant]
  certified:
    title: Certified cost, when each feature may move by 1% of its range
    cost: random
    metric: certified_cost
    data: [optdigits, usps]
    columns: [dnn, blind-robust-dnn, robust-dnn]
  certified-pairs:
    title: Paired tests on the certified cost
    cost: random
    metric: certified_cost
    data: [optdigits, usps]
    columns: [robust-dnn vs blind-robust-dnn, blind-robust-dnn vs dnn, robust-dnn vs dnn]
  unperturbed-pairs:
    title: The price of robustness, in test cost with no perturbation
    cost: random
    data: [optdigits, usps]
    columns: [robust-dnn vs blind-robust-dnn, robust-dnn vs dnn, robust-dnn vs constant]
  f1:
    title: F1
    cost: f1
    metric: f1
    data: [scene, yeast]
    columns: *labels
  f1-pairs:
    title: Paired tests on F1
    cost: f1
    metric: f1
    data: [scene, yeast]
    columns: [facle vs blind-facle, surrogate-dnn vs blind-surrogate-dnn, facle vs br,
              surrogate-dnn vs br, br vs constant]

claims:
  - claim: CSDNN beats AOSR-DNN.
    rules:
      - {table: pairs, columns: csdnn vs aosr-dnn, outcome: better, at-least: 50%}
      - {table: pairs, columns: csdnn vs aosr-dnn, outcome: not worse, at-least: 100%}
  - claim: CSDNN beats ABOD-DNN.
    rules:
      - {table: pairs, columns: csdnn vs abod-dnn, outcome: better, at-least: 50%}
      - {table: pairs, columns: csdnn vs abod-dnn, outcome: not worse, at-least: 100%}
  - claim: The cost-blind network is as accurate as scikit-learn's.
    kind: own check
    rules:
      - {table: error-pairs, columns: dnn vs mlp, outcome: not worse, at-least: 100%}
  - claim: Costs lower the robust network's certified cost.
    kind: own check
    rules:
      - table: certified-pairs
        columns: robust-dnn vs blind-robust-dnn
        outcome: better
        at-least: 100%
  - claim: FaCLE has a higher F1 when trained for F1 than for the Hamming loss.
    kind: own check
    rules:
      - {table: f1-pairs, columns: facle vs blind-facle, outcome: better, at-least: 100%}
  - claim: The local surrogate has a higher F1 when trained for F1 than for the Hamming loss.
    kind: own check
    rules:
      - table: f1-pairs
        columns: surrogate-dnn vs blind-surrogate-dnn
        outcome: better
        at-least: 100%

differences:
  - The paper's image sets are not in the catalog. These sets of digits are smaller and easier, and
    we have no figures from the paper, so only the direction of its claims is checked.
  - An imbalanced set lacks 70% of the digits 2, 4, 5 and 7, in its training and test parts alike.
  - Every network has the defaults, which were settled on other data sets. They are two layers of
    128 ReLU units, dropout, AdamW and at most 60 epochs. The authors' code has sigmoid layers and
    plain gradient descent, which pre-training is likelier to help.
  - A tenth of the training part picks the epoch, where the authors' code picks it on the test set.
  - CSDNN's pre-training takes 14 of its 60 epochs. A validation part chooses its beta from three
    values, and it is then trained again; the other networks are not tuned.
  - MLPClassifier has its defaults, and binary relevance a logistic regression whose C the validation
    part chooses.

findings:
  - >-
    Pre-training shows no gain here. CSDNN is level with AOSR-DNN on all four sets, though its mean
    is lower on each. ABOD-DNN is level with it on three, and cheaper on usps-imbalanced, where the
    Bayes decision also makes the most errors.
  - >-
    Ten splits can show only large gains, so this is weak evidence against the paper. The authors' code
    also differs in that it can corrupt the autoencoder's inputs, and fine-tunes with the hinge loss.
  - >-
    Nearly all of robust-dnn's gain over dnn comes from robust training, which its cost-blind twin
    has too. The costs lower the certified cost significantly on neither set. Our
    alpha is 0.02, where the code of Zhang and Evans has 1.
  - >-
    On scene, most of the gain of FaCLE and the local surrogate over binary relevance is there when
    they are trained for the Hamming loss. Training for F1 adds to it significantly, except for
    FaCLE on scene.
  - >-
    Interval bounds are loose for a network that was not trained on them, so dnn's certified cost
    says what can be proved, not what an attack would do.
