kind: matrix
rows: truth
classes: [repaid, default]
actions: [approve, decline]
unit: EUR
matrix:
  - [0, 0.1 * amount]    # the interest that is lost
  - [0.6 * amount, 0]    # the part that is never recovered
uses: {approve: amount}
