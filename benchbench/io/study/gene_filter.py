"""Filter genes with low counts."""

from benchbench.io.read_options import ReadOptions, format_setting
from benchbench.io.study.read_depth import find_expressed_genes
from benchbench.model.audit import Audit
from benchbench.model.dataset import Dataset
from benchbench.model.errors import InputError


def filter_low_count_genes(data: Dataset, read_options: ReadOptions, audit: Audit) -> Dataset:
    """Drop low-count genes from bulk counts. Single-cell data, where most are, is unchanged."""
    if data.scale != "counts" or read_options.filter == "none" or data.cells:
        return data
    keep_mask, rule = find_expressed_genes(data)
    if not keep_mask.any():
        raise InputError(
            f"no gene reaches {rule}. Check that these are raw counts, or set "
            f"{format_setting('filter')} to none."
        )
    audit.record_dropped("genes", data.genes[~keep_mask], f"too few reads to reach {rule}")
    return data if keep_mask.all() else data.take_genes(keep_mask)
