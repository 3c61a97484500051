# The contest had no prices. A letter is free here, so that all 800 places are filled.
kind: matrix
description: An owner of a caravan policy who gets a letter gains 1. Use it with --capacity 1=800.
data: coil2000
rows: truth
entries: gains
classes: ["0", "1"]
matrix:
  - [0, 0]
  - [0, 1]
