"""Render a reproduction's report.html: the conclusions, and each figure with its claims."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from benchbench.papers.item import ClaimRow
from benchbench.papers.paper import Paper
from benchbench.papers.record import ItemRecord
from benchbench.report.pages.page import (
    Finding,
    Findings,
    PageElement,
    Picture,
    SortableText,
    Table,
    Text,
    render_page,
)
from benchbench.report.pages.references import append_doi
from benchbench.report.pages.summary import format_estimate

Records = Mapping[str, ItemRecord]

_QUICK_RUN_WARNING = (
    "Quick run. Items ran at a reduced size, to show that they work. Their figures are not the "
    "paper's, and their claims are left undecided."
)
_VERDICT_LEGEND = (
    "A conclusion holds if all of its claims agree, and fails if one of them differs. Otherwise it "
    "stays open. A claim agrees if the 95% interval of our value lies within a margin of the "
    "paper's, or if its ordering holds in a paired test. It differs if the interval lies wholly "
    "outside, or the ordering fails. Otherwise it is undecided. A number that belongs to other "
    "data or other code is not comparable. For an ordering, ours is the gap between the "
    "two sides in the weakest comparison."
)


def render_report_page(
    directory: Path, papers: Sequence[tuple[Paper, Records]], quick: bool
) -> str:
    """Return the HTML page, which embeds files that are already in `directory`."""
    conclusions: list[PageElement] = []
    if quick:
        conclusions.append(Findings([Finding(_QUICK_RUN_WARNING, is_warning=True)]))
    conclusions += [
        Findings(list(_iter_conclusions(paper, records)), f"{paper.name}: {paper.title}")
        for paper, records in papers
        if paper.conclusions
    ]
    sections = {"Conclusions": [*conclusions, Text(_VERDICT_LEGEND, "note")]}
    for paper, records in papers:
        elements = sections[paper.name] = [Text(f"{paper.title}. {append_doi(paper.citation)}.")]
        elements += [Text(note, "note") for note in paper.notes]
        for item, record in records.items():
            elements += _iter_item_elements(directory / paper.name / item, record)
    files = {name: (directory / name).read_bytes() for name in ("claims.tsv", "claim_notes.tsv")}
    return render_page("Published benchmarks, run again", [], sections, files)


def _iter_conclusions(paper: Paper, records: Records) -> Iterator[Finding]:
    claims = [row for record in records.values() for row in record.claims]
    for conclusion in paper.conclusions:
        rows = conclusion.select_rows(claims)
        outcome = conclusion.get_outcome(rows, records)
        data = ", on substitute data" if any(row["data"] == "substitute" for row in rows) else ""
        basis = (
            f"{', '.join(conclusion.items)}: {_format_verdict_counts(rows)}{data}"
            if rows
            else ", ".join(conclusion.items)
        )
        yield Finding(f"{conclusion.says} ({basis})", outcome == "fails", outcome.capitalize())


def _iter_item_elements(directory: Path, record: ItemRecord) -> Iterator[PageElement]:
    yield Text(record.description, title=directory.name)
    if record.problem:
        yield Findings([Finding(record.problem, is_warning=True)])
    paths = [path for name in record.files if (path := directory / Path(name).name).is_file()]
    for stem in dict.fromkeys(path.stem for path in paths):
        by_suffix = {path.suffix: path for path in paths if path.stem == stem}
        if image := by_suffix.get(".svg") or by_suffix.get(".png"):
            files = filter(None, [image, by_suffix.get(".tsv")])
            yield Picture("", {path.name: path.read_bytes() for path in files}, record.description)
        else:
            for table in record.text_tables.get(stem, []):
                frame = pd.DataFrame(table.rows, columns=table.columns)
                yield Table(frame, table.title, table.note)
    if record.data:
        yield Text(" ".join([f"Data: {record.data}.", *record.notes]), "note")
    if record.claims:
        rows = sorted(record.claims, key=lambda row: row["verdict"] != "differs")
        table = pd.DataFrame(map(_format_claim_row, rows))
        table = table.loc[:, (table != "").any()]
        yield Table(table, f"Claims: {_format_verdict_counts(rows)}", file="claims.tsv")
    for cause in dict.fromkeys(filter(None, (row["cause"] for row in record.claims))):
        rows = [row for row in record.claims if row["cause"] == cause]
        test = (
            f"With it changed: {_format_verdict_counts(rows, 'retest')}."
            if "retest" in rows[0]
            else "Not tested."
        )
        names = ", ".join(row["claim"] for row in rows)
        yield Text(f"Suspected cause, for {names}: {cause} {test}", "note")


def _format_claim_row(row: ClaimRow) -> dict[str, object]:
    value = row["ours"]
    reference = row.get("reference")
    # With partial data, the reference is the authors' value on the same studies.
    has_author_reference = row["data"] == "partial" and reference is not None
    notes = [row["basis"], f"Reference: {reference:g}." if has_author_reference else ""]
    estimate = "" if value is None else SortableText(format_estimate(value, row["se"] or 0), value)
    return {
        "claim": f"{row['claim']}: {row['what']}" if row["what"] else row["claim"],
        "published": row["published"].replace(",", ", "),
        "ours": estimate,
        "margin": f"{row['margin']:g}" if row.get("margin") else "",
        "verdict": row["verdict"].replace("_", " "),
        "how it was judged": " ".join(filter(None, [*notes, row["note"]])),
    }


def _format_verdict_counts(rows: Sequence[ClaimRow], column: str = "verdict") -> str:
    counts = Counter(row.get(column, "not_run") for row in rows)
    return ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in counts.items())
