# Times the R packages. Each input line gives a job, a directory and a permutation count.
suppressPackageStartupMessages({library(limma); library(edgeR)})

load_workload <- function(directory) {
  samples <- read.delim(file.path(directory, "samples.tsv"), row.names = 1)
  genes <- readLines(file.path(directory, "genes.txt"))
  values <- readBin(file.path(directory, "expr.bin"), "double", length(genes) * nrow(samples))
  lines <- strsplit(readLines(file.path(directory, "sets.gmt")), "\t")
  if (!is.null(samples$group)) samples$case <- as.numeric(samples$group == "case")
  formula <- if (is.null(samples$block)) ~case else ~block + case
  if (file.exists(formula_file <- file.path(directory, "formula"))) formula <- as.formula(readLines(formula_file))
  list(
    x = matrix(values, length(genes), byrow = TRUE, dimnames = list(genes, rownames(samples))),
    sets = setNames(lapply(lines, `[`, -(1:2)), sapply(lines, `[`, 1)),
    design = model.matrix(formula, samples),
    case = samples$case,
    is_counts = file.exists(file.path(directory, "counts"))
  )
}

run_voom <- function(workload) voom(calcNormFactors(DGEList(workload$x)), workload$design)
get_log_values <- function(workload) if (workload$is_counts) run_voom(workload) else workload$x
index_sets <- function(workload) ids2indices(workload$sets, rownames(workload$x))
get_gene_weights <- function(workload) rep_len(c(1, -1, 2), nrow(workload$x))
make_score_job <- function(method) function(workload, n_resamples) {
  kernel <- if (workload$is_counts) "Poisson" else "Gaussian"
  GSVA::gsva(workload$x, workload$sets, method = method, kcdf = kernel, verbose = FALSE)[names(workload$sets), ]
}

jobs <- list(
  gsva = make_score_job("gsva"), ssgsea = make_score_job("ssgsea"), plage = make_score_job("plage"), zscore = make_score_job("zscore"),
  camera = function(workload, n_resamples) camera(get_log_values(workload), index_sets(workload), workload$design, sort = FALSE)$PValue,
  camera_estimated = function(workload, n_resamples)
    camera(get_log_values(workload), index_sets(workload), workload$design, inter.gene.cor = NA, sort = FALSE)$PValue,
  fry = function(workload, n_resamples) fry(get_log_values(workload), index_sets(workload), workload$design, sort = "none")$PValue,
  roast = function(workload, n_resamples) mroast(get_log_values(workload), index_sets(workload), workload$design, nrot = n_resamples, sort = "none")$PValue,
  fry_weighted = function(workload, n_resamples)
    fry(get_log_values(workload), index_sets(workload), workload$design, gene.weights = get_gene_weights(workload), sort = "none")$PValue,
  roast_weighted = function(workload, n_resamples)
    mroast(get_log_values(workload), index_sets(workload), workload$design, gene.weights = get_gene_weights(workload), nrot = n_resamples, sort = "none")$PValue,
  romer = function(workload, n_resamples) romer(if (workload$is_counts) run_voom(workload)$E else workload$x, index_sets(workload), workload$design, nrot = n_resamples)[, "Up"],
  ora = function(workload, n_resamples) {
    p <- eBayes(lmFit(get_log_values(workload), workload$design))$p.value[, ncol(workload$design)]
    de <- p.adjust(p, "BH") < 0.05
    members <- index_sets(workload)
    hits <- vapply(members, function(rows) sum(de[rows]), 0)
    phyper(hits - 1, sum(de), sum(!de), lengths(members), lower.tail = FALSE)
  },
  voom = function(workload, n_resamples) run_voom(workload)$weights,
  voom_values = function(workload, n_resamples) run_voom(workload)$E,
  edger = function(workload, n_resamples) {
    y <- calcNormFactors(DGEList(workload$x, group = workload$case))
    exactTest(estimateTagwiseDisp(estimateCommonDisp(y)))$table$PValue
  }
)

input <- file("stdin", "r")
loaded_directory <- ""
while (length(line <- readLines(input, 1))) {
  fields <- strsplit(line, "\t")[[1]]
  if (fields[2] != loaded_directory) workload <- load_workload(loaded_directory <- fields[2])
  start_time <- Sys.time()
  invisible(capture.output(result <- suppressWarnings(jobs[[fields[1]]](workload, as.integer(fields[3])))))
  seconds <- as.numeric(Sys.time() - start_time, units = "secs")
  writeBin(as.numeric(t(result)), file.path(fields[2], "result.bin"))
  cat(seconds, "\n")
  flush(stdout())
}
