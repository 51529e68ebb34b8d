# Prints, on one line, the versions of R, of BENCHBENCH_PACKAGES and of their dependencies.
pending <- strsplit(Sys.getenv("BENCHBENCH_PACKAGES"), " ", fixed = TRUE)[[1]]
versions <- c(R = R.version.string)
while (length(pending)) {
  file <- system.file("Meta", "package.rds", package = pending[1])
  metadata <- if (nzchar(file)) readRDS(file)
  versions[pending[1]] <- if (is.null(metadata)) "absent" else metadata$DESCRIPTION[["Version"]]
  pending <- setdiff(c(pending, names(metadata$Depends), names(metadata$Imports)), names(versions))
}
cat("\n", paste(names(versions), versions), "\n")
