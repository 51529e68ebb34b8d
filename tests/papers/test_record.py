import json
from dataclasses import asdict

import pytest

from benchbench.model.errors import InputError
from benchbench.papers.record import FormattedTable, ItemRecord, load_record

TABLE = FormattedTable("power", ["a_", "b"], [["x | y", "0.3 [0.2]"], ["", "**"]], "T A note.")
MARKDOWN = r"""**T**

| a\_ | b |
|---|---|
| x \| y | 0.3 \[0.2\] |
|  | \*\* |

A note.
"""


def test_record_round_trips_through_json(tmp_path):
    record = ItemRecord(text_tables={"power": [TABLE, FormattedTable("sizes", ["n"], [["1"]], "")]})
    path = tmp_path / "item.json"
    path.write_text(json.dumps(asdict(record)))
    assert load_record(path) == record


@pytest.mark.parametrize("version", [{}, {"format": 2}])
def test_markdown_table_of_earlier_format_is_migrated(version, tmp_path):
    path = tmp_path / "item.json"
    path.write_text(json.dumps({"tables": {"power": MARKDOWN}} | version))
    assert load_record(path).text_tables == {"power": [TABLE]}


@pytest.mark.parametrize("text", ["{", "[]", '{"unknown": 1}', '{"text_tables": []}'])
def test_corrupt_record_raises_with_its_path(text, tmp_path):
    path = tmp_path / "item.json"
    path.write_text(text)
    with pytest.raises(InputError, match=r"item\.json"):
        load_record(path)
