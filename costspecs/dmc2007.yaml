# The formula of the task sheet, by which the contest was scored.
kind: matrix
description: The gains of the Data Mining Cup 2007, for printing coupon A, coupon B or none.
data: dmc2007
rows: truth
entries: gains
classes: [N, A, B]
matrix:
  - [0, -1, -1]
  - [0, 3, -1]
  - [0, -1, 6]
