from dataclasses import replace

import numpy as np
import pytest

from benchbench.evaluators.gene_level import de_genes
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.method import configure_method
from benchbench.inference.method_run import run_method
from benchbench.model.errors import InputError, NotApplicableError
from benchbench.model.trial import Trial
from benchbench.protocols.stabilise import add_vst
from tests.evaluators.tables import make_results
from tests.support import Case

COUNTS = Case("small", "counts_paired")


def compute_correlations(data, parts, score="gene"):
    method = configure_method(score, {"analysis": "correlate_effects"})
    cache = DatasetCache(data, COUNTS.gene_sets, keep_order=True)
    return run_method(method, cache, np.random.default_rng, parts).columns


def test_effect_correlations_match_voom_and_vst_fits():
    trial = add_vst(Trial(COUNTS.data, COUNTS.gene_sets))
    cache = DatasetCache(COUNTS.data, COUNTS.gene_sets, keep_order=True)
    voom, vst = (
        cache.get_transformed_data(transform, blind=False).fit for transform in ("voom", "vst")
    )
    result = compute_correlations(trial.data, trial.parts)
    assert result["fold_change_correlation"] == pytest.approx(
        [np.corrcoef(voom.coefficient, vst.coefficient)[0, 1]]
    )
    assert result["log_p_correlation"] == pytest.approx(
        [np.corrcoef(np.log(voom.p_value), np.log(vst.p_value))[0, 1]]
    )


def test_negating_values_negates_fold_changes_and_preserves_p_values():
    data = replace(COUNTS.data, values=np.log1p(COUNTS.data.values), scale="log")
    result = compute_correlations(data, {"vst": replace(data, values=-data.values)})
    assert result["fold_change_correlation"] == pytest.approx([-1])
    assert result["log_p_correlation"] == pytest.approx([1])


def test_invalid_part_score_or_scale_raises():
    with pytest.raises(NotApplicableError, match="'vst'"):
        compute_correlations(COUNTS.data, {})
    with pytest.raises(NotApplicableError, match="`gene`"):
        compute_correlations(COUNTS.data, {"vst": COUNTS.data}, "zscore")
    with pytest.raises(InputError, match="counts"):
        add_vst(Trial(replace(COUNTS.data, scale="log"), COUNTS.gene_sets))


def test_de_genes_counts_large_changes_of_either_sign():
    table = make_results(fdr=[0.01, 0.01, 0.01, 0.05], statistic=[2.0, -1.5, 1.0, 3.0])
    assert de_genes(table).iloc[0].tolist() == [0.75, 0.5]
