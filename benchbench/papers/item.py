"""An item of a paper: a config with claims, and overrides for a quick run or original data."""

from dataclasses import dataclass, field
from math import isnan
from typing import Any, Literal

from benchbench.engine.config.config_file import ConfigFile
from benchbench.io.yaml_schema import Schema
from benchbench.papers.claim import Claim, read_claims
from benchbench.papers.evaluation import ClaimResult

# A row of claims.tsv and claim_notes.tsv, by column name.
ClaimRow = dict[str, Any]

CLAIM_COLUMNS = "paper item claim published ours se verdict data kind reference margin".split()  # noqa: SIM905
NOTE_COLUMNS = "what basis cause note cause_test retest retest_basis".split()  # noqa: SIM905


@dataclass(frozen=True)
class PaperItem:
    paper: str
    name: str
    claims: tuple[Claim, ...]
    data: Literal["original", "substitute", "simulated"]
    notes: tuple[str, ...] = ()
    quick: dict[str, Any] = field(default_factory=dict)
    original: dict[str, Any] = field(default_factory=dict)

    def list_published_values(self) -> list[dict[str, Any]]:
        """Return the published values that figures can show, with means before medians."""
        return [
            {"where": claim.where, "value": float(claim.value) / claim.times}
            for summary in ("mean", "median")
            for claim in self.claims
            if claim.value and "metric" in claim.where
            if not (claim.chain or claim.units or claim.not_comparable or claim.about)
            if (claim.data or self.data) != "substitute"
            if claim.where.get("summary", "mean") == summary
        ]

    def build_claim_row(self, claim: Claim, result: ClaimResult, reduced: bool = False) -> ClaimRow:
        is_unconfirmed = result.verdict in ("differs", "undecided")
        significant_digits = {"ours": 6, "se": 3, "reference": 6, "margin": 4}
        return {
            "paper": self.paper,
            "item": self.name,
            "claim": claim.id,
            "published": claim.text,
            **{
                key: _round_significant(getattr(result, key), digits)
                for key, digits in significant_digits.items()
            },
            "verdict": result.verdict,
            "data": result.data or claim.data or self.data,
            "kind": result.kind or claim.kind,
            "what": claim.what,
            "basis": result.basis,
            "cause": claim.cause if is_unconfirmed and not reduced else "",
            "cause_test": claim.cause_test if is_unconfirmed else "",
            "note": claim.note,
            "is_mistake": result.is_mistake,
        }


_ItemSchema = Schema.with_parameters(PaperItem, exclude=["paper", "name", "claims"])


def read_item(file: ConfigFile) -> PaperItem:
    document = file.document
    keys = _ItemSchema.read(document, "an item", ignored_keys=document.data).get_explicit_values(
        document.data
    )
    return PaperItem(file.directory.name, file.name, read_claims(document, file.directory), **keys)


def _round_significant(value: float, digits: int) -> float | None:
    return None if isnan(value) else float(f"{value:.{digits}g}")
