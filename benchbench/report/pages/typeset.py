"""Render tables of text as Markdown and LaTeX, with special characters escaped."""

import re

import pandas as pd

from benchbench.report.figure_result import FigureResult

_LATEX_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$",
    "\N{NO-BREAK SPACE}": "~", "≥": r"$\geq$", "★": r"$\star$", "✗": r"$\times$", "†": r"\dag{}",
    # After a row's `\\`, LaTeX would parse these as its options.
    "[": "{[}", "*": "{*}",
}  # fmt: skip
_MARKDOWN_SYNTAX = r"[\\`*\[\]|~$]|<(?! )|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>]"


def escape_markdown(text: object) -> str:
    """Escape Markdown syntax. An underscore inside a word is not syntax and stays unescaped."""
    return re.sub(_MARKDOWN_SYNTAX, r"\\\g<0>", _collapse_whitespace(text))


def render_markdown(result: FigureResult, title: str) -> str:
    """Render one table below a bold title, or several as a document with a heading for each."""
    is_document = len(result.tables) > 1
    parts = [("# {}" if is_document else "**{}**").format(escape_markdown(title))] if title else []
    parts.append(
        "\n".join(
            f"- **{escape_markdown(finding.topic)}.** {escape_markdown(finding.text)}"
            for finding in result.findings
        )
    )
    for heading, table in result.tables.items():
        header, *body = (
            f"| {' | '.join(map(escape_markdown, row))} |" for row in _list_rows(table)
        )
        if heading:
            parts.append(f"## {escape_markdown(heading)}")
        parts.append("\n".join([header, "|---" * table.shape[1] + "|", *body]))
    notes = [escape_markdown(note) for note in result.notes]
    parts += (
        ["## Notes", "\n".join(f"- {note}" for note in notes)] if is_document else [" ".join(notes)]
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def render_latex(result: FigureResult, title: str) -> str:
    """Render each table as a LaTeX `table` environment, which needs the booktabs package."""
    return "\n".join(
        _render_latex_table(table, heading or title, " ".join(result.notes))
        for heading, table in result.tables.items()
    )


def _render_latex_table(table: pd.DataFrame, title: str, note: str) -> str:
    header, *body = (" & ".join(map(_escape_latex, row)) + r" \\" for row in _list_rows(table))
    caption = _escape_latex(" ".join(filter(None, [title and f"{title.rstrip('.')}.", note])))
    lines = [r"\begin{table}", r"\centering", rf"\caption{{{caption}}}"]
    lines += [rf"\begin{{tabular}}{{{'l' * table.shape[1]}}}", r"\toprule", header, r"\midrule"]
    return "\n".join([*lines, *body, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])


def _list_rows(table: pd.DataFrame) -> list[tuple[object, ...]]:
    return [tuple(table.columns), *table.itertuples(index=False, name=None)]


def _escape_latex(text: object) -> str:
    return _collapse_whitespace(text).translate(str.maketrans(_LATEX_ESCAPES))


def _collapse_whitespace(text: object) -> str:
    return re.sub(r"[^\S\N{NO-BREAK SPACE}]+", " ", str(text)).strip()
