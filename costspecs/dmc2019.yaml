kind: matrix
description: The gains of the Data Mining Cup 2019, in euros. Predicting 1 accuses a customer.
data: dmc2019
rows: truth
entries: gains
classes: ["0", "1"]
matrix:
  - [0, -25]
  - [-5, 5]
