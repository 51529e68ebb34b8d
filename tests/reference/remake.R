# Makes the expected outputs of a reference suite from its inputs: Rscript remake.R SUITE OUT
#
# It makes each file that index.tsv lists and that has a generator below, and prints those without.
# Debian has none of the other files' packages; index.tsv gives their versions and settings.
# A gene table gets every gene here, where the stored one may keep only some.
suppressMessages({library(limma); library(edgeR); library(GSVA)})
arguments <- commandArgs(TRUE)
read_input <- function(...) read.delim(file.path(arguments[1], ...), check.names = FALSE)

read_case <- function(name) {
  table <- read_input(name, "expr.tsv")
  expr <- as.matrix(data.frame(table[-1], row.names = table[[1]], check.names = FALSE))
  samples <- read_input(name, "samples.tsv")
  samples <- samples[match(colnames(expr), samples[[1]]), ]
  is_case <- samples$group == "case"
  design <- if (is.null(samples$block)) model.matrix(~is_case) else
    model.matrix(~ factor(samples$block) + is_case)
  lines <- strsplit(readLines(file.path(arguments[1], name, "sets.gmt")), "\t")
  sets <- setNames(lapply(lines, function(entry) intersect(entry[-(1:2)], rownames(expr))), sapply(lines, `[`, 1))
  is_counts <- startsWith(name, "counts")
  counts <- if (is_counts) calcNormFactors(DGEList(expr, group = is_case))
  y <- if (is_counts) voom(counts, design) else expr
  list(expr = expr, y = y, counts = counts, design = design, sets = sets, rows = ids2indices(sets, rownames(expr)))
}

make_set_table <- function(case, ...) data.frame(set = names(case$sets), size = lengths(case$sets), ...)
make_keyed_table <- function(key, matrix) setNames(data.frame(rownames(matrix), matrix), c(key, colnames(matrix)))
make_signed_table <- function(case, result, df) {
  size <- qt(result$PValue / 2, df, lower.tail = FALSE)
  make_set_table(case, statistic = ifelse(result$Direction == "Up", size, -size), p_value = result$PValue)
}
fit_moderated <- function(case, y, key, trend = FALSE) {
  fit <- eBayes(lmFit(y, case$design), trend = trend)
  last <- ncol(case$design)
  make_keyed_table(key, cbind(log_fc = fit$coefficients[, last], statistic = fit$t[, last], p_value = fit$p.value[, last]))
}
get_residual_df <- function(case) nrow(case$design) - ncol(case$design)
compute_scores <- function(case, ...) gsva(case$expr, case$sets, verbose = FALSE, ...)
make_score_generator <- function(...) function(case, n_resamples) make_keyed_table("set", compute_scores(case, ...))
make_camera_generator <- function(correlation, ranks) function(case, n_resamples) {
  result <- camera(case$y, case$rows, case$design, inter.gene.cor = correlation, use.ranks = ranks, sort = FALSE)
  make_signed_table(case, result, if (is.na(correlation)) get_residual_df(case) else if (ranks) Inf else nrow(case$expr) - 2)
}
make_roast_generator <- function(statistic, column) function(case, n_resamples) {
  result <- mroast(case$y, case$rows, case$design, set.statistic = statistic, nrot = n_resamples, midp = FALSE, sort = "none")
  make_set_table(case, p_value = result[[column]])
}
make_romer_generator <- function(statistic, mixed) function(case, n_resamples) {
  result <- romer(as.matrix(case$y), case$rows, case$design, set.statistic = statistic, nrot = n_resamples)
  if (mixed) make_set_table(case, p_value = result[, "Mixed"]) else make_set_table(case, p_up = result[, "Up"], p_down = result[, "Down"])
}
make_ora_generator <- function(annotated) function(case, n_resamples) {
  genes <- fit_moderated(case, case$y, "gene")
  universe <- if (annotated) unique(unlist(case$sets)) else genes$gene
  selected <- intersect(genes$gene[p.adjust(genes$p_value, "BH") < 0.05], universe)
  hits <- sapply(case$sets, function(entry) sum(entry %in% selected))
  unselected_count <- length(universe) - length(selected)
  make_set_table(case, statistic = hits, p_value = phyper(hits - 1, length(selected), unselected_count, lengths(case$sets), FALSE))
}
run_fry <- function(case) fry(case$y, case$rows, case$design, sort = "none")

generators <- list(
  limma = function(case, n_resamples) fit_moderated(case, case$y, "gene"),
  limma_trend = function(case, n_resamples) fit_moderated(case, case$y, "gene", trend = TRUE),
  voom_limma = function(case, n_resamples) fit_moderated(case, case$y, "gene"),
  voom_logcpm = function(case, n_resamples) make_keyed_table("gene", case$y$E),
  voom_weights = function(case, n_resamples) make_keyed_table("gene", structure(case$y$weights, dimnames = dimnames(case$expr))),
  norm_factors = function(case, n_resamples) {
    make_keyed_table("sample", cbind(lib_size = colSums(case$expr), tmm = case$counts$samples$norm.factors))
  },
  vst_edger = function(case, n_resamples) {
    dispersion <- estimateDisp(case$counts, case$design)$common.dispersion
    make_keyed_table("gene", cpm(case$counts, log = TRUE, prior.count = 0.5 / dispersion))
  },
  edger_exact_classic = function(case, n_resamples) {
    fitted <- estimateTagwiseDisp(estimateCommonDisp(case$counts))
    data.frame(gene = rownames(case$expr), p_value = exactTest(fitted)$table$PValue, dispersion = fitted$tagwise.dispersion)
  },
  camera = make_camera_generator(0.01, FALSE), camera_estimated = make_camera_generator(NA, FALSE),
  camera_ranks = make_camera_generator(0.01, TRUE), camera_ranks_estimated = make_camera_generator(NA, TRUE),
  fry = function(case, n_resamples) make_signed_table(case, run_fry(case), get_residual_df(case)),
  fry_mixed = function(case, n_resamples) make_set_table(case, p_value = run_fry(case)$PValue.Mixed),
  ora = make_ora_generator(FALSE), ora_annotated = make_ora_generator(TRUE),
  gsva_gaussian = make_score_generator(), gsva_gaussian_classic = make_score_generator(mx.diff = FALSE),
  gsva_poisson = make_score_generator(kcdf = "Poisson"), gsva_poisson_classic = make_score_generator(kcdf = "Poisson", mx.diff = FALSE),
  gsva_nokernel = make_score_generator(kcdf = "none"), gsva_nokernel_classic = make_score_generator(kcdf = "none", mx.diff = FALSE),
  gsva_limma = function(case, n_resamples) {
    fit_moderated(case, compute_scores(case, kcdf = if (is.null(case$counts)) "Gaussian" else "Poisson"), "set")[-2]
  },
  ssgsea = make_score_generator(method = "ssgsea"), ssgsea_raw = make_score_generator(method = "ssgsea", ssgsea.norm = FALSE),
  plage = make_score_generator(method = "plage"), zscore = make_score_generator(method = "zscore")
)
for (statistic in c("mean", "floormean", "mean50", "msq")) local({
  set_statistic <- statistic
  generators[paste0("roast_", set_statistic, c("", "_mixed"))] <<- list(make_roast_generator(set_statistic, "PValue"), make_roast_generator(set_statistic, "PValue.Mixed"))
  generators[paste0("romer_", set_statistic, c("", "_mixed"))] <<- list(make_romer_generator(set_statistic, FALSE), make_romer_generator(set_statistic, TRUE))
})

index <- read_input("index.tsv")
index$generator <- sub("\\.tsv$", "", basename(index$file))
for (name in unique(index$case)) {
  case <- read_case(name)
  dir.create(file.path(arguments[2], name, "expected"), recursive = TRUE, showWarnings = FALSE)
  for (row in which(index$case == name & index$generator %in% names(generators))) {
    set.seed(1)
    table <- generators[[index$generator[row]]](case, index$permutations[row])
    write.table(table, file.path(arguments[2], name, index$file[row]), sep = "\t", quote = FALSE, row.names = FALSE)
  }
}
cat("No generator:", setdiff(index$generator, names(generators)), "\n")
