"""The method that `enrich` uses if none is given."""

from benchbench.model.design import Design

MATRIX_METHOD = "omnibus"
MULTI_COLUMN_TERM_METHOD = "omnibus"
RANKING_METHOD = "moderated_camera"
GENE_LIST_METHOD = "corrected_ora"


def get_default_method(is_matrix: bool, is_gene_list: bool, design: Design | None = None) -> str:
    """Return the default method's name. `design` is None until the samples have been read."""
    if not is_matrix:
        return GENE_LIST_METHOD if is_gene_list else RANKING_METHOD
    is_term = design is not None and design.kind == "term"
    return MULTI_COLUMN_TERM_METHOD if is_term else MATRIX_METHOD
