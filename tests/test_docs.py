"""The commands and code in the docs run unchanged, and their links resolve.

A page's code blocks run in order, in one empty directory. A comment on the line above a block saves
it as a file (`file: NAME`) or excludes it (`not run`).
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs import generate
from tests.support import ROOT, needs_r, needs_shared

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE_BLOCK = re.compile(r"(?:^<!-- (.*?) -->\n+)?^```(\w*)\n((?s:.*?))^```", re.MULTILINE)


def build_script(page):
    """Return the page as one Python program, so that its code blocks share their variables."""
    lines = []
    for directive, language, code in CODE_BLOCK.findall(page.read_text(encoding="utf-8")):
        if directive.startswith("file: "):
            lines.append(f"save({directive.removeprefix('file: ')!r}, {code!r})")
        elif directive != "not run" and language == "sh":
            lines.append(f"__import__('subprocess').run(['bash', '-ec', {code!r}], check=True)")
        elif directive != "not run" and language == "python":
            lines.append(code)
    save_function = (
        "def save(name, text):\n"
        "    path = __import__('pathlib').Path(name)\n"
        "    path.parent.mkdir(parents=True, exist_ok=True)\n"
        "    path.write_text(text, encoding='utf-8')\n"
    )
    return "\n".join([save_function, *lines]) if lines else ""


def get_marks(page):
    text = build_script(page)
    return [
        mark for word, mark in [(".R'", needs_r), ("benchbench data", needs_shared)] if word in text
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=get_marks(page))
        for page in PAGES
        if build_script(page)
    ],
)
def test_page_code_runs(page, tmp_path):
    (tmp_path / "page.py").write_text(build_script(page), encoding="utf-8")
    (directory := tmp_path / "working_directory").mkdir()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    process = subprocess.run(
        [sys.executable, tmp_path / "page.py"],
        cwd=directory,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stdout[-2000:] + process.stderr[-4000:]


def find_anchors(page):
    headings = re.findall(
        r"^#+ (.*)", CODE_BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE
    )
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    broken_links = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in find_anchors(target)):
            broken_links.append(link)
    assert broken_links == []


def test_method_reference_matches_the_registry():
    page = generate.METHODS_PAGE.read_text(encoding="utf-8")
    assert "### gsva" in page
    assert (
        generate.replace_generated_section(page, "reference", generate.render_method_reference())
        == page
    ), "make generated"
