import gzip
import re
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

from benchbench.report.pages.local_paths import strip_directories
from benchbench.report.pages.page import Facts, Picture, Table, Text, render_page
from benchbench.report.pages.summary import format_estimate
from tests.report.browser import find_clipped_elements, needs_chromium

LONG_NAME = "GOBP_" + "REGULATION_OF_" * 12


def extract_downloads(page):
    matches = re.findall(r'download="([^"]+)" href="data:[^,]*,([^"]*)"', page)
    return {name: b64decode(content) for name, content in matches}


def make_picture(width, height):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
    return Picture(
        LONG_NAME, {"a.svg": f'{svg} width="{width}" height="{height}"/>'.encode()}, "", LONG_NAME
    )


@needs_chromium
def test_nothing_is_clipped_on_a_phone_or_in_print(tmp_path):
    numbers = np.random.default_rng(0).random((40, 30)) ** 20
    tables = [
        Table(
            pd.DataFrame(numbers[:, :count]).add_prefix("p_value").assign(set=LONG_NAME), LONG_NAME
        )
        for count in (1, 2, 3, 5, 6, 7, 8, 30)
    ]
    other_elements = [
        make_picture(3000, 200),
        make_picture(300, 4000),
        Facts({LONG_NAME: LONG_NAME}),
        Text(LONG_NAME, "code", "c"),
    ]
    page = render_page(LONG_NAME, [LONG_NAME], {"All": [*tables, *other_elements]})
    assert find_clipped_elements(page, tmp_path) == []
    clipped_elements = find_clipped_elements(
        re.sub(r'class="scroll [^"]*"', 'class="scroll"', page), tmp_path
    )
    assert {medium for medium, _ in clipped_elements} == {"screen", "print"}


def test_long_table_shows_row_count_and_downloads_in_full():
    table = pd.DataFrame({"note": ["x" * 300] * 10_001, "value": 1 / 3})
    page = render_page("t", [], {"T": [Table(table, file="t.tsv")]}, {"t.tsv": table})
    assert "10,001 rows" in page and 'href="#file-t.tsv"' in page
    lines = gzip.decompress(extract_downloads(page)["t.tsv.gz"]).decode().splitlines()
    assert len(lines) == 10_002 and lines[-1].endswith(str(1 / 3))


@pytest.mark.parametrize(
    "text, expected",
    [
        ("read from /home/ann/x.tsv, 3/4 of it", "read from x.tsv, 3/4 of it"),
        (r"expr: 'C:\Users\ann\x.tsv' and ~/a/y.gmt", "expr: 'x.tsv' and y.gmt"),
        ("{directory}/my data/x.tsv and a/b", "x.tsv and a/b"),
        ("in {directory}/my data", "in my data"),
        *((text, text) for text in ["https://doi.org/10.1/a.b", "PI3K /AKT/mTOR", "a / b / c.d"]),
    ],
)
def test_strip_directories_changes_only_absolute_paths(text, expected, tmp_path):
    (tmp_path / "my data").mkdir()
    assert strip_directories(text.format(directory=tmp_path)) == expected


def test_infinite_standard_error_is_formatted():
    assert format_estimate(0.25, float("inf")) == "0.25 ± inf"
