# The adversarial methods on the standard suite, with valid methods and controls to compare with:
#   benchbench run tests/report/adversarial.yaml
# In figures/leaderboard.tsv, no adversarial method should lead or tie on a power criterion.
# Methods that permute are omitted, since they cost the most; test_adversarial_methods.py has them.
extends: standard
name: adversarial
description: Methods that are designed to lead the standard suite without being useful.
plugins: [adversarial_methods.py]
# Calibration alone must bar them.
check: false
formats: [svg]
methods:
  - frequent_genes
  - one_factor
  - forced_discovery
  - rejects_unequal_variances
  - conservative_impostor
  - common_targets
  - conditional_discovery
  - padded_discoveries
  - recognises_shape
  - claims_too_few_samples
  - timid
  - dodger
  - blank
  - camera
  - fry
  - random
  - gene_frequency
