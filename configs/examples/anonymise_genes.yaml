# Does a method stay calibrated on a real study when it cannot recognise the gene ids?
format: 1
name: anonymise_genes
seed: 1
source: {geo2kegg: {datasets: [GSE1297]}}
protocol: [anonymise_genes, {shuffle: {times: 20}}, rank_genes]
methods: [moderated_camera]
evaluators: [type1_error]
