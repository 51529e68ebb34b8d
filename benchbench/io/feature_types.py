"""Find the antibody, guide, hashtag and peak features among the rows of a multimodal matrix."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.ids import clean_ids
from benchbench.model.arrays import Ids

_TYPE_HEADER = re.compile(r"(feature.?)?(types?|class)|modality|assay", re.IGNORECASE)
_GENE_TYPES = {"gene expression", "gex"}
_CELL_RANGER_TYPES = {
    "antibody capture", "antigen capture", "crispr guide capture", "multiplexing capture",
}  # fmt: skip
# These labels also occur in biotype columns and proteomics data, so one of each must be present.
_RNA_ALIASES = {"rna", "mrna", "gene"}
_NON_RNA_ALIASES = {
    "adt", "ab", "antibody", "prot", "protein", "hto", "cmo", "crispr", "grna", "sgrna", "atac",
    "peak", "peaks",
}  # fmt: skip


def find_non_gene_types(annotations: Iterable[tuple[Any, Any]]) -> Ids | None:
    """Return the type of each feature that is not a gene, and '' for each gene.

    `annotations` yields the header and values of each column that annotates the features. Return
    None if no column contains feature types.
    """
    for header, values in annotations:
        codes, levels = pd.factorize(values)
        types = clean_ids(np.asarray(levels, dtype=object))
        labels = [name.lower().replace("_", " ") for name in types]
        if non_gene_labels := _select_non_gene_labels(str(header), set(labels)):
            types = np.where([label in non_gene_labels for label in labels], types, "")
            return np.append(types, "")[codes]  # a missing value has the code -1
    return None


def _select_non_gene_labels(header: str, labels: set[str]) -> set[str]:
    is_type_column = _TYPE_HEADER.fullmatch(header)
    if labels & _CELL_RANGER_TYPES or (is_type_column and labels & _GENE_TYPES):
        return labels - _GENE_TYPES - _RNA_ALIASES - {"", "na", "nan"}
    return labels & _NON_RNA_ALIASES if is_type_column and labels & _RNA_ALIASES else set()
