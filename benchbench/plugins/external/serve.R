# Calls one R function for benchbench, once for each line on the standard input.
# r_messages.py describes the messages. Only the user's code uses the global environment.
local(envir = new.env(parent = baseenv()), {
  scratch <- getwd()
  get_setting <- function(name) Sys.getenv(paste0("BENCHBENCH_", name))

  read_vectors <- function(path) {
    input <- file(path, "rb")
    on.exit(close(input))
    vectors <- list()
    while (length(header <- readBin(input, "integer", 3))) {
      name <- readBin(input, "character")
      type <- c("", "double", "integer", "logical", "character")[header[1] + 1]
      value <- if (nzchar(type)) readBin(input, type, header[2])
      if (is.character(value)) Encoding(value) <- "UTF-8"
      vectors[name] <- list(value)
    }
    vectors
  }

  write_vectors <- function(vectors, path) {
    output <- file(path, "wb")
    on.exit(close(output))
    for (name in names(vectors)) {
      value <- vectors[[name]]
      if (is.null(value)) next
      is_text <- is.character(value) || is.factor(value)
      if (is_text) value <- enc2utf8(ifelse(is.na(value), "", as.character(value)))
      content <- writeBin(as.vector(value, if (is_text) "character" else "double"), raw(), useBytes = TRUE)
      writeBin(c(if (is_text) 4L else 1L, length(value), length(content)), output)
      writeBin(enc2utf8(name), output, useBytes = TRUE)
      writeBin(content, output)
    }
  }

  convert_input <- function(name, value, request) {
    if (is.null(value)) return(NULL)
    genes <- request[["genes"]]
    samples <- request[["samples"]]
    switch(name,
      expression = , weights = matrix(value, length(genes), dimnames = list(genes, samples)),
      design = , labelings = matrix(value, length(samples), dimnames = list(samples, NULL)),
      contrast = drop(matrix(value, ncol = request[["tested"]])),
      sets = , set_weights = {
        set_indices <- rep.int(seq_along(request[["sizes"]]), request[["sizes"]])
        split(value, structure(set_indices, levels = request[["sets"]], class = "factor"))
      },
      ranking = structure(value, names = genes),
      blocks = factor(value + 1L),
      value
    )
  }

  convert_result <- function(result) {
    if (isS4(result)) result <- as.matrix(result)
    if (!is.list(result)) {
      return(list(
        values = result, shape = dim(result), columns = if (is.matrix(result)) colnames(result),
        rows = if (is.matrix(result)) rownames(result) else names(result)
      ))
    }
    result <- as.data.frame(result, optional = TRUE)
    rows <- attr(result, "row.names")
    atomic_columns <- Filter(function(column) is.atomic(column) && length(column) == nrow(result), result)
    columns <- structure(as.list(atomic_columns), names = sprintf("column:%s", names(atomic_columns)))
    c(columns, list(rows = if (is.character(rows)) rows))
  }

  # Return the file and line of the innermost call in the user's files.
  find_error_location <- function(calls) {
    for (call in rev(calls)) {
      reference <- attr(call, "srcref")
      file <- attr(reference, "srcfile")
      if (is.null(file$filename)) next
      path <- file$filename
      if (!file.exists(path)) path <- file.path(file$wd, path)
      path <- normalizePath(path, mustWork = FALSE)
      if (startsWith(path, scratch)) return(sprintf(" (%s:%d)", path, reference[1]))
    }
    ""
  }

  is_loaded <- FALSE
  set_seed <- function(number) set.seed(number, "Mersenne-Twister", "Inversion", "Rejection")
  handle_request <- function() {
    setwd(get_setting("HOME"))
    if (!is_loaded) {
      set_seed(0)
      source(get_setting("SCRIPT"), keep.source = TRUE)
      is_loaded <<- TRUE
    }
    request <- read_vectors(file.path(scratch, "request"))
    arguments <- request[grepl(":", names(request), fixed = TRUE)]
    is_input <- startsWith(names(arguments), "input:")
    names(arguments) <- sub("^[a-z]+:", "", names(arguments))
    for (name in names(arguments)[is_input]) {
      arguments[name] <- list(convert_input(name, arguments[[name]], request))
    }
    # Passed by name, so that an error's call does not deparse the whole matrix.
    symbols <- sapply(names(arguments), as.name, simplify = FALSE)
    call <- as.call(c(as.name(get_setting("FUNCTION")), symbols))
    set_seed(request[["seed"]])
    write_vectors(convert_result(eval(call, arguments, globalenv())), file.path(scratch, "reply"))
  }

  options(keep.source = TRUE, warn = 1)
  signals <- file("stdin", "r")
  while (length(readLines(signals, 1))) {
    location <- ""
    tryCatch(
      withCallingHandlers(handle_request(), error = function(error) location <<- find_error_location(sys.calls())),
      error = function(error) {
        reason <- paste0(trimws(conditionMessage(error)), location)
        write_vectors(list(error = reason), file.path(scratch, "reply"))
      }
    )
    while (sink.number() > 0) sink()
    cat(get_setting("TOKEN"), "\n", sep = "")
    flush(stdout())
  }
  unlink(scratch, recursive = TRUE)
})
