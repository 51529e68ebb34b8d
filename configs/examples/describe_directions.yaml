# Do independent studies of one stimulus confirm each other's discoveries? The step records each
# set's direction in each study. These are two studies of dexamethasone.
format: 1
name: describe_directions
seed: 1
source: {pathway_perturbation: {datasets: [GSE137535_dexamethasone, airway_dexamethasone]}}
protocol: [describe_directions, swap_labels]
methods: [camera, fry]
evaluators: [cross_study_replication]
