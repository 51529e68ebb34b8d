"""Keep only the gene expression of a multimodal matrix."""

from dataclasses import replace

import pandas as pd

from benchbench.io.tables.matrix import Expression
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, format_examples
from benchbench.model.sparse import SparseValues
from benchbench.utils.memory import check_memory

_BYTES_PER_COPIED_ENTRY = 24  # a value and an index, in the chunks and in their concatenation


def drop_non_gene_features(expression: Expression, audit: Audit) -> Expression:
    """Drop antibodies, guides and peaks, whose counts would dominate those of a cell's genes."""
    if (types := expression.non_gene_types) is None or (is_gene := types == "").all():
        return expression
    names = pd.unique(types[~is_gene])
    if not is_gene.any():
        raise InputError(
            f"{expression.label} has no gene expression: its feature types are "
            f"{format_examples(names)}. Pass the matrix with the type 'Gene Expression'."
        )
    for name in names:
        audit.record_dropped("genes", expression.genes[types == name], f"of feature type {name!r}")
    expression = expression.take_genes(is_gene)
    if not expression.is_sparse:
        return expression
    source = expression.values.source
    if source.summary.is_integer and source.summary.min_value >= 0:
        return expression
    # The scale is inferred from the summary of the stored values, which must therefore exclude
    # features on another scale, such as centred log ratios of antibodies.
    from scipy.sparse import vstack

    byte_count = _BYTES_PER_COPIED_ENTRY * source.data.size
    check_memory(expression.label, "removing the features that are not genes", byte_count)
    rows = vstack([chunk for _, chunk in expression.values.iter_chunks()], format="csr")
    return replace(expression, values=SparseValues.from_matrix(rows.T))
