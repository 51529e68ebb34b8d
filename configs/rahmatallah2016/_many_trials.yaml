# 200 and not 199: with p = (b + 1) / (B + 1) and a strict p < 0.05, 199 would test at 0.045.
extends: _methods.yaml
permutations: 200
notes:
  - >-
    Shortcut: 200 permutations or rotations in place of 1,000, but for the KS test. The level stays at
    10 / 201 = 0.0498, and a little power is lost.
quick: {permutations: 40}
