"""Decorators that register a function as a plugin. The built-in plugins use them too.

A positional parameter without a default is an *input*, which the framework passes by name; each
decorator lists its available inputs. Parameters with defaults and keyword-only parameters are
*options*, which are validated against their annotations before a run starts.

Every decorator returns the function unchanged, and accepts these parameters:

name : str, optional
    The plugin's name. Defaults to the function's name.
check : callable, optional
    A function of some of the options that raises `InputError` for an invalid combination.
citation : str, optional
    The reference that reports list for the plugin.
"""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Literal, get_args, get_origin, get_type_hints

from benchbench.model.errors import PluginError, format_suggestion
from benchbench.model.metric import Metric
from benchbench.plugins.input_providers import (
    ANALYSIS_INPUTS,
    SCORE_INPUTS,
    STATISTIC_INPUTS,
    TEST_INPUTS,
)
from benchbench.plugins.plugin import (
    AnalysisTags,
    Designs,
    EvaluatorTags,
    FigureTags,
    Filtering,
    Function,
    Kind,
    MethodTags,
    Null,
    Order,
    Plugin,
    PluginTags,
    ProtocolTags,
    Tail,
    Transform,
)
from benchbench.plugins.registration import register_plugin

__all__ = ["analysis", "evaluator", "figure", "protocol", "score", "source", "statistic", "test"]


def _require_parentheses[**P, R](factory: Callable[P, R]) -> Callable[P, R]:
    """Make a decorator factory raise a clear error if it is applied directly to a function."""

    @wraps(factory)
    def create_decorator(*args: P.args, **kwargs: P.kwargs) -> R:
        if args:
            raise TypeError(
                f"write `@register.{factory.__name__}()` with parentheses, and pass any arguments "
                "by keyword"
            )
        return factory(*args, **kwargs)

    return create_decorator


@_require_parentheses
def score[F: Function](
    *,
    name: str | None = None,
    null: Null = "both",
    scale: Literal["log", "counts"] = "log",
    counts: Transform = "log_cpm",
    rows: Literal["sets", "genes"] = "sets",
    directional: bool = True,
    filter: Filtering = "needed",
    sparse: bool = False,
    uses_order: Order = "none",
    declares: Function | None = None,
    check: Function | None = None,
    citation: str = "",
) -> Callable[[F], F]:
    """Register a method that returns a sets × samples matrix of scores without using the labels.

    Inputs: `expression` (genes × samples), `sets`, `data` (the `Dataset`, for ids and gene
    lengths), `rng`, and `set_weights` (one weight for each of `sets.members`, or None). Only a
    method that requests `set_weights` accepts signed sets. A score is also a test, through an
    analysis of its
    scores.

    Parameters
    ----------
    null : {"competitive", "self-contained", "both"}
        The null hypothesis under which that test is evaluated.
    scale : {"log", "counts"}
        `log` accepts log values and transformed counts; `counts` accepts only counts.
    counts : str
        The transform that is applied to counts. `counts` leaves them unchanged.
    rows : {"sets", "genes"}
        `genes` if the method returns genes × samples.
    directional : bool
        Whether the sign of a result is the direction of change.
    filter : {"needed", "unless_fixed", "never"}
        Whether genes with low counts are removed from a user's data first, which makes a score
        depend on the other samples. `never` suits a score that reads only each sample's top genes;
        `unless_fixed` skips the filter if the user has fixed the `universe`.
    sparse : bool
        Whether the method scores each sample independently and accepts a scipy CSC matrix. Sparse
        data is then passed as `expression` in chunks of samples, possibly on several threads, and
        the input `gene_moments` holds each gene's mean and standard deviation over all samples.
        That input is None if `expression` is the whole dense matrix.
    uses_order : {"none", "genes", "samples"}
        The axis whose order, by the method's definition, affects the result even without ties. The
        framework fixes that order, and `benchbench.check` reports the dependence without failing.
    declares : callable, optional
        A function of some of the options that returns the tags which they override, such as
        `{"uses_order": "genes"}`.

    Examples
    --------
    >>> from benchbench import register
    >>> @register.score()
    ... def mean_expression(expression, sets):
    ...     return sets.mean(expression)
    """
    tags = MethodTags(
        "score", null, scale, counts, directional=directional, rows=rows, uses_order=uses_order,
        designs="any", filter=filter, sparse=sparse,
    )  # fmt: skip
    hooks = {"declares": declares, "check": check}
    return _create_decorator("method", name, citation, SCORE_INPUTS, hooks, tags)


@_require_parentheses
def test[F: Function](
    *,
    null: Null,
    name: str | None = None,
    scale: Literal["log", "counts"] = "log",
    counts: Transform = "voom",
    independent_genes: bool = False,
    directional: bool = True,
    blocks: bool = True,
    designs: Designs = "groups",
    control: bool = False,
    uses_order: Order = "none",
    declares: Function | None = None,
    check: Function | None = None,
    citation: str = "",
) -> Callable[[F], F]:
    """Register a method that returns a p-value for each set, as a `SetResult`, an array or a table.

    Inputs, in addition to those of `score`: `design`, `blocks` (integer codes, or None), `nuisance`
    (the untested columns of the design, or None for two groups), `weights` (voom weights, or None),
    `fit` (the moderated t fit), `ranking` (the user's gene statistics, or else the moderated t),
    `significance` (each gene's p-value and FDR, from the user's list or else from that t) and
    `variance_prior` (a function that fits a prior to gene variances).

    Inputs for resampling: `permute` and `rotate` convert a statistic of permuted labels to a
    result, and `null_labelings` yields the batches of permuted labels. For a method that resamples
    by itself, `permutations` is the number of resamples, and `adaptive` says whether it may draw
    more.

    Parameters
    ----------
    null, scale, counts, directional, uses_order, declares
        As for `score`.
    independent_genes : bool
        Whether the p-values assume that genes are independent, or nearly so.
    blocks : bool
        Whether the method supports paired and blocked designs. If not, they are rejected.
    designs : {"groups", "contrast", "any"}
        The supported designs: two groups, optionally in blocks; one contrast of a linear model; or
        also a term of several columns.
    control : bool
        Whether the method is a baseline for the metrics, and exempt from the validity checks.

    Examples
    --------
    >>> from scipy import stats
    >>> from benchbench import register
    >>> @register.test(null="competitive", independent_genes=True, directional=False)
    ... def rank_sum(ranking, sets):
    ...     return [stats.ranksums(ranking[members], ranking).pvalue for members in sets]
    """
    tags = MethodTags(
        "test", null, scale, counts, independent_genes, directional, blocks, control,
        uses_order=uses_order, designs=designs,
    )  # fmt: skip
    hooks = {"declares": declares, "check": check}
    return _create_decorator("method", name, citation, TEST_INPUTS, hooks, tags)


@_require_parentheses
def statistic[F: Function](
    *,
    null: Null,
    tail: Tail,
    name: str | None = None,
    scale: Literal["log", "counts"] = "log",
    counts: Transform = "vst",
    independent_genes: bool = False,
    directional: bool | None = None,
    designs: Literal["groups", "contrast"] = "groups",
    prepare: Function | None = None,
    finish: Function | None = None,
    threadsafe: bool = False,
    uses_order: Order = "none",
    declares: Function | None = None,
    check: Function | None = None,
    citation: str = "",
) -> Callable[[F], F]:
    """Register a set statistic, from which the framework computes permutation p-values.

    The function returns a sets × permutations matrix. Inputs, in addition to those of `test`:
    `labelings` (samples × permutations, 1.0 for a case), `prepared` (the return value of `prepare`)
    and `open_sets`. A method that requests `open_sets` returns only those rows, which makes
    `permutations: auto` faster.

    Parameters
    ----------
    null, scale, counts, independent_genes, uses_order, declares
        As for `test`.
    tail : {"upper", "absolute", "same-sign", "doubled"}
        Which permuted values count as at least as extreme as the observed value.
    directional : bool, optional
        Defaults to True for every tail except `upper`.
    designs : {"groups", "contrast"}
        With `contrast`, a design other than two groups is rotated instead of permuted. A column of
        `labelings` is then a real-valued regressor, to be adjusted for `nuisance`.
    prepare : callable, optional
        Runs once. If it requests no labels, all label permutations of a dataset share its result.
        It may request `null_labelings`, the batches that the statistic will receive.
    finish : callable, optional
        Returns further columns. It may request `observed`, and `null`, a reusable iterable over the
        batches of permuted statistics. The keys `genes` and `by_gene` are as in `SetResult`.
    threadsafe : bool
        Whether batches may run concurrently on several threads.

    Examples
    --------
    >>> from benchbench import register
    >>> @register.statistic(null="self-contained", tail="absolute")
    ... def mean_difference(expression, sets, labelings):
    ...     return sets.mean(expression) @ (labelings - labelings.mean(axis=0))
    """
    directional = tail != "upper" if directional is None else directional
    tags = MethodTags(
        "statistic", null, scale, counts, independent_genes, directional,
        tail=tail, threadsafe=threadsafe, uses_order=uses_order, designs=designs,
    )  # fmt: skip
    hooks = {"prepare": prepare, "finish": finish, "declares": declares, "check": check}
    return _create_decorator("method", name, citation, STATISTIC_INPUTS, hooks, tags)


@_require_parentheses
def source[F: Function](
    *,
    name: str | None = None,
    variants: Function | None = None,
    fetch: Function | None = None,
    load: Function | None = None,
    cite: Function | None = None,
    check: Function | None = None,
    citation: str = "",
) -> Callable[[F], F]:
    """Register a function that returns a `Trial` with all its sets. Size limits apply later.

    Inputs: `rng` (requesting it makes the source a generator, with new data for each replicate),
    `null` (True for a null replicate, which must have no effect), `variant` (the tags of the
    dataset to return) and `audit` (an `Audit`, to record what was read and dropped).

    Parameters
    ----------
    variants : callable, optional
        Returns the tags of each dataset, such as `[{"dataset": "GSE1297"}, ...]`.
    fetch : callable, optional
        Makes a `variant` available before the run, and returns a checksum of its input files. It
        raises `UnavailableError` if the data cannot be obtained.
    load : callable, optional
        Reads the files that a generator needs. Its return value is the input `loaded`, which is
        computed once and sent to workers that share no disk.
    cite : callable, optional
        A function of some of the options that returns the citation of the selected data, or a dict
        from sentences of the methods paragraph to their citations.

    Examples
    --------
    >>> import numpy as np
    >>> from benchbench import Dataset, Design, GeneSets, Trial, register
    >>> @register.source()
    ... def white_noise(rng):
    ...     values = rng.normal(size=(20, 6))
    ...     data = Dataset(values, map(str, range(20)), "abcdef", "log", Design([0, 1] * 3))
    ...     sets = GeneSets.from_rows("xy", np.arange(20).reshape(2, 10), 20)
    ...     return Trial(data, sets, effects=np.zeros(20))
    """
    inputs = frozenset({"rng", "null", "variant", "audit", "loaded"})
    hooks = {"variants": variants, "fetch": fetch, "load": load, "cite": cite, "check": check}
    return _create_decorator("source", name, citation, inputs, hooks)


@_require_parentheses
def protocol[F: Function](
    *,
    name: str | None = None,
    variants: Function | None = None,
    settings: Sequence[str] = (),
    check: Function | None = None,
    citation: str = "",
) -> Callable[[F], F]:
    """Register a preprocessing or resampling step, which returns a new `Trial` for each variant.

    Inputs: `trial`, `variant` (the tags of the trial to create), `rng` (this variant's generator),
    `rng_for` (returns the generator of the tags passed to it, which variants such as the folds of
    one split can share) and `null` (True for a null replicate, which must have no effect).

    Parameters
    ----------
    variants : callable, optional
        Returns the tags of each trial to create. An option that only `variants` takes, such as a
        number of repeats, can be increased without changing existing trials. The tag `role` marks a
        reference trial, such as `full`, which only evaluators of scope `group` receive.
    settings : sequence of str
        The tags by which metrics are reported. Metrics are averaged over all other tags.

    Examples
    --------
    >>> import numpy as np
    >>> from benchbench import register
    >>> @register.protocol()
    ... def keep_first_sets(trial, count: int = 10):
    ...     return trial.take_sets(np.arange(count))
    """
    inputs = frozenset({"trial", "variant", "rng", "rng_for", "null"})
    hooks = {"variants": variants, "check": check}
    return _create_decorator(
        "protocol", name, citation, inputs, hooks, ProtocolTags(tuple(settings))
    )


@_require_parentheses
def analysis[F: Function](
    *,
    name: str | None = None,
    designs: Designs = "groups",
    check: Function | None = None,
    citation: str = "",
) -> Callable[[F], F]:
    """Register an analysis of sample scores, which returns a `SetResult` or a dict of columns.

    Inputs: `scores` (rows × samples), `names` (of the rows), `data`, `design`, `survival`, `parts`
    (the scores of each further part of the trial), `rng` and `permutations`.

    Parameters
    ----------
    designs : {"groups", "contrast", "any"}
        As for `test`, if the function requests `design`.

    Examples
    --------
    >>> from scipy import stats
    >>> from benchbench import SetResult, register
    >>> @register.analysis()
    ... def student_t(scores, design):
    ...     result = stats.ttest_ind(scores[:, design.case], scores[:, ~design.case], axis=1)
    ...     return SetResult(result.pvalue, result.statistic)
    """
    return _create_decorator(
        "analysis", name, citation, ANALYSIS_INPUTS, {"check": check}, AnalysisTags(designs)
    )


@_require_parentheses
def evaluator[F: Function](
    *,
    name: str | None = None,
    scope: Literal["trial", "group"] = "trial",
    needs: Sequence[str] = (),
    optional: Sequence[str] = (),
    roles: Sequence[str] = (),
    gives: Sequence[Metric | str | tuple[str, ...]] = (),
    check: Function | None = None,
    citation: str = "",
) -> Callable[[F], F]:
    """Register a function of `results`, a table with one row for each trial, method and set.

    Parameters
    ----------
    scope : {"trial", "group"}
        With `trial`, the function receives complete trials of one method. It returns a Series
        indexed by `trial`, or a DataFrame with one column for each metric, and the framework
        computes means and standard errors. With `group`, it receives all trials and methods of one
        setting, may
        request `rng`, and returns a DataFrame with the columns `method`, `value`, `se` and `n`,
        optionally `metric`, and any others.
    needs : sequence of str
        The columns that it reads, other than `trial`, `method` and `unit`. A run that cannot supply
        them is rejected. `truth` is the truth under each method's own null hypothesis.
    optional : sequence of str
        Further columns that it receives if the run has them.
    roles : sequence of str
        The reference trials that it requires, such as `null` or `full`; see the column `role`.
    gives : sequence of Metric, str or tuple
        Its metrics, the primary one first, against which figures are validated before the run. A
        `Metric` has a title and a direction. A tuple holds a name and its additional columns, as in
        `("ccds", "b")`.

    Examples
    --------
    >>> from benchbench import register
    >>> @register.evaluator(needs=["p_value"], gives=["median_p_value"])
    ... def median_p_value(results):
    ...     return results.groupby("trial")["p_value"].median()
    """
    inputs = frozenset({"results", "rng"} if scope == "group" else {"results"})
    tags = EvaluatorTags(
        scope, tuple(needs), tuple(roles), tuple(map(_to_metric, gives)), tuple(optional)
    )
    return _create_decorator("evaluator", name, citation, inputs, {"check": check}, tags)


@_require_parentheses
def figure[F: Function](
    *,
    name: str | None = None,
    metrics: Sequence[str] = (),
    columns: Sequence[str] = (),
    methods: Sequence[str] = (),
    check: Function | None = None,
    citation: str = "",
) -> Callable[[F], F]:
    """Register a function that returns a matplotlib `Figure`, or a `FigureResult` with its data.

    Inputs: `metrics` (the run's metrics, with the columns that evaluators added), `values` (each
    trial's value of each metric), `differences` (between pairs of methods), `settings` (the names
    of the setting columns), and dicts by method label: `methods` (`plugin` and `null`), `styles`
    (`colour` and `marker`) and `eligibility` (`failed_checks` and `rejected_experiments`).

    Parameters
    ----------
    metrics, columns, methods : sequence of str
        The options whose values name these, which are validated before the run.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from benchbench import register
    >>> @register.figure(metrics=["metric"])
    ... def bar_chart(metrics, *, metric: str):
    ...     rows, figure = metrics[metrics["metric"] == metric], Figure()
    ...     figure.subplots().barh(rows["method"], rows["value"])
    ...     return figure
    """
    inputs = frozenset(
        {
            "metrics",
            "values",
            "differences",
            "settings",
            "methods",
            "styles",
            "eligibility",
        }
    )
    tags = FigureTags(tuple(metrics), tuple(columns), tuple(methods))
    return _create_decorator("figure", name, citation, inputs, {"check": check}, tags)


def _to_metric(metric: Metric | str | tuple[str, ...]) -> Metric:
    if isinstance(metric, Metric):
        return metric
    return Metric(metric) if isinstance(metric, str) else Metric(metric[0], columns=metric[1:])


def _create_decorator[F: Function](
    kind: Kind,
    name: str | None,
    citation: str,
    available_inputs: frozenset[str],
    hooks: dict[str, Function | None],
    tags: PluginTags = None,
) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        defined_hooks = {role: hook for role, hook in hooks.items() if hook is not None}
        plugin = Plugin(
            kind,
            name or function.__name__,
            function,
            available_inputs,
            defined_hooks,
            tags,
            citation,
            getattr(function, "declared_at", ""),
        )  # fmt: skip
        if tags is not None:
            _check_tags(plugin, tags)
        register_plugin(plugin)
        return function

    return decorate


def _check_tags(plugin: Plugin, tags: object) -> None:
    for tag, annotation in get_type_hints(type(tags)).items():
        value = getattr(tags, tag)
        allowed = get_args(annotation)
        if get_origin(annotation) is Literal and value not in allowed:
            raise PluginError(
                f"{plugin.location}: {plugin.name} declares {tag}={value!r}. "
                + format_suggestion(value, allowed)
            )
