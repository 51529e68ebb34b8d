"""Test gene sets on one study."""

from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, cast

import pandas as pd

from benchbench.api.arguments import (
    ExpressionInput,
    FilePath,
    GeneInput,
    MethodInput,
    SetsInput,
    TableInput,
    check_method_keywords,
    create_read_options,
    group_arguments,
    reject_ambiguous_keywords,
)
from benchbench.api.cores import resolve_core_count
from benchbench.api.default_methods import get_default_method
from benchbench.api.enrichment_table import run_enrichment
from benchbench.api.one_study import (
    adjust_read_options,
    check_integer,
    create_rng_factory,
    load_id_table,
    prepare_study,
    resolve_gene_sets,
    resolve_method,
)
from benchbench.api.output_paths import validate_output_files
from benchbench.api.settings import (
    ENRICH_SETTINGS,
    document_parameters,
)
from benchbench.api.within import enrich_within_levels
from benchbench.io.protection import protect_inputs
from benchbench.io.read_options import (
    DecimalMark,
    DuplicatesRule,
    FactorLevel,
    FilterMode,
    InputScale,
    MissingRule,
    PreviousSymbolsMode,
    RankingKind,
    SingleCellMode,
    format_setting,
)
from benchbench.io.study.loading import load_gene_list, load_levels, load_ranking, load_study
from benchbench.io.writing.atomic import write_atomically
from benchbench.io.writing.tables import write_table
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.trial import DEFAULT_MAX_SIZE, DEFAULT_MIN_SIZE, Trial
from benchbench.report.enrichment import Enrichment


@reject_ambiguous_keywords
@document_parameters(ENRICH_SETTINGS)
def enrich(
    expr: ExpressionInput | None = None,
    samples: TableInput | None = None,
    sets: SetsInput | None = None,
    *,
    method: MethodInput | None = None,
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
    within: str | None = None,
    ranking: TableInput | None = None,
    rank_by: str | None = None,
    ranking_kind: RankingKind | None = None,
    genes: GeneInput | None = None,
    permutations: int | Literal["auto"] = "auto",
    shuffles: int = 10,
    seed: int = 0,
    min_size: int = DEFAULT_MIN_SIZE,
    max_size: int = DEFAULT_MAX_SIZE,
    keep_order: bool = False,
    jobs: int | None = None,
    options: Mapping[str, Any] | None = None,
    read_options: Mapping[str, Any] | None = None,
    audit: Audit | None = None,
    report: FilePath | None = None,
    gene_table: FilePath | None = None,
    **method_options: Any,
) -> pd.DataFrame:
    """Test gene sets on an expression matrix, a ranking or a gene list.

    $parameters

    Returns
    -------
    pandas.DataFrame
        One row per set, in input order, with the columns `set`, `size`, `statistic`, `direction`,
        `p_value` and `fdr`. `genes` lists the members that contribute most, and some methods add
        other columns. An untestable set has no p-value, and the reason in `note`.
        `attrs["audit"]` lists what was read and dropped, such as sets outside the size limits.

    See Also
    --------
    explore : The same test, with gene statistics and plots.

    Examples
    --------
    >>> import numpy as np, pandas as pd, benchbench as bb
    >>> values = np.random.default_rng(0).normal(8, 1, (200, 12))
    >>> values[:20, 6:] += 2
    >>> expr = pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s", axis=1)
    >>> sets = {"shifted": list(expr.index[:20]), "unchanged": list(expr.index[20:40])}
    >>> samples = pd.DataFrame({"arm": ["control"] * 6 + ["treated"] * 6}, expr.columns)
    >>> table = bb.enrich(expr, samples, sets, method="fry", group="arm", case="treated")
    >>> table.loc[table["fdr"] < 0.01, "set"].tolist()
    ['shifted']
    """
    return explore(**group_arguments(locals())).table


@reject_ambiguous_keywords
@document_parameters(ENRICH_SETTINGS)
@protect_inputs()
def explore(
    expr: ExpressionInput | None = None,
    samples: TableInput | None = None,
    sets: SetsInput | None = None,
    *,
    method: MethodInput | None = None,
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
    within: str | None = None,
    ranking: TableInput | None = None,
    rank_by: str | None = None,
    ranking_kind: RankingKind | None = None,
    genes: GeneInput | None = None,
    permutations: int | Literal["auto"] = "auto",
    shuffles: int = 10,
    seed: int = 0,
    min_size: int = DEFAULT_MIN_SIZE,
    max_size: int = DEFAULT_MAX_SIZE,
    keep_order: bool = False,
    jobs: int | None = None,
    options: Mapping[str, Any] | None = None,
    read_options: Mapping[str, Any] | None = None,
    audit: Audit | None = None,
    report: FilePath | None = None,
    gene_table: FilePath | None = None,
    **method_options: Any,
) -> Enrichment:
    """Test gene sets as `enrich` does, and also return gene statistics and plots.

    $parameters

    Returns
    -------
    Enrichment
        Its `table` is the result of `enrich`, and `genes` has the statistics of each gene.

    Examples
    --------
    >>> import numpy as np, pandas as pd, benchbench as bb
    >>> values = np.random.default_rng(0).normal(8, 1, (200, 12))
    >>> values[:20, 6:] += 2
    >>> expr = pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s", axis=1)
    >>> sets = {"shifted": list(expr.index[:20]), "unchanged": list(expr.index[20:40])}
    >>> samples = pd.DataFrame({"arm": ["control"] * 6 + ["treated"] * 6}, expr.columns)
    >>> result = bb.explore(expr, samples, sets, method="fry", group="arm", case="treated")
    >>> len(result.table), len(result.genes)
    (2, 200)
    """
    read_options = group_arguments(locals())["read_options"]
    reader_options = create_read_options(read_options)
    options = method_options | dict(options or {})
    inputs = [expr, samples, sets, ranking, genes, read_options, method_options]
    outputs = {"report": report, "gene_table": gene_table}
    validate_output_files(outputs, {"method": method, "read": inputs}, options)
    if ranking is None and _is_ranking(expr):
        expr, ranking = None, cast(TableInput, expr)
    if (input_count := sum(source is not None for source in (expr, ranking, genes))) != 1:
        raise InputError(
            "give either an expression matrix or a ranking of genes, or a gene list: exactly one "
            f"of `expr`, `ranking` and `genes` must be set, got {input_count}."
        )
    is_default_method = method is None
    if method is None:
        method = get_default_method(expr is not None, genes is not None)
    check_method_keywords(method, method_options, ENRICH_SETTINGS)
    method_settings = {"permutations": permutations, "details": True}
    test_method = resolve_method(method, options, method_settings)
    core_count = resolve_core_count(jobs)
    audit = audit or Audit()
    if genes is None and "significance" in test_method.plugin.inputs:
        genes, ranking = ranking, None
    if ranking is None and (rank_by or ranking_kind):
        raise InputError("`rank_by` and `ranking_kind` are for a method that is given a ranking.")
    collection = resolve_gene_sets(sets)

    def run_test(trial: Trial, audit: Audit) -> Enrichment:
        trial_method = test_method
        if is_default_method:
            name = get_default_method(expr is not None, genes is not None, trial.data.design)
            trial_method = resolve_method(name, options, method_settings)
        cache = prepare_study(trial, min_size, max_size, keep_order, audit, trial_method)
        null_dataset_count = check_integer("shuffles", shuffles, 0)
        return run_enrichment(
            cache,
            trial.sets.names,
            trial_method,
            reader_options,
            create_rng_factory(seed, trial_method),
            core_count,
            audit,
            null_dataset_count,
        )

    if expr is None and (reader_options.pseudobulk or reader_options.within):
        raise InputError("`pseudobulk` and `within` require an expression matrix in `expr`.")
    if reader_options.within is not None and (report or gene_table):
        raise InputError(
            f"`report` and `gene_table` show one comparison, but {format_setting('within')} makes "
            "one for each level. Pass the data of a single level."
        )
    if genes is not None:
        trial = load_gene_list(genes, collection, reader_options, audit, load_id_table)
    elif ranking is not None:
        trial = load_ranking(
            ranking, collection, reader_options, audit, load_id_table, rank_by, ranking_kind
        )
    else:
        reader_options = adjust_read_options(test_method, reader_options, False)
        if reader_options.within is not None:
            levels = load_levels(expr, samples, collection, reader_options, audit, load_id_table)
            table = enrich_within_levels(
                reader_options.within, levels, lambda *args: run_test(*args).table, audit
            )
            return Enrichment(table, test_method, None, reader_options)
        trial = load_study(expr, samples, collection, reader_options, audit, load_id_table)
    result = run_test(trial, audit)
    if gene_table is not None:
        write_table(result.genes, Path(gene_table))
    if report is not None:
        from benchbench.report.pages.study_page import render_enrichment_page

        write_atomically(Path(report), render_enrichment_page(result, audit, seed))
    return result


def _is_ranking(expr: Any) -> bool:
    is_file = isinstance(expr, str | PathLike)
    return isinstance(expr, pd.Series) or (is_file and ".rnk" in fspath(expr).lower()[-7:])
