# The R equivalent of `benchbench enrich` or `score`. Arguments: METHOD DIRECTORY
arguments <- commandArgs(TRUE)
setwd(arguments[2])
x <- as.matrix(read.delim("expr.tsv", row.names = 1, check.names = FALSE))
lines <- strsplit(readLines("sets.gmt"), "\t")
sets <- setNames(lapply(lines, `[`, -(1:2)), sapply(lines, `[`, 1))
design <- model.matrix(~ I(read.delim("samples.tsv")$group == "case"))
index_sets <- function() limma::ids2indices(sets, rownames(x))
result <- switch(arguments[1],
  camera = limma::camera(x, index_sets(), design),
  fry = limma::fry(x, index_sets(), design),
  roast = limma::mroast(x, index_sets(), design, nrot = 1000),
  GSVA::gsva(x, sets, method = arguments[1], verbose = FALSE)
)
write.table(result, "r.tsv", sep = "\t")
