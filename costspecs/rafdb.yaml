# The prices are those of Chen, Zaharia and Zou (FrugalML, 2020), in USD for 10,000 images.
kind: columns
description: A wrong answer costs 1. Each service has a price, which --budget limits.
data: rafdb
columns: [free, facepp, microsoft, google]
let:
  base: 0.001   # the free model is always asked, since its answer and confidence are the features
uses:
  free: base
  facepp: base + 5
  microsoft: base + 10
  google: base + 15
