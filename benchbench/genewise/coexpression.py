"""The shipped reference of gene-gene correlations, as low-rank loadings for each fold.

scripts/build_coexpression_reference.py writes the file, and docs/moderated-camera.md describes it.
"""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench.model.arrays import Ids, Indices

REFERENCE_PATH = Path(__file__).with_name("coexpression.npz")
# Cache keys cover source code, so this constant makes them cover the file too.
REFERENCE_SHA256 = "99d51696e264bbdda27c71dd9dbbea9f86d818f13c1100af8a4de7f7e05ff1ad"


@dataclass(frozen=True, eq=False)
class GeneIndex:
    """The reference row of each upper-case symbol, Entrez id and Ensembl id of human and mouse."""

    rows_by_id: dict[str, int]

    def find_rows(self, genes: Ids) -> Indices:
        """Return each gene's row, or -1. Case and Ensembl versions are ignored."""
        keys = (gene.upper() for gene in genes.tolist())
        keys = (key.partition(".")[0] if key.startswith("ENS") else key for key in keys)
        return np.fromiter((self.rows_by_id.get(key, -1) for key in keys), np.int64, genes.size)


@dataclass(frozen=True, eq=False)
class CoexpressionReference:
    """Quantised loadings (genes × folds × rank), whose unit is `step`.

    A gene that no study of a fold measured has zeros in that fold.
    """

    gene_index: GeneIndex
    quantised_loadings: NDArray[np.int8]
    step: float

    def compute_loadings(self, rows: Indices, excluded_fold: int | None) -> NDArray[Any]:
        """Return genes × factors, whose inner products are the mean correlations over the folds.

        The loadings are 0 where `rows` is -1.
        """
        blocks = self.quantised_loadings.take(rows, axis=0)
        blocks[rows < 0] = 0
        if excluded_fold is not None:
            blocks = np.delete(blocks, excluded_fold, axis=1)
        fold_counts = np.maximum(blocks.any(axis=2).sum(axis=1), 1)
        scales = (self.step / np.sqrt(fold_counts)).astype(np.float32)
        return blocks.reshape(rows.size, -1) * scales[:, None]


@cache
def load_reference() -> CoexpressionReference:
    content = REFERENCE_PATH.read_bytes()
    if (checksum := sha256(content).hexdigest()) != REFERENCE_SHA256:
        raise RuntimeError(
            f"{REFERENCE_PATH} has the SHA-256 {checksum}, but `REFERENCE_SHA256` is "
            f"{REFERENCE_SHA256}. Reinstall benchbench, or update the constant after a rebuild."
        )
    arrays = np.load(BytesIO(content))
    lines = arrays["ids"].tobytes().decode().split("\n")
    rows_by_id = {gene: row for row, line in enumerate(lines) for gene in line.split()}
    return CoexpressionReference(GeneIndex(rows_by_id), arrays["loadings"], float(arrays["step"]))
