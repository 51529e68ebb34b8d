"""Score gene sets in each sample."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from benchbench.api.arguments import (
    AnnDataLike,
    ExpressionInput,
    FilePath,
    GeneInput,
    MethodInput,
    SetsInput,
    check_method_keywords,
    create_read_options,
    group_arguments,
    reject_ambiguous_keywords,
)
from benchbench.api.cores import resolve_core_count
from benchbench.api.one_study import (
    adjust_read_options,
    create_rng_factory,
    find_input_order,
    load_id_table,
    prepare_study,
    record_transform,
    resolve_gene_sets,
    resolve_method,
)
from benchbench.api.output_paths import validate_output_files
from benchbench.api.settings import (
    SCORE_SETTINGS,
    document_parameters,
)
from benchbench.inference.scoring import Scorer
from benchbench.io.protection import protect_inputs
from benchbench.io.read_options import (
    DecimalMark,
    DuplicatesRule,
    FactorLevel,
    FilterMode,
    InputScale,
    MissingRule,
    PreviousSymbolsMode,
    SingleCellMode,
)
from benchbench.io.study.loading import load_study
from benchbench.io.tables.text_table import PARQUET_SUFFIXES
from benchbench.io.writing.atomic import write_atomically
from benchbench.io.writing.cell_scores import write_score_chunks
from benchbench.io.writing.suffixes import SCORE_SUFFIXES
from benchbench.io.writing.tables import write_table
from benchbench.kernels.threads import use_threads
from benchbench.model.arrays import Ids, Indices, Matrix
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.trial import DEFAULT_MAX_SIZE, DEFAULT_MIN_SIZE
from benchbench.utils.memory import check_memory
from benchbench.utils.progress import show_progress

_MIN_CELLS_FOR_PROGRESS = 50_000
_BYTES_PER_SCORE = 8


@reject_ambiguous_keywords
@document_parameters(SCORE_SETTINGS)
@protect_inputs()
def score(
    expr: ExpressionInput,
    sets: SetsInput,
    *,
    method: MethodInput,
    obsm: str | None = None,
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
    seed: int = 0,
    min_size: int = DEFAULT_MIN_SIZE,
    max_size: int = DEFAULT_MAX_SIZE,
    keep_order: bool = False,
    jobs: int | None = None,
    options: Mapping[str, Any] | None = None,
    read_options: Mapping[str, Any] | None = None,
    audit: Audit | None = None,
    report: FilePath | None = None,
    **method_options: Any,
) -> pd.DataFrame:
    """Score each gene set in each sample or cell.

    $parameters

    Returns
    -------
    pandas.DataFrame
        Sets × samples, both in input order, indexed by `set`. A set or cell without a score has
        NaN, and `attrs["audit"]` gives the reason.

    See Also
    --------
    write_scores : Write scores to a file, without holding them in memory.

    Examples
    --------
    >>> import numpy as np, pandas as pd, benchbench as bb
    >>> values = np.random.default_rng(0).normal(8, 1, (200, 12))
    >>> values[:20, 6:] += 2
    >>> expr = pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s", axis=1)
    >>> sets = {"shifted": list(expr.index[:20]), "unchanged": list(expr.index[20:40])}
    >>> bb.score(expr, sets, method="ssgsea").shape
    (2, 12)
    """
    arguments = group_arguments(locals())
    del arguments["obsm"], arguments["report"]
    if obsm is not None and (not hasattr(expr, "obsm") or arguments["read_options"]["pseudobulk"]):
        raise InputError("`obsm` requires an AnnData in memory as `expr`, and no `pseudobulk`.")
    table = _ScoringJob.create({"report": report}, **arguments).compute_table(report)
    if obsm is not None:
        adata = cast(AnnDataLike, expr)
        adata.obsm[obsm] = table.T.set_axis(adata.obs_names).rename_axis(columns=None)
    return table


@reject_ambiguous_keywords
@document_parameters(SCORE_SETTINGS)
@protect_inputs()
def write_scores(
    expr: ExpressionInput,
    sets: SetsInput,
    *,
    method: MethodInput,
    out: FilePath,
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
    seed: int = 0,
    min_size: int = DEFAULT_MIN_SIZE,
    max_size: int = DEFAULT_MAX_SIZE,
    keep_order: bool = False,
    jobs: int | None = None,
    options: Mapping[str, Any] | None = None,
    read_options: Mapping[str, Any] | None = None,
    audit: Audit | None = None,
    report: FilePath | None = None,
    **method_options: Any,
) -> None:
    """Compute the scores of `score` and write them to a file.

    Scores of single cells that go to .h5ad or .parquet are written in chunks, with a row for each
    cell, and need not fit in memory. An .h5ad file of bulk data has a row for each sample. Other
    tables are sets × samples.

    $parameters

    Examples
    --------
    >>> import numpy as np, pandas as pd, benchbench as bb
    >>> values = np.random.default_rng(0).normal(8, 1, (200, 12))
    >>> values[:20, 6:] += 2
    >>> expr = pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s", axis=1)
    >>> sets = {"shifted": list(expr.index[:20]), "unchanged": list(expr.index[20:40])}
    >>> bb.write_scores(expr, sets, method="ssgsea", out="scores.csv")
    >>> pd.read_csv("scores.csv", index_col="set").shape
    (2, 12)
    """
    arguments = group_arguments(locals())
    del arguments["out"], arguments["report"]
    path = Path(out).expanduser()
    job = _ScoringJob.create({"out": path, "report": report}, **arguments)
    data = job.scorer.cache.data
    suffix = path.suffix.lower()
    if suffix != ".h5ad" and not (data.cells and suffix in PARQUET_SUFFIXES):
        write_table(job.compute_table(report), path)
        return
    table = data.sample_table
    if job.scorer.is_chunked and report is None:
        chunks: Iterable[Matrix] = (scores for _, scores in job.iter_chunks())
    else:
        chunks = [job.compute_table(report).to_numpy()]
        table = None if table is None else table.iloc[job.sample_order]
    with use_threads(job.core_count):
        write_score_chunks(path, chunks, job.set_names, job.sample_names, table)


@dataclass(frozen=True)
class _ScoringJob:
    """A scorer, with the names of its sets and samples in input order.

    A chunked scorer yields sets and samples in that order already.
    """

    scorer: Scorer
    set_names: Ids
    sample_names: Ids
    core_count: int
    seed: int
    audit: Audit

    @classmethod
    def create(
        cls,
        outputs: Mapping[str, FilePath | None],
        /,
        *,
        expr: ExpressionInput,
        sets: SetsInput,
        method: MethodInput,
        seed: int,
        min_size: int,
        max_size: int,
        keep_order: bool,
        jobs: int | None,
        options: Mapping[str, Any] | None,
        read_options: Mapping[str, Any],
        audit: Audit | None,
        **method_options: Any,
    ) -> _ScoringJob:
        reader_options = create_read_options(read_options)
        options = method_options | dict(options or {})
        arguments = {"method": method, "read": [expr, sets, read_options]}
        validate_output_files(outputs, arguments, options, SCORE_SUFFIXES)
        check_method_keywords(method, method_options, SCORE_SETTINGS)
        score_method = resolve_method(method, options, {})
        if score_method.tags.form != "score" or score_method.tags.rows != "sets":
            raise InputError(
                f"{score_method.label} gives no score for each set and sample. Use `enrich` for a "
                "test, or set `method` to a score such as gsva, ssgsea, plage or zscore."
            )
        rng_factory = create_rng_factory(seed, score_method)
        core_count = resolve_core_count(jobs)
        audit = audit or Audit()
        reader_options = adjust_read_options(score_method, reader_options, True)
        trial = load_study(
            expr, None, resolve_gene_sets(sets), reader_options, audit, load_id_table
        )
        cache = prepare_study(
            trial, min_size, max_size, keep_order, audit, score_method, scores_only=True
        )
        with use_threads(core_count):
            scorer = Scorer.create(score_method, cache, rng_factory)
        record_transform(audit, score_method, scorer.transformed.transform)
        set_names = cache.sets.names[find_input_order(cache.sets.names, trial.sets.names)]
        return cls(scorer, set_names, trial.data.samples, core_count, seed, audit)

    @property
    def sample_order(self) -> Indices:
        return find_input_order(self.scorer.cache.data.samples, self.sample_names)

    def compute_table(self, report: FilePath | None) -> pd.DataFrame:
        byte_count = self.set_names.size * self.sample_names.size * _BYTES_PER_SCORE
        if self.scorer.is_chunked:
            description = (
                "this table of scores, unless `write_scores` sends it to .parquet or .h5ad,"
            )
            check_memory(self.scorer.method.label, description, byte_count)
        with use_threads(self.core_count):
            scores = self.scorer.concatenate_chunks(self.iter_chunks())
        if not self.scorer.is_chunked:
            set_order = find_input_order(self.scorer.names, self.set_names)
            scores = scores.take(set_order, axis=0).take(self.sample_order, axis=1)
        table = pd.DataFrame(
            scores, pd.Index(self.set_names, name="set"), self.sample_names, copy=False
        )
        table.attrs.update(audit=str(self.audit), transform=self.scorer.transformed.transform)
        if report is not None:
            from benchbench.report.pages.study_page import render_score_page

            page = render_score_page(table, self.scorer.method, self.audit, self.seed)
            write_atomically(Path(report), page)
        return table

    def iter_chunks(self) -> Iterator[tuple[Indices, Matrix]]:
        """Yield (sample indices, scores) with progress; then record missing scores in the audit."""
        sets, samples = self.scorer.names, self.scorer.cache.data.samples
        has_score = np.zeros(sets.size, dtype=bool)
        unscored_samples = []
        quiet = samples.size < _MIN_CELLS_FOR_PROGRESS or not self.scorer.is_chunked
        label = self.scorer.method.label
        with show_progress(label, samples.size, quiet, "cells", "score") as advance:
            for indices, scores in self.scorer.iter_chunks():
                is_missing = np.isnan(scores)
                has_score |= ~is_missing.all(axis=1)
                unscored_samples += samples[indices[is_missing.all(axis=0)]].tolist()
                advance(indices.size)
                yield indices, scores
        if not has_score.all():
            reason = (
                "have no score: no gene of theirs varies, or they leave no gene to compare with"
            )
            names = self.set_names[np.isin(self.set_names, sets[~has_score])]
            self.audit.add_note("sets", f"{names.size:,} {reason}", names)
        if unscored_samples and has_score.any():
            reason = "have no score: all their genes have one value, such as 0"
            self.audit.add_note("samples", f"{len(unscored_samples):,} {reason}", unscored_samples)
