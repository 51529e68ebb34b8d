"""Regenerate sections of two pages: python -m docs.generate [reference] [agreement]"""

import re
import sys
from collections import defaultdict
from pathlib import Path

from benchbench.plugins.description import describe_built_ins
from benchmarks.timing import format_markdown_table

METHODS_PAGE = Path(__file__).with_name("methods.md")
AGREEMENT_PAGE = Path(__file__).parents[1] / "reports" / "agreement.md"
_NULL_LABELS = {"both": "either"}


def render_method_reference():
    methods = describe_built_ins("method")
    return "\n".join(
        [
            format_markdown_table([_build_overview_row(method) for method in methods]),
            *map(_render_method_entry, methods),
        ]
    )


def _build_overview_row(method):
    tags = method["declares"]
    return {
        "method": f"[`{method['name']}`](#{method['name']})",
        "kind": "control" if tags["control"] else tags["form"],
        "null": _NULL_LABELS.get(tags["null"], tags["null"]),
        "direction": "yes" if tags["directional"] else "no",
        "assumes independent genes": "yes" if tags["independent_genes"] else "no",
        "given counts": "counts only" if tags["scale"] == "counts" else f"`{tags['counts']}`",
    }


def _render_method_entry(method):
    text, options = method["doc"], method["options"]
    for name, option in options.items():
        default = str(option["default"]).lower().replace("none", "null")
        text = text.replace(
            f"\n{name}: ", f"\n- `{name}` ({option['type']}; default `{default}`): "
        )
    citation = f"\n{method['citation']}.\n" if method["citation"] else ""
    return f"### {method['name']}\n\n{text.replace(chr(10) + '    ', chr(10) + '  ')}\n{citation}"


def render_agreement_table():
    """Tabulate the largest difference over both reference suites, per method and R package."""
    import pandas as pd

    from tests.agreement import load_comparisons
    from tests.support import ROOT, Case

    index = pd.read_csv(ROOT / "tests/reference/small/index.tsv", sep="\t", dtype=str)
    packages = {Path(row.file).stem: row.package for row in index.itertuples()}
    measurements = defaultdict(list)
    for comparison in load_comparisons():
        for case in (
            Case(suite, name) for suite in ("small", "medium") for name in comparison.cases
        ):
            if case.has_expected(comparison.file):
                measurements[comparison.method, packages[comparison.file]].append(
                    comparison.measure(case)
                )
    rows = [
        {
            "method": f"`{method}`",
            "against": package,
            "comparisons": len(differences),
            "largest difference": f"{max(exact for exact, _ in differences):.0e}",
            "random p-values": f"{random_difference:.2f}"
            if (random_difference := max(value for _, value in differences))
            else "",
        }
        for (method, package), differences in sorted(measurements.items())
    ]
    return format_markdown_table(rows)


def replace_generated_section(page, name, text):
    pattern = re.compile(f"(<!-- generated: {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    return pattern.sub(lambda match: f"{match[1]}\n{text}\n{match[2]}", page)


if __name__ == "__main__":
    sections = {
        "reference": (METHODS_PAGE, render_method_reference),
        "agreement": (AGREEMENT_PAGE, render_agreement_table),
    }
    for name in sys.argv[1:] or sections:
        page, render = sections[name]
        page.write_text(replace_generated_section(page.read_text("utf-8"), name, render()), "utf-8")
