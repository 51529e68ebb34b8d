import numpy as np
import pytest

from benchbench.model.errors import InputError
from benchbench.model.trial import Trial
from benchbench.protocols.background import change_background
from benchbench.sources.linear_additive import linear_additive


@pytest.mark.parametrize(("shift", "mean"), [("up", 1.5), ("both", 0)])
def test_background_effects_do_not_change_enrichment_truth(shift, mean):
    rng = np.random.default_rng(0)
    before = linear_additive(rng, False, genes=4000, samples=200, sample_sd=0, effect_sd=0)
    after = change_background(before, rng, 0.3, 1.5, shift)
    added_effects, case = after.effects - before.effects, before.data.design.case
    np.testing.assert_allclose(
        after.data.values - before.data.values, np.outer(added_effects, case), atol=1e-12
    )
    assert not added_effects[before.effects != 0].any()
    assert 1200 - 15 <= np.count_nonzero(added_effects) <= 1200
    assert (
        abs(added_effects[added_effects != 0]).mean(),
        added_effects[added_effects != 0].mean(),
    ) == pytest.approx((1.5, mean), abs=0.03)
    assert after.get_truth_columns()["enriched"].tolist() == [1, 0]
    assert after.get_truth_columns()["changed"].tolist() == [1, 1]
    with pytest.raises(InputError, match=r"`shuffle`.*`spike_in`"):
        change_background(Trial(before.data, before.sets), rng)
