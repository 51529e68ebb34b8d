"""The source `files`: a study read from the user's files."""

from inspect import getdoc
from pathlib import Path
from typing import Any

from benchbench import register
from benchbench.catalogues.conversion import hash_json
from benchbench.catalogues.download import compute_file_checksum
from benchbench.catalogues.gene_tables import load_id_table
from benchbench.catalogues.named_collections import get_collection, load_named_sets
from benchbench.io.content import wrap_parse_errors
from benchbench.io.formats.mtx import find_mtx_files, is_mtx
from benchbench.io.read_options import READ_OPTION_DESCRIPTIONS, ReadOptions, add_read_options
from benchbench.io.study.loading import load_levels, load_study, read_levels
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.trial import Tags, Trial


def _check_options(
    *, sets: Path | None, collection: str | None, time: str | None, event: str | None
) -> None:
    if (sets is None) == (collection is None):
        raise InputError(
            "set exactly one of `sets` (a file) and `collection` (the name of a bundled "
            "collection)."
        )
    ReadOptions(time=time, event=event)


def _compute_checksum(
    *,
    expr: Path,
    samples: Path | None,
    sets: Path | None,
    collection: str | None,
    id_map: Path | None,
    lengths: Path | None,
    universe: str | Path,
) -> str:
    content_keys: list[object] = []
    if collection:
        named_sets = get_collection(collection)
        content_keys += [[key, named_sets.only] for key in named_sets.fetch()]
    matrix_paths = find_mtx_files(expr) if is_mtx(expr) else [expr]
    for path in (*matrix_paths, samples, sets, id_map, lengths, universe):
        with wrap_parse_errors(path, "a file"):
            content_keys.append(isinstance(path, Path) and compute_file_checksum(path))
    return hash_json(content_keys)


def _list_variants(
    *,
    expr: Path,
    samples: Path | None,
    layer: str | None,
    samples_in_rows: bool,
    within: str | None,
) -> list[Tags]:
    if within is None:
        return [{}]
    read_options = ReadOptions(layer=layer, samples_in_rows=samples_in_rows, within=within)
    return [{"dataset": level} for level in read_levels(expr, samples, read_options)]


@register.source(variants=_list_variants, fetch=_compute_checksum, check=_check_options)
@add_read_options()
def files(
    variant: Tags,
    audit: Audit,
    *,
    expr: Path,
    samples: Path | None = None,
    sets: Path | None = None,
    collection: str | None = None,
    **read_options: Any,
) -> Trial:
    """Your own expression matrix, sample table and gene sets.

    Real data has no ground truth: to evaluate a method, permute its labels or spike in effects.
    Paths are relative to the config. With `within`, each level is a trial with the tag `dataset`.

    expr: the matrix, genes × samples.
    samples: a table with a row for each sample, or a CLS file; by default the one inside `expr`.
    sets: a GMT, GMX, GRP, JSON or R file, or a table of sets and genes.
    collection: the name of a bundled collection, instead of `sets`.
    """
    gene_sets = sets if collection is None else load_named_sets(collection)
    arguments = expr, samples, gene_sets, ReadOptions(**read_options), audit, load_id_table
    return load_levels(*arguments)[variant["dataset"]](audit) if variant else load_study(*arguments)


files.__doc__ = "\n".join([getdoc(files) or "", *map(": ".join, READ_OPTION_DESCRIPTIONS.items())])
