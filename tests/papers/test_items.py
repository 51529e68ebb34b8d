"""Run every bundled item at its quick size."""

import pytest
from scipy import stats

import benchbench as bb
from benchbench.engine.config.config_file import open_config
from benchbench.papers.item import read_item
from benchbench.papers.paper import discover_papers, select_items
from tests.support import ROOT, needs_shared

ITEMS = select_items("all", discover_papers(ROOT))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("papers")


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(("paper", "item"), ITEMS, ids=[f"{p.name}-{item}" for p, item in ITEMS])
def test_item_runs_and_every_claim_matches_a_result(paper, item, out):
    reproduction = bb.reproduce(f"{paper.name}/{item}", quick=True, out=out, jobs=1, quiet=True)
    (record,) = reproduction.records.values()
    assert record.problem == ""
    assert len(reproduction.claims) == len(
        read_item(open_config(paper.get_config_path(item))).claims
    )
    for _, retests in reproduction.claims.query("cause_test != ''").groupby("cause_test")["retest"]:
        assert (retests == "undecided").any()
    assert any(name.endswith((".png", ".md")) for name in record.files)
    for path in [out / paper.name / "README.md", *(out / paper.name / item).glob("*.tsv")]:
        text = path.read_text("utf-8")
        assert str(ROOT.parent) + "/" not in text
        assert str(out) not in text


@needs_shared
@pytest.mark.slow
def test_glioblastoma_subtype_statistic_approximates_anova_f(out):
    bb.reproduce("hanzelmann2013/figS3", quick=True, out=out, jobs=1, quiet=True)
    rows = bb.Run(out / "work/hanzelmann2013/figS3").estimates
    scores = rows.query("metric == 'score'")
    counts = scores.drop_duplicates("sample")["sample_group"].value_counts()
    assert counts.to_dict() == {"Mesenchymal": 56, "Proneural": 52, "Classical": 37, "Neural": 24}
    moderated_f = rows.query("metric == 'statistic'").set_index("set")["value"]
    assert len(moderated_f) == 4
    for name, set_scores in scores.groupby("set", observed=True):
        anova = stats.f_oneway(
            *(values for _, values in set_scores.groupby("sample_group", observed=True)["value"])
        )
        # The prior shrinks each variance slightly towards those of the other three sets.
        assert moderated_f[name] == pytest.approx(anova.statistic, rel=0.2)
