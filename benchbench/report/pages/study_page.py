"""Render the reports of `enrich` and `score`, and the results section of `advise`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from benchbench import __version__
from benchbench.inference.method import Method
from benchbench.io.writing.tables import tabulate_audit
from benchbench.model.audit import Audit
from benchbench.model.errors import format_examples
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.report.enrichment import Enrichment
from benchbench.report.pages.page import (
    CollapsibleSection,
    Facts,
    Finding,
    Findings,
    PageElement,
    Picture,
    Table,
    Text,
    render_page,
)
from benchbench.report.pages.references import append_doi
from benchbench.report.rendering import render_figure
from benchbench.report.study_plots import score_heat_map
from benchbench.utils.formatting import format_settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FILE_ONLY_COLUMNS = ["genes", "leading_edge", "log_p", "log2_error", "permutations", "null"]


def render_enrichment_page(enrichment: Enrichment, audit: Audit, seed: int) -> str:
    files = {"results.tsv": enrichment.table, "audit.tsv": tabulate_audit(audit)}
    sections: dict[str, list[PageElement]] = {
        "Results": list(iter_result_elements(enrichment, "results.tsv", 10))
    }
    if enrichment.gene_statistics is not None:
        files["genes.tsv"] = enrichment.genes
        sections["Genes"] = [
            Table(enrichment.genes.reset_index(), "All genes", "", "genes.tsv", True)
        ]
    sections["What was done"] = [
        *_build_method_elements(enrichment.method, seed),
        *iter_audit_elements(audit),
    ]
    lead = [entry.text for entry in audit.entries if entry.kind == "comparison"]
    return render_page(f"Gene sets tested by {enrichment.method.label}", lead, sections, files)


def render_score_page(scores: pd.DataFrame, method: Method, audit: Audit, seed: int) -> str:
    note = (
        "The sets whose scores vary most, up to 40. Sets and samples that are similar are "
        "adjacent. Red is above the set's mean score, and blue below."
    )
    sections: dict[str, list[PageElement]] = {
        "Scores": [_build_picture("", "heat_map", score_heat_map(scores), note)],
        "What was done": [*_build_method_elements(method, seed), *iter_audit_elements(audit)],
    }
    lead = [f"{scores.shape[0]:,} sets in {scores.shape[1]:,} samples."]
    files = {"audit.tsv": tabulate_audit(audit)}
    return render_page(f"Gene sets scored by {method.label}", lead, sections, files)


def iter_result_elements(
    enrichment: Enrichment, file: str, detail_count: int
) -> Iterator[PageElement]:
    """Yield the findings, plots and table of one method's results.

    The first `detail_count` sets get their own plots. `file` names the download of the full table.
    """
    label = enrichment.method.label
    ranked_sets = enrichment.ranked
    groups = enrichment.groups()
    yield Findings(list(_iter_findings(enrichment)), label)
    if groups:
        note = (
            "The best sets. (+2) means that a set stands for two more significant sets, at least "
            "half of whose driving genes also drive it."
        )
        note = note if any(groups.values()) else "The best sets."
        yield _build_picture("", f"{label}_top_sets", enrichment.dot_plot(), note)
    if "genes" in ranked_sets and enrichment.gene_statistics is not None:
        yield Text(_describe_gene_selection(enrichment), title="The genes behind the best sets")
        rows = ranked_sets.set_index("set", drop=False).loc[list(groups)[:detail_count]]
        for rank, row in enumerate(rows.to_dict("records")):
            title = ", ".join(filter(None, [row["direction"], f"FDR {row['fdr']:.2g}"]))
            elements = list(_iter_set_elements(enrichment, row, groups[row["set"]]))
            yield CollapsibleSection(f"{row['set']} ({title})", elements, is_open=rank < 2)
    table = pd.concat([ranked_sets, enrichment.table.drop(ranked_sets.index)])
    page_table = table.drop(columns=_FILE_ONLY_COLUMNS, errors="ignore")
    if "genes" in table:
        page_table = page_table.assign(
            genes=[format_examples(genes, 4) for genes in table["genes"]]
        )
    yield Table(page_table, f"All sets, by {label}", file=file)


def iter_audit_elements(audit: Audit) -> Iterator[PageElement]:
    notes = [
        (subject, text + (f" ({format_examples(ids, 3)})" if ids else ""))
        for subject, text, ids, _ in audit.entries
    ]
    table = pd.DataFrame(notes, columns=["subject", "note"])
    yield Table(table, "What was read and dropped", file="audit.tsv")
    for subject, text, ids, _ in audit.entries:
        if len(ids) > 3:
            yield Text(", ".join(ids), "code", f"In full: {subject}, {text}")


def _iter_findings(enrichment: Enrichment) -> Iterator[Finding]:
    ranked_sets = enrichment.ranked
    set_count = len(enrichment.table)
    directions = ranked_sets.loc[ranked_sets["fdr"] < DEFAULT_ALPHA, "direction"]
    text = (
        f"{len(directions):,} of {set_count:,} sets have a false discovery rate (FDR) under "
        f"{DEFAULT_ALPHA}"
    )
    if directions.empty:
        yield Finding(f"{text}. The best sets are shown below, but may well be chance.", True)
    elif (directions != "").any():
        counts = (
            f"{count:,} {direction or 'with no one direction'}"
            for direction, count in Counter(directions).items()
        )
        yield Finding(f"{text}: {', '.join(counts)}.")
    else:
        yield Finding(f"{text}.")
    if enrichment.method.tags.independent_genes:
        yield Finding(
            f"{enrichment.method.label} assumes that genes are independent. The genes of a pathway "
            "rarely are, so its p-values are often too small.",
            is_warning=True,
        )
    tie_count = int((ranked_sets["p_value"] == ranked_sets["p_value"].min()).sum())
    if enrichment.method.permutes and tie_count > 2 and len(directions):
        yield Finding(
            f"{tie_count:,} sets share the smallest p-value that the number of resamples "
            f"allows. They are ordered by their statistic."
        )
    if untested_count := set_count - len(ranked_sets):
        yield Finding(f"{untested_count:,} could not be tested; the column `note` says why.", True)


def _describe_gene_selection(enrichment: Enrichment) -> str:
    """Return a sentence that defines the contributing genes for this method and input."""
    statistics = enrichment.gene_statistics
    assert statistics is not None
    if "ranking" in statistics.method_columns:
        return "A set's driving genes are its leading edge: the members up to the score's peak."
    if enrichment.has_method_genes:
        return f"A set's driving genes are those that {enrichment.method.label} itself names."
    if statistics.is_gene_list or "selected" in statistics.method_columns:
        return "A set's driving genes are the members that were selected as changed."
    has_design = statistics.inputs.data.design is not None
    criterion = (
        f"have a p-value under {DEFAULT_ALPHA}"
        if has_design
        else "are in the ranking's most extreme 5%"
    )
    direction_clause = (
        " and moved with the set" if (enrichment.ranked["direction"] != "").any() else ""
    )
    return (
        f"A set's driving genes are the members that {criterion}{direction_clause}. The "
        f"strongest come first."
    )


def _iter_set_elements(
    enrichment: Enrichment, row: Mapping[Any, Any], similar_sets: list[str]
) -> Iterator[PageElement]:
    statistics = enrichment.gene_statistics
    assert statistics is not None
    name, genes = row["set"], row["genes"]
    direction_counts = (
        f", {row['genes_up']} up and {row['genes_down']} down" if "genes_up" in row else ""
    )
    yield Text(
        f"{len(genes)} of its {row['size']} genes drive it{direction_counts}: {', '.join(genes)}."
        if genes
        else f"None of its {row['size']} genes stands out alone."
    )
    if similar_sets:
        yield Text(f"Driven by the same genes: {format_examples(similar_sets, 30)}.")
    if not statistics.is_gene_list:
        yield _build_picture(
            "", f"{name}_barcode", enrichment.barcode(name), "Each bar is a member."
        )
    if statistics.inputs.data.design is not None:
        gene_description = "strongest driving genes" if genes else "most changed members"
        note = f"The {gene_description}, up to 30. Red is above the gene's mean, and blue below."
        yield _build_picture("", f"{name}_heat_map", enrichment.heat_map(name), note)


def _build_method_elements(method: Method, seed: int) -> list[PageElement]:
    facts = {
        "Method": method.plugin.name,
        "Options": format_settings(method.configured.options),
        "Reference": append_doi(method.plugin.citation),
        "Software": f"benchbench {__version__}, with the seed {seed}",
    }
    return [Facts({name: value for name, value in facts.items() if value})]


def _build_picture(title: str, name: str, figure: Figure, caption: str) -> Picture:
    return Picture(title, {f"{name}.svg": render_figure(figure, "svg")}, name, caption)
