# Does a method get the target's direction right? Case and control are swapped in a random half of
# the trials, so that always reporting "up" is right only by chance.
format: 1
name: swap_labels
seed: 1
source: {drug_response: {half: tuning}}
protocol:
  - repeat: {times: 2}
  - swap_labels
methods: [gsea_preranked]
evaluators: [target_power]
