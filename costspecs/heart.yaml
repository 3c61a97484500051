# The matrix that comes with the Statlog heart data.
kind: matrix
description: A missed heart disease costs five times as much as a false alarm.
data: heart
rows: truth
classes: [absent, present]
matrix:
  - [0, 1]
  - [5, 0]
