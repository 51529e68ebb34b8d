"""Cluster the samples on the top sets' scores, and compare the clusters with the groups."""

from typing import Annotated, TypedDict

import numpy as np
from annotated_types import Ge

from benchbench import register
from benchbench.analyses.correlation import normalise_rows
from benchbench.analyses.score_tests import moderated_t
from benchbench.analyses.selection import select_top_rows
from benchbench.kernels.order import compute_average_ranks
from benchbench.model.arrays import Ids, Matrix
from benchbench.model.design import Design


class Clustering(TypedDict):
    adjusted_rand: float
    selected: str


@register.analysis(citation="Hänzelmann, Castelo and Guinney (2013), BMC Bioinformatics 14:7")
def select_then_cluster(
    scores: Matrix, names: Ids, design: Design, top: Annotated[int, Ge(2)] = 5
) -> Clustering:
    """Cluster the samples on the most significant sets, and compare two clusters with the groups.

    Sets are chosen by the moderated t-test. The distance is 1 - Spearman's correlation, the linkage
    is complete, and the tree is cut at its root. Returns `adjusted_rand` and the names `selected`.
    The same samples are used for selection and clustering, so the index is above 0 even with no
    effect.

    top: how many sets (or genes) to keep.
    """
    from scipy.cluster.hierarchy import linkage, to_tree
    from sklearn.metrics import adjusted_rand_score

    top_rows = select_top_rows(moderated_t(scores, design).p_value, top)
    profiles = np.nan_to_num(normalise_rows(compute_average_ranks(scores[top_rows].T)))
    # Correlations of a few ranks often tie; round them so that rounding error breaks no ties.
    distance = np.round(1 - profiles @ profiles.T, 12)
    root = to_tree(linkage(distance[np.triu_indices(len(distance), 1)], "complete"))
    in_first_cluster = np.zeros(len(distance), dtype=bool)
    in_first_cluster[root.left.pre_order()] = True
    return {
        "adjusted_rand": float(adjusted_rand_score(design.case, in_first_cluster)),
        "selected": ", ".join(names[top_rows]),
    }
