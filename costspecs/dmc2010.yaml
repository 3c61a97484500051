# The organiser confirms the 5 euros. The 1.50 is from a second-hand account.
kind: matrix
description: The gains of the Data Mining Cup 2010, in euros. Predicting 0 sends a voucher.
data: dmc2010
rows: truth
entries: gains
classes: ["0", "1"]
matrix:
  - [1.5, 0]
  - [-5, 0]
