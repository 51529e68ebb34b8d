"""Read matrices, tables and Bioconductor containers from .rds, .rda and .RData files.

rdata's converter fails on objects that contain R code, such as older SummarizedExperiments. The
file is therefore only parsed, and just the requested parts are converted. No R code is run.
"""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchbench.io.content import read_bytes, wrap_parse_errors
from benchbench.io.feature_types import find_non_gene_types
from benchbench.io.read_options import format_setting
from benchbench.model.errors import InputError, format_suggestion
from benchbench.utils.memory import check_matrix_memory, check_memory

R_SUFFIXES = (".rds", ".rda", ".rdata")

_NUMERIC_TYPES = ("REAL", "INT")
_VECTOR_TYPES = (*_NUMERIC_TYPES, "LGL", "STR")
# For edgeR's and limma's list classes: the entry names of the matrix and the sample table.
_LIST_CLASS_ENTRIES = {
    "DGEList": ("counts", "samples"),
    "EList": ("E", "targets"),
    "EListRaw": ("E", "targets"),
}


@dataclass(frozen=True, eq=False)
class RValue:
    """One node of a parsed file."""

    node: Any
    encoding: str

    @property
    def kind(self) -> str:
        """The storage type, such as `REAL`, `STR`, `VEC` (a list), `ENV` or `S4`."""
        return self.node.info.type.name

    @cached_property
    def attributes(self) -> dict[str, RValue]:
        """Attributes and S4 slots, without the NULL ones, which R stores as a symbol."""
        pairs = self._parse_pairlist(self.node.attributes)
        return {name: value for name, value in pairs.items() if value.kind != "SYM"}

    @property
    def classes(self) -> list[str]:
        return list(self.attributes["class"].to_array()) if "class" in self.attributes else []

    def get_entries(self) -> dict[str, RValue]:
        """Return the items of a list, pairlist or environment, by name or 1-based position."""
        if self.kind == "ENV":
            table = self.node.value.hash_table.value or []
            chains = [self._parse_pairlist(chain) for chain in [self.node.value.frame, *table]]
            return {name: value for chain in chains for name, value in chain.items()}
        if self.kind != "VEC":
            return self._parse_pairlist(self.node)
        return {
            name or str(position): value
            for position, (name, value) in enumerate(self.get_named_items(), 1)
        }

    def get_items(self) -> list[RValue]:
        return [self._wrap_node(node) for node in self.node.value]

    def get_named_items(self) -> list[tuple[str, RValue]]:
        """Return a list's (name, item) pairs. Names may be empty or duplicated."""
        names = self.attributes.get("names")
        labels = [""] * len(self.node.value) if names is None else names.to_array()
        return list(zip(labels, self.get_items(), strict=True))

    def to_array(self) -> NDArray[Any]:
        """Return strings and factors as objects (NA is None), or numbers (NA is NaN)."""
        from rdata.conversion import convert_char

        if self.kind == "STR":
            texts = [convert_char(node, default_encoding=self.encoding) for node in self.node.value]
            return np.array(texts, dtype=object)
        values = self.node.value
        if "integer64" in self.classes:  # bit64 stores the bits of each integer in a double
            integers = np.asarray(values, dtype=np.float64).view(np.int64)
            return np.where(integers == np.iinfo(np.int64).min, np.nan, integers)
        if "levels" in self.attributes:
            return np.array([None, *self.attributes["levels"].to_array()])[np.ma.filled(values, 0)]
        if np.ma.is_masked(values):
            missing: Any = None if self.kind == "LGL" else np.nan
            return np.where(values.mask, missing, values.data)
        return np.asarray(values)

    def to_frame(self) -> pd.DataFrame:
        """Return the vector columns of a data frame or DataFrame; unnamed rows get a RangeIndex."""
        columns = self.attributes.get("listData", self).get_named_items()
        vectors = [(name, column.to_array()) for name, column in columns if _is_vector(column)]
        rows = self.attributes.get("rownames") or self.attributes.get("row.names")
        index = None if rows is None or _is_automatic(rows) else rows.to_array().astype(str)
        table = pd.DataFrame(
            {index: values for index, (_, values) in enumerate(vectors)}, index=index
        )
        table.attrs["r_levels"] = {
            name: column.attributes["levels"].to_array().tolist()
            for name, column in columns
            if "levels" in column.attributes
        }
        return table.set_axis([name for name, _ in vectors], axis=1)

    def _wrap_node(self, node: Any) -> RValue:
        return RValue(node.referenced_object or node, self.encoding)

    def _parse_pairlist(self, node: Any) -> dict[str, RValue]:
        pairs = {}
        while node is not None and node.info.type.name == "LIST":
            value, next_node = node.value
            if node.tag is not None:
                symbol = self._wrap_node(node.tag).node
                pairs[symbol.value.value.decode(errors="replace")] = self._wrap_node(value)
            node = next_node
        return pairs


def read_r_objects(path: Path) -> dict[str, RValue]:
    """Return a file's objects by name. The object in an .rds file is named after the file."""
    from rdata.parser import DEFAULT_ALTREP_MAP, parse_data

    def expand_sequence(state: Any) -> Any:
        # rdata 1.1 omits the last two values of a decreasing sequence, such as 9:1.
        size, start, step = state.value
        info, _ = DEFAULT_ALTREP_MAP[b"compact_intseq"](state)
        return info, (start + step * np.arange(size)).astype(np.int32)

    constructors = {**DEFAULT_ALTREP_MAP, b"compact_intseq": expand_sequence}
    content = read_bytes(path)
    check_memory(str(path), "reading this file", 4 * len(content))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # rdata warns about the suffix, which it ignores
            parsed = parse_data(content, altrep_constructor_dict=constructors)
    except Exception as error:  # the parser has no error type of its own
        raise InputError(
            f"{path}: this cannot be read as an R file ({str(error) or type(error).__name__}). It "
            "may be truncated or in another format; write it again with saveRDS()."
        ) from None
    root = RValue(parsed.object, parsed.extra.encoding or "utf-8")
    return root.get_entries() if root.kind == "LIST" else {path.stem: root}


def read_r_expression(
    path: Path, name: str | None = None, assay: str | None = None
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """Return a genes × samples matrix, and the object's sample table if it has one.

    `name` selects an object in the file, and `assay` a matrix in the object.
    """
    expected = "a matrix, data frame, DGEList, EList, ExpressionSet or SummarizedExperiment"
    with wrap_parse_errors(path, "an R file"):
        return extract_expression(
            _load_object(path, name, _contains_expression, expected), path, assay
        )


def read_r_table(path: Path, name: str | None) -> pd.DataFrame:
    """Return a data frame, or a vector as a table of its names and values."""
    with wrap_parse_errors(path, "an R file"):
        value = _load_object(
            path, name, lambda candidate: _is_table(candidate) or _is_vector(candidate), "a table"
        )
        if _is_table(value):
            return value.to_frame()
        names = value.attributes.get("names")
        return pd.DataFrame({"value": value.to_array()}, names and names.to_array())


def read_r_sets(path: Path) -> list[tuple[str, NDArray[Any]]] | pd.DataFrame:
    """Return a named list of vectors as (name, members) pairs, or a data frame."""

    def contains_sets(value: RValue) -> bool:
        is_list = value.kind == "VEC" and "names" in value.attributes
        return _is_table(value) or (is_list and all(map(_is_vector, value.get_items())))

    with wrap_parse_errors(path, "an R file"):
        value = _load_object(
            path, None, contains_sets, "a named list of gene ids, or a data frame", False
        )
        if _is_table(value):
            return value.to_frame()
        return [(name, genes.to_array()) for name, genes in value.get_named_items()]


def _load_object(
    path: Path,
    name: str | None,
    predicate: Callable[[RValue], bool],
    expected: str,
    allow_multiple: bool = True,
) -> RValue:
    objects = read_r_objects(path)
    candidates = {key: value for key, value in objects.items() if predicate(value)}
    if not candidates or (len(candidates) > 1 and not allow_multiple):
        contents = ", ".join(f"{key} ({_describe_type(value)})" for key, value in objects.items())
        raise InputError(
            f"{path}: expected {expected}, but found {contents or 'nothing'}. Save one such object "
            "with saveRDS()."
        )
    return _select_by_name(candidates, name, "object", path)


def extract_expression(
    value: RValue, path: Path, assay: str | None = None
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """Return the result of `read_r_expression` for an object already read from `path`."""
    slots = value.attributes
    if "assayData" in slots:
        matrices = slots["assayData"].get_entries()
        matrix = _select_by_name(
            matrices, assay or ("exprs" if "exprs" in matrices else None), "assay", path
        )
        samples = slots["phenoData"].attributes["data"].to_frame()
        genes = None
    elif "assays" in slots:
        assay = assay or ("counts" if "DESeqDataSet" in value.classes else None)
        matrix = _select_by_name(_get_assays(slots["assays"]), assay, "assay", path)
        samples = slots["colData"].to_frame()
        genes = _get_row_names(value)
    elif assay is not None:
        raise InputError(f"{path}: the assay {assay!r} was requested, but this is a plain table.")
    elif _describe_type(value) in _LIST_CLASS_ENTRIES:
        entries, (matrix_key, samples_key) = (
            value.get_entries(),
            _LIST_CLASS_ENTRIES[_describe_type(value)],
        )
        values = _convert_matrix(entries[matrix_key], path)
        table = entries.get(samples_key)
        return values, table and table.to_frame().set_axis(values.columns)
    elif _is_table(value):
        return value.to_frame(), None
    else:
        return _convert_matrix(value, path), None
    sample_names = None if isinstance(samples.index, pd.RangeIndex) else samples.index
    values = _convert_matrix(matrix, path, genes, sample_names)
    sample_table = samples.set_axis(values.columns) if samples.shape[1] else None
    return _append_feature_types(values, value), sample_table


def _append_feature_types(values: pd.DataFrame, experiment: RValue) -> pd.DataFrame:
    """Append the feature types in `rowData` as a text column, if some features are not genes."""
    for owner in (experiment, experiment.attributes.get("rowRanges", experiment)):
        table = owner.attributes.get("elementMetadata")
        columns = table.to_frame().items() if table and _is_table(table) else ()
        if (types := find_non_gene_types(columns)) is not None:
            return values.assign(feature_type=np.where(types == "", "Gene Expression", types))
    return values


def _is_automatic(row_names: RValue) -> bool:
    return row_names.kind == "INT" and np.ma.is_masked(row_names.node.value)


def _is_matrix(value: RValue) -> bool:
    shape = value.attributes.get("dim")
    is_dense = value.kind in _NUMERIC_TYPES and shape is not None and shape.to_array().size == 2
    return is_dense or "dgCMatrix" in value.classes


def _is_table(value: RValue) -> bool:
    return "data.frame" in value.classes or {"listData", "nrows"} <= value.attributes.keys()


def _is_vector(value: RValue) -> bool:
    return value.kind in _VECTOR_TYPES and "dim" not in value.attributes


def _contains_expression(value: RValue) -> bool:
    slots = value.attributes.keys()
    is_container = {"assayData", "phenoData"} <= slots or {"assays", "colData"} <= slots
    return (
        is_container
        or _is_matrix(value)
        or _is_table(value)
        or _describe_type(value) in _LIST_CLASS_ENTRIES
    )


def _describe_type(value: RValue) -> str:
    descriptions = {
        "VEC": "list",
        "STR": "text",
        "REAL": "numbers",
        "INT": "numbers",
        "CLO": "function",
    }
    return value.classes[0] if value.classes else descriptions.get(value.kind, value.kind.lower())


def _select_by_name(
    values: Mapping[str, RValue], name: str | None, noun: str, path: Path
) -> RValue:
    if name is None and len(values) == 1:
        return next(iter(values.values()))
    if name is None:
        names = ", ".join(values) or "none"
        syntax = "one" if path.name.lower().endswith(".rds") else "OBJECT or OBJECT/ASSAY"
        raise InputError(
            f"{path}: it contains {len(values)} {noun}s ({names}). Set {format_setting('layer')} "
            f"to {syntax}."
        )
    if name not in values:
        raise InputError(
            f"{path}: it contains no {noun} named {name!r}. {format_suggestion(name, values)}"
        )
    return values[name]


def _get_assays(assays: RValue) -> dict[str, RValue]:
    slots = assays.attributes
    # Before 2019, assays were stored in the environment of a reference class.
    container = slots[".xData"].get_entries()[".->data"] if ".xData" in slots else slots.get("data")
    return {} if container is None else container.attributes["listData"].get_entries()


def _get_row_names(experiment: RValue) -> NDArray[Any] | None:
    """Return the row names, which a RangedSummarizedExperiment stores in its ranges."""
    container = experiment
    for slot in ("rowRanges", "ranges", "partitioning"):
        container = container.attributes.get(slot, container)
    names = container.attributes.get("NAMES")
    return None if names is None else names.to_array()


def _convert_matrix(
    value: RValue, path: Path, genes: Any = None, samples: Any = None
) -> pd.DataFrame:
    if not _is_matrix(value):
        raise InputError(
            f"{path}: its values are not a plain matrix of numbers, but {_describe_type(value)}. "
            "Convert them with as.matrix() and save them again."
        )
    axes = [genes, samples]
    dimnames = value.attributes.get("dimnames") or value.attributes.get("Dimnames")
    for axis, names in enumerate([] if dimnames is None else dimnames.get_items()):
        if axes[axis] is None and names.kind == "STR":
            axes[axis] = names.to_array()
    for names, hint in zip(
        axes, ("rownames() to the gene", "colnames() to the sample"), strict=True
    ):
        if names is None:
            raise InputError(f"{path}: the matrix lacks names. Set its {hint} ids.")
    return pd.DataFrame(_to_dense(value, path).astype(np.float64), index=axes[0], columns=axes[1])


def _to_dense(matrix: RValue, path: Path) -> NDArray[Any]:
    slots = matrix.attributes
    if "dim" in slots:
        return matrix.to_array().reshape(slots["dim"].to_array(), order="F")
    rows, columns = slots["Dim"].to_array().tolist()
    check_matrix_memory(str(path), rows, columns)
    values = np.zeros((rows, columns))
    column_indices = np.repeat(np.arange(columns), np.diff(slots["p"].to_array()))
    values[slots["i"].to_array(), column_indices] = slots["x"].to_array()
    return values
