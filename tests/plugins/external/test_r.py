"""Test R functions as methods."""

import numpy as np
import pytest

import benchbench as bb
from benchbench.plugins.project import load_file
from tests.plugins.project import EXPR, MEANS, SAMPLES, SETS, assert_close, enrich, score
from tests.support import ROOT, needs_r

pytestmark = needs_r

R_CAMERA = ROOT / "methods" / "r_camera.yaml"


def load_r_plugin(project, code, keys="kind: test\nnull: competitive"):
    project.write("methods/mine.R", code)
    path = project.write(
        "methods/mine.yaml", f"format: 1\nr: {{file: mine.R, function: f}}\n{keys}"
    )
    return load_file(path)[0]


@pytest.mark.slow
def test_r_camera_matches_builtin_on_two_workers(project):
    run = project.run(str(R_CAMERA), {"camera": {"correlation": 0.01}}, jobs=2, replicates=40)
    r_result, python_result = (
        run.results(m).set_index(["trial", "set"]) for m in ("r_camera", "camera")
    )
    assert len(python_result) == 120
    assert_close(r_result.loc[python_result.index, "p_value"], python_result["p_value"])


def test_r_camera_matches_builtin_with_pairs_options_and_counts():
    (r_camera,) = load_file(R_CAMERA)
    counts = {"expr": np.round(2**EXPR), "scale": "counts"}
    for keywords in [{}, {"block": "pair"}, {"correlation": 0.1}, counts]:
        keywords = {"correlation": 0.01, "filter": "none"} | keywords
        r_result, python_result = enrich(r_camera, **keywords), enrich("camera", **keywords)
        assert_close(r_result["p_value"], python_result["p_value"])
        assert list(r_result["direction"]) == list(python_result["direction"])


def test_r_function_receives_design_contrast_and_weights(project):
    code = """
        f <- function(expression, sets, design, contrast, set_weights) {
          weights <- replace(numeric(nrow(expression)), sets[[1]], set_weights[[1]])
          limma::fry(expression, sets, design, which(contrast == 1), gene.weights = weights)$PValue
        }
    """
    keys = "kind: test\nnull: self-contained\ndesigns: contrast\n"
    plugin = load_r_plugin(
        project, code, f"{keys}inputs: [expression, sets, design, contrast, set_weights]"
    )
    sample_table = SAMPLES.assign(age=[31, 45, 52, 38, 60, 47, 29, 55])
    inputs = (
        EXPR,
        sample_table,
        {"signed": dict(zip(EXPR.index, [2, -1, 1, -1, 0.5], strict=False))},
    )
    settings = {"design": "~ age + group", "contrast": "age"}
    r_result, python_result = (
        bb.enrich(*inputs, method=method, **settings) for method in (plugin, "fry")
    )
    assert_close(r_result["p_value"], python_result["p_value"])


def test_one_process_serves_many_trials_and_its_start_is_not_timed(project):
    code = """
        calls <- 0
        f <- function(sets, ...) {
          calls <<- calls + 1
          data.frame(p_value = rep(0.5, length(sets)), process = Sys.getpid(), call = calls)
        }
    """
    load_r_plugin(project, code)
    results = project.run("mine", evaluators=["runtime"]).results()
    assert results["process"].nunique() == 1
    # The first call, which starts R and loads its packages, is not timed.
    assert sorted(set(results["call"])) == [2, 3, 4]


def test_scores_are_aligned_by_name_despite_printed_output(project):
    code = """
        f <- function(expression, sets) {
          cat("no end of line"); message("a message"); warning("a warning")
          t(sapply(rev(sets), function(rows) colMeans(expression[rows, ])))[, 8:1]
        }
    """
    assert_close(score(load_r_plugin(project, code, "kind: score")), MEANS)


def test_names_and_options_are_not_evaluated_by_r_or_a_shell(project):
    code = """
        f <- function(expression, sets, text, evaluate) {
          if (evaluate) system(paste("echo", text), ignore.stdout = TRUE)
          stopifnot(identical(names(sets), text))
          t(sapply(sets, function(rows) colMeans(expression[rows, ])))
        }
    """
    # The path is absolute, because R runs in a temporary directory that is deleted.
    marker = project.directory / "injected"
    text = f"$(touch '{marker}') #\"); file.create('{marker}'); (\""
    plugin = load_r_plugin(project, code, "kind: score\noptions: {text: plain, evaluate: false}")
    sets = {text: SETS["first"]}
    assert list(bb.score(EXPR, sets, method=plugin, text=text).index) == [text]
    assert not marker.exists()
    # Positive control: the same text creates the marker if it reaches a shell.
    bb.score(EXPR, sets, method=plugin, text=text, evaluate=True)
    assert marker.exists()


def test_r_statistic_gets_permutation_p_values(project):
    code = """
        f <- function(expression, sets, labelings) {
          means <- t(sapply(sets, function(rows) colMeans(expression[rows, ])))
          means %*% (labelings / 4 - (1 - labelings) / 4)
        }
    """
    r_result = enrich(
        load_r_plugin(project, code, "kind: statistic\nnull: self-contained\ntail: absolute")
    )
    python_result = enrich(ROOT / "methods" / "mean_shift.py")
    assert_close(r_result[["statistic", "p_value"]], python_result[["statistic", "p_value"]])


def test_inputs_and_options_arrive_as_documented_and_r_is_seeded(project):
    code = """
        f <- function(sets, case, blocks, weights, ranking, permutations, flag, sizes, text, none) {
          stopifnot(
            identical(case, rep(c(FALSE, TRUE), 4)), identical(blocks, factor(rep(1:4, each = 2))),
            is.null(weights), identical(names(ranking)[sets$first], paste0("g", 0:9)),
            permutations == 7, isTRUE(flag), sizes == c(1, 2.5), text == '"); q() #', is.null(none)
          )
          runif(length(sets))
        }
    """
    keys = (
        "kind: test\nnull: both\ninputs: [sets, case, blocks, weights, ranking, permutations]\n"
        "options: {flag: true, sizes: [1, 2.5], text: plain, none: null}"
    )
    method = load_r_plugin(project, code, keys)
    keywords = {"block": "pair", "permutations": 7, "keep_order": True, "text": '"); q() #'}
    first, repeated, other_seed = (
        list(enrich(method, seed=s, **keywords)["p_value"]) for s in (1, 1, 2)
    )
    assert first == repeated != other_seed


def test_r_error_is_reported_and_next_call_succeeds(project):
    code = """
        source("lib/helper.R")
        f <- function(sets, failure_mode, ...) {
          if (failure_mode == "stop") fail()
          if (failure_mode == "quit") quit(status = 7)
          rep(0.5, length(sets))
        }
    """
    helper = project.write(
        "methods/lib/helper.R", 'fail <- function() {\n  print("so far")\n  stop("test failure")\n}'
    )
    method = load_r_plugin(project, code, "kind: test\nnull: both\noptions: {failure_mode: none}")
    for failure_mode, expected_text in [
        ("stop", [f"test failure ({helper}:3)", "so far"]),
        ("quit", ["status 7"]),
    ]:
        with pytest.raises(bb.InputError) as exc_info:
            enrich(method, failure_mode=failure_mode)
        for part in ["mine.yaml:2: mine", *expected_text]:
            assert part in str(exc_info.value)
        assert list(enrich(method)["p_value"]) == [0.5] * len(SETS)


@pytest.mark.parametrize(
    ("code", "expected_text"),
    [
        ("library(notapackage)", "notapackage"),
        ("f <- function(...) )", ":1:20: unexpected"),  # R truncates a long path
        ("g <- function(...) 1", 'could not find function "f"'),
        ("f <- function(...) c(other = 0.5)", "other"),
        ("f <- function(...) data.frame(PValue = 1:3)", "p_value.*PValue"),
        ("f <- function(...) NULL", "(nothing|None)"),
    ],
)
def test_invalid_r_code_reports_declaration_and_cause(project, code, expected_text):
    with pytest.raises(bb.InputError, match=rf"mine\.yaml:2: mine .*{expected_text}"):
        enrich(load_r_plugin(project, code))


def test_run_summary_shows_r_error(project):
    load_r_plugin(project, 'f <- function(...) stop("test failure")')
    run = project.run("mine")
    assert run.failed_calls == 3
    assert f"test failure ({project.directory}/methods/mine.R:1)" in str(run)


def test_run_is_rejected_without_rscript(project, monkeypatch):
    load_r_plugin(project, "f <- function(...) 1")
    monkeypatch.setenv("PATH", str(project.directory))
    with pytest.raises(bb.InputError, match=r"Rscript.*PATH"):
        project.run("mine")


def test_option_with_integer_default_accepts_float(project):
    code = "f <- function(share, ...) rep(share, 3)"
    method = load_r_plugin(project, code, "kind: test\nnull: competitive\noptions: {share: 1}")
    assert_close(enrich(method, share=0.25)["p_value"], [0.25] * 3)
