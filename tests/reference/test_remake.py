"""The committed R script reproduces the stored outputs of limma, edgeR and GSVA."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.support import Case, assert_monte_carlo_agreement, needs_r

REFERENCE_DIRECTORY = Path(__file__).parent


@needs_r
@pytest.mark.slow
def test_script_reproduces_the_stored_outputs(tmp_path):
    subprocess.run(
        ["Rscript", REFERENCE_DIRECTORY / "remake.R", REFERENCE_DIRECTORY / "small", tmp_path],
        check=True,
    )
    paths = sorted(tmp_path.glob("*/expected/*.tsv"))
    assert len(paths) > 90
    for path in paths:
        case = Case("small", path.parts[-3])
        name = path.stem
        expected = case.read_expected(name)
        table = pd.read_csv(path, sep="\t", index_col=0).loc[expected.index]
        expected = expected[table.columns]
        if n_resamples := case.get_permutation_count(name):
            columns = table.columns.drop("size")
            assert_monte_carlo_agreement(
                table[columns], expected[columns], n_resamples, n_resamples
            )
        else:
            np.testing.assert_allclose(table, expected, rtol=1e-6, atol=1e-9, err_msg=str(path))
