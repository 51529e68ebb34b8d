# The scenario has 5 cases and 15 controls; the step keeps 5 of each.
format: 1
name: equal_groups
seed: 1
source: unequal_groups
replicates: 100
protocol: [equal_groups]
methods: [gsva, camera, fry]
evaluators: [power, type1_error]
