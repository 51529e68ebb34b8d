"""The bundled items match the published values."""

import fnmatch

import pandas as pd
import pytest

from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.papers.item import read_item
from benchbench.papers.paper import discover_papers
from tests.support import ROOT, SHARED, needs_shared

PAPERS = discover_papers(ROOT)
PAPER_NAMES = ["hanzelmann2013", "rahmatallah2016", "roder2019", "geistlinger2021"]


def normalise_claim_text(text):
    """Return a form in which `< 0.30` equals `<0.3`, and `7.21e-6` equals `7.21e-06`."""
    number = text.lstrip("<>= ")
    try:
        return text.removesuffix(number).strip(), float(number)
    except ValueError:
        return text


@needs_shared
@pytest.mark.parametrize("name", PAPER_NAMES)
def test_every_published_row_has_a_claim_with_its_value(name):
    rows = pd.read_csv(SHARED / "spec/published.tsv", sep="\t", dtype=str).query("paper == @name")
    published = {
        (row.item, row.claim_id): normalise_claim_text(row.value) for row in rows.itertuples()
    }
    paper = PAPERS[name]
    actual = {
        (item, claim.id): normalise_claim_text(claim.text)
        for item in paper.items
        for claim in read_item(open_config(paper.get_config_path(item))).claims
    }
    assert {key: actual.get(key) for key in published} == published


@pytest.mark.parametrize("name", PAPER_NAMES)
def test_every_item_is_listed_and_is_a_valid_config_on_any_data(name):
    paper = PAPERS[name]
    claims = {
        item: read_item(open_config(paper.get_config_path(item))).claims for item in paper.items
    }
    cause_tests = {claim.cause_test for item_claims in claims.values() for claim in item_claims} - {
        ""
    }
    assert {*paper.items, *cause_tests} == {
        path.stem for path in paper.directory.glob("[!_]*.yaml")
    }
    ids = [f"{item}/{claim.id}" for item, item_claims in claims.items() for claim in item_claims]
    assert all(
        fnmatch.filter(ids, pattern)
        for conclusion in paper.conclusions
        for pattern in conclusion.claims
    )
    for path in map(paper.get_config_path, [*paper.items, *cause_tests]):
        item = read_item(open_config(path))
        for overrides in [{}, *filter(None, [item.original and item.original | item.quick])]:
            assert check_config(open_config(path, overrides)).description
