# A worked example: an R function. It needs R with limma.
format: 1
description: limma's camera, called through R.
citation: Wu and Smyth (2012) Nucleic Acids Research 40:e133
kind: test
designs: contrast
null: competitive
independent_genes: true

r: {file: r_camera.R, function: r_camera}
inputs: [expression, sets, design, weights]
options: {correlation: 0.01}
