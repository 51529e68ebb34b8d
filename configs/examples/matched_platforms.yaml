# Do scores from arrays agree with scores from RNA-seq of the same cell lines? This one downloads
# its data and gene sets on first use.
format: 1
name: matched_platforms
seed: 1
source: pickrell_huang
protocol: [matched_platforms]
methods: [ssgsea, zscore]
analysis: correlate_platforms
evaluators: [platform_correlation]
