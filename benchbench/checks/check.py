"""Run all checks on a method."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Literal

from benchbench.checks import contract, degenerate, error_rates, symmetry
from benchbench.checks.harness import MethodHarness, MethodRunError
from benchbench.checks.report import CheckOutcome, CheckReport, CheckResult, Verdict
from benchbench.engine.execute.supervisor import Activity, Supervisor, WorkerFailure
from benchbench.inference.method import Method, Permutations, configure_method
from benchbench.kernels.threads import use_threads
from benchbench.model.errors import InputError, NotApplicableError
from benchbench.plugins.plugin import Transform
from benchbench.plugins.project import PluginSpec, Project
from benchbench.plugins.serialization import deserialize_work, serialize_work

CHECK_PERMUTATIONS = 99

type CheckSupervisor = Supervisor[str, CheckOutcome | MethodRunError]

CHECKS: dict[str, Callable[[MethodHarness], CheckOutcome]] = {
    "output": contract.check_output,
    "input": contract.check_input_unchanged,
    "seed": contract.check_reproducibility,
    "order": symmetry.check_order_invariance,
    "swap": symmetry.check_group_swap,
    "effect": error_rates.check_effect,
    "calibration": error_rates.check_calibration,
    "correlation": error_rates.check_correlation,
    "null": error_rates.check_declared_null,
    "degenerate": degenerate.check_degenerate_input,
    "ties": degenerate.check_ties,
}
_VALIDITY_CHECKS = ("effect", "calibration", "correlation", "null", "ties")
# If the check of a key fails, the listed checks would be meaningless and are skipped.
_DEPENDENT_CHECKS = {"input": tuple(CHECKS), "seed": ("order", "swap")}


def check(
    plugin: PluginSpec,
    *,
    options: Mapping[str, Any] | None = None,
    timeout: float = 120.0,
    permutations: Permutations = CHECK_PERMUTATIONS,
    analysis: str | Mapping[str, Any] | None = None,
    input: Transform | None = None,
    ties: Literal["count", "strict"] | None = None,
    ignore_blocks: bool | None = None,
    ignore_signs: bool | None = None,
    annotated_only: bool | None = None,
    label: str | None = None,
    **method_options: Any,
) -> CheckReport:
    """Run the checks that every built-in method passes.

    The checks use small seeded datasets to test the output's format, reproducibility, invariance
    to order, power, type I error and handling of degenerate input. A setting that is None keeps
    the method's default.

    Parameters
    ----------
    plugin : str, pathlib.Path or callable
        A registered name, a decorated function, or a Python file or YAML declaration, in which
        case all of its methods are checked.
    options : mapping, optional
        Method options and settings by name. They take precedence over keyword arguments.
    timeout : float, default 120
        The time limit of one method run, in seconds. The method runs in a subprocess, so a timeout
        or a crash is reported as a failed check.
    permutations : int or "auto", default 99
        The number of resamples of a permutation or rotation test.
    analysis : str or mapping, optional
        The analysis that tests a sample score; by default `moderated_t`.
    input : str, optional
        The transform of counts, such as `log_cpm`, instead of the one that the method declares.
    ties : {"count", "strict"}, optional
        Whether a permuted statistic that equals the observed one counts as extreme.
    ignore_blocks : bool, optional
        Hide pairs and blocks from the method.
    ignore_signs : bool, optional
        Hide the signs and weights of set members from the method.
    annotated_only : bool, optional
        Pass only the genes that belong to at least one set.
    label : str, optional
        The method's name in the report.
    **method_options
        The method's own options, such as `correlation` for `camera`.

    Returns
    -------
    CheckReport
        It is true if no check failed, and `report[name]` is the result of one check. In a test,
        call its `assert_passed()`.

    Raises
    ------
    InputError
        If the plugin cannot be loaded or an option is invalid. An error that the method raises
        is reported as a failed check.

    Examples
    --------
    >>> import benchbench as bb
    >>> report = bb.check("camera", correlation=0.01)
    >>> report["correlation"].verdict
    'reported'
    >>> report.assert_passed()
    """
    settings = {
        "permutations": permutations,
        "analysis": analysis,
        "input": input,
        "ties": ties,
        "ignore_blocks": ignore_blocks,
        "ignore_signs": ignore_signs,
        "annotated_only": annotated_only,
        "label": label,
    }
    arguments = {name: value for name, value in settings.items() if value is not None}
    arguments |= method_options | dict(options or {})
    return CheckReport(tuple(iter_check_results(plugin, arguments, timeout)))


def iter_check_results(
    plugin: PluginSpec, options: Mapping[str, Any], timeout: float
) -> Iterator[CheckResult]:
    """Yield each check's result as soon as it is available, for every method of `plugin`."""
    if not 0 < timeout < 1e8:
        raise InputError(
            f"`timeout` must be a number of seconds above 0 and below 1e8, got {timeout!r}."
        )
    defaults = {"permutations": CHECK_PERMUTATIONS, "details": True}
    plugins = Project(Path.cwd()).find_all("method", plugin)
    methods = [configure_method(method_plugin, options, defaults) for method_plugin in plugins]
    for method in methods:
        with closing(create_supervisor(method, timeout)) as supervisor:
            yield from run_checks(method, supervisor, timeout)


def create_supervisor(method: Method, timeout: float) -> CheckSupervisor:
    serialized_method = serialize_work(method, [stage.plugin for stage in method.stages])
    return Supervisor(partial(_create_check_handler, serialized_method), timeout)


def run_checks(
    method: Method, supervisor: CheckSupervisor, timeout: float
) -> Iterator[CheckResult]:
    skip_reasons: dict[str, str] = {}
    if method.tags.control:
        skip_reasons |= dict.fromkeys(_VALIDITY_CHECKS, "A control is exempt.")
    for name in CHECKS:
        if name in skip_reasons:
            yield CheckResult(method.label, name, "skipped", skip_reasons[name])
            continue
        dependent_checks = _DEPENDENT_CHECKS.get(name, ())
        verdict: Verdict
        outcome = supervisor.run(name)
        if isinstance(outcome, WorkerFailure):
            verdict = "failed"
            explanation = _describe_failure(outcome, timeout)
            dependent_checks = tuple(CHECKS)
        elif isinstance(outcome, MethodRunError):
            verdict = "failed"
            explanation = str(outcome)
            if name == "output":
                dependent_checks = tuple(CHECKS)
        else:
            verdict, explanation = outcome
        if verdict == "failed":
            skip_reasons = dict.fromkeys(dependent_checks, f"Fix `{name}` first.") | skip_reasons
        yield CheckResult(method.label, name, verdict, explanation)


def _create_check_handler(
    serialized_method: bytes, activity: Activity
) -> Callable[[str], CheckOutcome | MethodRunError]:
    """Return the function that runs a check, by name, in the worker process."""
    harness = MethodHarness(deserialize_work(serialized_method), activity)

    def run_check(name: str) -> CheckOutcome | MethodRunError:
        try:
            with use_threads(1):
                return CHECKS[name](harness)
        except NotApplicableError as error:
            return "failed", f"It does not apply to ordinary test data: {error}"
        except MethodRunError as error:
            return error

    return run_check


def _describe_failure(failure: WorkerFailure, timeout: float) -> str:
    if failure.row is None:
        return f"Outside any method run, {failure.message}."
    if failure.kind == "timeout":
        return (
            f"{failure.description}: the method exceeded the timeout of {timeout:g} s. Look for an "
            "infinite loop or, if the method is that slow, increase --timeout."
        )
    return f"{failure.description}: {failure.message}."
