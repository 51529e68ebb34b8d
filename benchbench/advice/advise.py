"""Recommend methods for one study, from their type I error and power on its data."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchbench.advice.page import render_advice_page
from benchbench.advice.result import OUTPUT_FILES, Advice
from benchbench.advice.trials import TrialRunner, plan_trials
from benchbench.advice.verdicts import MIN_NULL_DATASETS, recommend_methods
from benchbench.api.arguments import (
    ExpressionInput,
    FilePath,
    GeneInput,
    MethodInput,
    SetsInput,
    TableInput,
    group_arguments,
)
from benchbench.api.cores import resolve_core_count
from benchbench.api.enrichment_table import run_enrichment
from benchbench.api.one_study import (
    check_integer,
    create_rng_factory,
    load_id_table,
    prepare_study,
    resolve_gene_sets,
)
from benchbench.api.settings import (
    ADVISE_SETTINGS,
    DEFAULT_ADVICE_METHODS,
    document_parameters,
)
from benchbench.engine.store.output_paths import validate_output_directory
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.method import Method, configure_method
from benchbench.io.protection import protect_inputs
from benchbench.io.read_options import (
    DecimalMark,
    DuplicatesRule,
    FactorLevel,
    FilterMode,
    InputScale,
    MissingRule,
    PreviousSymbolsMode,
    ReadOptions,
    SingleCellMode,
)
from benchbench.io.study.loading import load_study
from benchbench.io.writing.tables import tabulate_audit
from benchbench.model.arrays import Ids
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.trial import DEFAULT_MAX_SIZE, DEFAULT_MIN_SIZE, Trial
from benchbench.plugins.options import parse_plugin_entry
from benchbench.report.enrichment import Enrichment

_MethodEntry = tuple[str, dict[str, Any]]


@document_parameters(ADVISE_SETTINGS)
@protect_inputs()
def advise(
    expr: ExpressionInput,
    samples: TableInput | None = None,
    sets: SetsInput | None = None,
    *,
    out: FilePath | None = None,
    methods: Sequence[MethodInput] = DEFAULT_ADVICE_METHODS,
    group: str | None = None,
    case: FactorLevel | None = None,
    control: FactorLevel | None = None,
    block: str | None = None,
    design: str | None = None,
    contrast: str | None = None,
    time: str | None = None,
    event: str | None = None,
    scale: InputScale | None = None,
    duplicates: DuplicatesRule | None = None,
    missing: MissingRule | None = None,
    id_map: GeneInput | None = None,
    lengths: GeneInput | None = None,
    universe: GeneInput = "measured",
    layer: str | None = None,
    decimal: DecimalMark | None = None,
    samples_in_rows: bool = False,
    orthologs: bool = False,
    previous_symbols: PreviousSymbolsMode = "auto",
    join_up_down: bool = False,
    filter: FilterMode = "auto",
    cells: SingleCellMode = "auto",
    pseudobulk: str | None = None,
    permutations: int = 199,
    shuffles: int = 100,
    trials: int = 30,
    seed: int = 0,
    min_size: int = DEFAULT_MIN_SIZE,
    max_size: int = DEFAULT_MAX_SIZE,
    keep_order: bool = False,
    jobs: int | None = None,
    quiet: bool = False,
) -> Advice:
    """Recommend the methods that control type I error and have the most power on a study.

    Type I error is estimated on null datasets made from the study, and power on spiked-in effects.

    $parameters

    Returns
    -------
    Advice
        Print it for the recommendation. `table`, `errors`, `power` and `results` are DataFrames.

    Examples
    --------
    >>> import numpy as np, pandas as pd, benchbench as bb
    >>> values = np.random.default_rng(0).normal(8, 1, (200, 12))
    >>> values[:20, 6:] += 2
    >>> expr = pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s", axis=1)
    >>> sets = {"shifted": list(expr.index[:20]), "unchanged": list(expr.index[20:40])}
    >>> samples = pd.DataFrame({"arm": ["control"] * 6 + ["treated"] * 6}, expr.columns)
    >>> advice = bb.advise(
    ...     expr, samples, sets, group="arm", case="treated", methods=["fry"], jobs=1, quiet=True
    ... )
    >>> advice.table[["method", "null"]]
      method            null
    0    fry  self-contained
    """
    read_values = group_arguments(locals())["read_options"]
    seed = check_integer("seed", seed, 0)
    core_count = resolve_core_count(jobs)
    shuffles = check_integer("shuffles", shuffles, MIN_NULL_DATASETS)
    trials = check_integer("trials", trials, 5)
    # With fewer than 20 permutations, no p-value can be below 0.05.
    permutations = check_integer("permutations", permutations, 20)
    entries = _parse_method_entries(methods)
    candidates = [_configure_for_trials(entry, permutations) for entry in entries.values()]
    audit = Audit()
    read_options = ReadOptions(**read_values)
    if not read_options.requires_design:
        raise InputError(
            "`advise` requires a comparison. For two groups, set `group` (--group) to their column "
            "and `case` (--case) to one of its values. Otherwise set `design` and `contrast`."
        )
    trial = load_study(expr, samples, resolve_gene_sets(sets), read_options, audit, load_id_table)
    cache = prepare_study(trial, min_size, max_size, keep_order, audit)
    ordered_trial = Trial(cache.data, cache.sets)
    plan = plan_trials(ordered_trial, shuffles, trials, permutations)
    if not quiet:
        print(audit, file=sys.stderr)
    with (
        _open_output_directory(out, [expr, samples, sets, read_values, entries]) as directory,
        directory.lock() as store,
    ):
        # Remove earlier advice first, so that an interrupted run leaves no stale report.
        directory.write({"audit.tsv": tabulate_audit(audit)}, keep=())
        runner = TrialRunner(ordered_trial, plan, store, seed, keep_order, core_count, quiet)
        performances, failures = runner.measure_performance(candidates)
        recommendations = recommend_methods(performances, plan)
        labels = {item.method.label for item in recommendations if item.verdict == "recommended"}
        best_entries = [entry for label, entry in entries.items() if label in labels]
        results = _run_on_observed_labels(
            cache, trial.sets.names, best_entries, read_options, seed, core_count
        )
        output_path = None if out is None else Path(out)
        advice = Advice(recommendations, plan, results, failures, audit, seed, output_path)
        if out is not None:
            directory.write({**advice.tables, "report.html": render_advice_page(advice)})
    return advice


def _parse_method_entries(methods: Sequence[MethodInput]) -> dict[str, _MethodEntry]:
    """Return the name and options of each method, by label."""
    if isinstance(methods, str) or not isinstance(methods, Sequence) or not methods:
        raise InputError(
            f"`methods` must be a non-empty list, such as ['camera', 'fry']; got {methods!r}."
        )
    entries = {}
    for spec in methods:
        name, options = parse_plugin_entry(spec, "method")
        if (label := configure_method(name, options).label) in entries:
            raise InputError(
                f"two of `methods` have the label {label!r}. Set another `label` for one."
            )
        entries[label] = name, options
    return entries


def _configure_for_trials(entry: _MethodEntry, permutations: int) -> Method:
    name, options = entry
    if "leading_edge" in configure_method(name, options).plugin.options:
        options = options | {"leading_edge": False}
    method = configure_method(name, options, {"permutations": permutations})
    if method.tags.rows != "sets":
        raise InputError(f"{name} scores genes, but `methods` must test gene sets.")
    if method.shared_null:
        raise InputError(f"{name}: `advise` needs independent null datasets. Remove `shared_null`.")
    return method


@contextmanager
def _open_output_directory(out: FilePath | None, inputs: Any) -> Iterator[RunDirectory]:
    if out is None:
        with TemporaryDirectory(prefix="benchbench-") as temporary_path:
            yield RunDirectory(Path(temporary_path))
        return
    directory = validate_output_directory(Path(out), "advise", inputs)
    directory.check_not_untracked(OUTPUT_FILES)
    yield directory


def _run_on_observed_labels(
    cache: DatasetCache,
    input_set_names: Ids,
    entries: Sequence[_MethodEntry],
    read_options: ReadOptions,
    seed: int,
    core_count: int,
) -> dict[str, Enrichment]:
    settings = {"permutations": "auto", "details": True}
    return {
        method.label: run_enrichment(
            cache,
            input_set_names,
            method,
            read_options,
            create_rng_factory(seed, method),
            core_count,
            Audit(),
        )
        for method in (configure_method(name, options, settings) for name, options in entries)
    }
