"""Known column headers and table layouts. No other header is given a meaning."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any, Literal

Role = Literal["id", "annotation", "set", "database", "weight", "sign", "qualifier"]


@dataclass(frozen=True)
class Layout:
    """A program's output table, identified by `headers`. Most other fields are column names.

    value: a quantifier's TPM, or a test's signed statistic.
    change: the log fold change.
    squared: an unsigned statistic, such as F or a likelihood ratio.
    part: identifies the comparison that a row belongs to.
    is_filtered: the program omits genes with small changes.
    """

    program: str
    headers: str
    value: str = ""
    change: str = ""
    p_value: str = ""
    fdr: str = ""
    squared: str = ""
    ids: str = ""
    part: str = ""
    is_filtered: bool = False


QUANTIFIER_LAYOUTS = (
    Layout("salmon", "Name EffectiveLength NumReads", "TPM"),
    Layout("kallisto", "target_id eff_length est_counts", "tpm"),
    Layout("RSEM", "effective_length expected_count FPKM", "TPM"),
    Layout("StringTie", "Reference Coverage FPKM", "TPM"),
    Layout("Cufflinks", "tracking_id FPKM_conf_lo FPKM_conf_hi", "FPKM"),
    Layout("the GDC", "unstranded stranded_first stranded_second", "tpm_unstranded"),
)
_SEURAT = {"p_value": "p_val", "fdr": "p_val_adj", "ids": "gene", "part": "cluster"}
RESULT_LAYOUTS = (
    Layout("DESeq2", "baseMean lfcSE", "stat", "log2FoldChange", "pvalue", "padj"),
    Layout("DESeq2's lfcShrink", "baseMean lfcSE", "", "log2FoldChange", "pvalue", "padj"),
    Layout("limma", "B", "t", "logFC", "P.Value", "adj.P.Val"),
    Layout("limma's treat", "AveExpr", "t", "logFC", "P.Value", "adj.P.Val"),
    Layout("edgeR", "logCPM", "", "logFC", "PValue", "FDR", squared="F"),
    Layout("edgeR", "logCPM", "", "logFC", "PValue", "FDR", squared="LR"),
    Layout("edgeR", "logCPM", "", "logFC", "PValue", "FDR"),
    Layout("Seurat", "pct.1 pct.2", "", "avg_log2FC", is_filtered=True, **_SEURAT),
    Layout("Seurat", "pct.1 pct.2", "", "avg_logFC", is_filtered=True, **_SEURAT),
    Layout("scanpy", "", "scores", "logfoldchanges", "pvals", "pvals_adj", "", "names", "group"),
)


def _combine_words(*parts: str) -> list[str]:
    """Return every concatenation of one word from each part; `-` is the empty word."""
    return ["".join(words).replace("-", "") for words in product(*map(str.split, parts))]


_HEADERS: dict[Role, list[str]] = {
    "id": _combine_words(
        "gene genes symbol symbols id ids name names idref feature probe probeset entrez ensembl "
        "ensgene hgnc mgi ncbi hugo external target transcript tracking",
        "- gene",
        "- id ids symbol symbols name names shortname stableid",
    )
    + _combine_words("pggenes approvedsymbol officialsymbol officialgenesymbol"),
    "annotation": _combine_words(
        "- gene effective",
        "chr chrom chromosome seqnames start end stop strand length width gc description",
        "- name position content",
    )
    + _combine_words(
        "basemean logfc log2fc logfoldchange log2foldchange lfcse stat aveexpr logcpm fdr"
    )
    + _combine_words("- adj", "p q", "val value adj"),
    "set": _combine_words(
        "set sets geneset genesets pathway pathways term terms gs go goterm tf signature regulon",
        "- name id ids accession",
    ),
    # These name the sets only in a table without a `set` column.
    "database": _combine_words("source category", "- name id"),
    "weight": ["weight", "weights"],
    "sign": _combine_words("mor sign direction regulation mode modeofregulation effect"),
    "qualifier": _combine_words("qualifier qualifiers relation negation negated isnegated not"),
}
_ROLES = {header: role for role, headers in _HEADERS.items() for header in headers}
_COLUMN_FIELDS = ("value", "change", "p_value", "fdr", "squared", "ids", "part")


def get_column_role(header: str) -> Role | None:
    return _ROLES.get(_normalize_header(header))


def is_annotation(header: str) -> bool:
    """Return whether this header marks a gene annotation, even if the column is numeric."""
    return get_column_role(header) in ("id", "annotation")


def is_log_fold_change(header: str) -> bool:
    pattern = r"(avg)?(lfc|log2?\(?(fc|foldchanges?|ratio)\)?)"
    return bool(re.fullmatch(pattern, _normalize_header(header)))


def get_layout_columns(layout: Layout) -> set[str]:
    field_columns = (layout.value, layout.change, layout.p_value, layout.fdr, layout.squared)
    return {*layout.headers.split(), *field_columns} - {""}


def detect_layout(headers: Iterable[str], layouts: Iterable[Layout]) -> Layout | None:
    """Return the first matching layout, with column names as in `headers` (empty if absent)."""
    original_headers = {
        _normalize_header(header): header for header in headers if _normalize_header(header)
    }
    for layout in layouts:
        if all(_normalize_header(name) in original_headers for name in get_layout_columns(layout)):
            column_names: dict[str, Any] = {
                key: original_headers.get(_normalize_header(getattr(layout, key)), "")
                for key in _COLUMN_FIELDS
            }
            return replace(layout, **column_names)
    return None


@lru_cache(maxsize=4096)
def _normalize_header(header: str) -> str:
    """Lower-case a header, and remove spaces and the characters . _ - #."""
    return re.sub(r"[ ._#-]", "", header.lower())
