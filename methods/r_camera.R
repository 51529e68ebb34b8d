r_camera <- function(expression, sets, design, weights, correlation) {
  result <- limma::camera(
    expression, sets, design,
    weights = weights, inter.gene.cor = correlation, sort = FALSE
  )
  # If no gene differs at all, camera has only rounding errors to compare.
  effects <- expression %*% solve(crossprod(design), t(design))[ncol(design), ]
  if (all(abs(effects) < 1e-10)) result$PValue <- 1
  data.frame(p_value = result$PValue, direction = result$Direction, row.names = rownames(result))
}
