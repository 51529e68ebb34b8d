# limma's tests under any design: Rscript limma_designs.R DIRECTORY FORMULA CONTRAST
# DIRECTORY holds expr.tsv, samples.tsv and sets.tsv (set, gene, weight); limma.tsv is written there.
suppressMessages(library(limma))
arguments <- commandArgs(TRUE)
setwd(arguments[1])
read_table <- function(file, ...) read.delim(file, check.names = FALSE, ...)
y <- as.matrix(read_table("expr.tsv", row.names = 1))
design <- model.matrix(as.formula(arguments[2]), read_table("samples.tsv", row.names = 1))
colnames(design) <- make.names(colnames(design))
contrast <- makeContrasts(contrasts = arguments[3], levels = design)[, 1]
# limma's numbers differ a little between a column's number and the same contrast as a vector.
if (sum(contrast != 0) == 1) contrast <- which(contrast != 0)
members <- read_table("sets.tsv", colClasses = c("character", "character", "numeric"))
by_set <- split(members, factor(members$set, unique(members$set)))
sets <- lapply(by_set, function(entry) match(entry$gene, rownames(y)))
if (all(y == round(y))) y <- voom(y, design, lib.size = colSums(y) * edgeR::calcNormFactors(y))

rotations <- 1999
run_weighted <- function(test, ...) {
  Map(function(rows, entry) test(y, rows, design, contrast, gene.weights = entry$weight, ...), sets, by_set)
}
set.seed(1)
results <- data.frame(row.names = names(sets))
results$camera <- camera(y, sets, design, contrast, inter.gene.cor = NA, sort = FALSE)$PValue
results$camera_fixed <- camera(y, sets, design, contrast, sort = FALSE)$PValue
results[c("fry", "fry_mixed")] <- fry(y, sets, design, contrast, sort = "none")[c("PValue", "PValue.Mixed")]
results$roast <- mroast(y, sets, design, contrast, nrot = rotations, sort = "none", midp = FALSE)$PValue
results$romer_up <- romer(as.matrix(y), sets, design, contrast, nrot = rotations)[, "Up"]
results[c("weighted_fry", "weighted_fry_mixed")] <- t(mapply(function(rows, entry) {
  weights <- replace(numeric(nrow(y)), rows, entry$weight)
  unlist(fry(y, list(rows), design, contrast, gene.weights = weights)[c("PValue", "PValue.Mixed")])
}, sets, by_set))
for (statistic in arguments[-(1:3)]) {
  tests <- run_weighted(roast, set.statistic = statistic, nrot = rotations)
  results[paste0("weighted_roast_", statistic, c("", "_mixed"))] <-
    t(sapply(tests, function(entry) entry$p.value$P.Value[3:4]))
}
write.table(results, "limma.tsv", sep = "\t", quote = FALSE, col.names = NA)
