"""Columns of a set table that hold names, signs and negations."""

import gzip

import pytest

from benchbench.io.study.sets import read_sets
from benchbench.io.tables.text_table import read_text_table
from benchbench.model.errors import InputError
from tests.io.example import assert_mentions, write_file


def read_members(directory, text, name="sets.tsv"):
    """Return each set as text, such as "A B". In `text`, ~ is a tab and / ends a line."""
    sets = read_sets(write_file(directory, name, text.replace("~", "\t").replace("/", "\n")))
    spans = zip(sets.names, sets.offsets, sets.offsets[1:], strict=False)
    return {name: " ".join(sets.ids[start:stop]) for name, start, stop in spans}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("source~pathway~gene/K~P~A/K~Q~B/R~S~C", {"P": "A", "Q": "B", "S": "C"}),
        ("category~gene~term/K~A~P/K~B~Q", {"P": "A", "Q": "B"}),
        ("tf~target~source/P~A~K/Q~B~K", {"P": "A", "Q": "B"}),
        ("set~gene~source/P~A~K/P~B~R", {"P": "A B"}),
        ("term_name~term_id~gene/x~P~A/x~Q~B", {"P": "A", "Q": "B"}),
        ("Gene stable ID~GO term accession~GO term name/A~P~x/B~~/C~NA~NA/D~-~-", {"P": "A"}),
        ("set~gene/P~A/P~-/P~B", {"P": "A B"}),
        ("set~gene~strand/P~A~+/P~B~-", {"P": "A B"}),
        ("GO_ID~GeneID~Qualifier/P~A~enables/P~B~NOT enables/P~C~NOT|enables/P~D~-", {"P": "A D"}),
        ("term~gene~negated/P~A~False/P~B~True", {"P": "A"}),
        ("gene~go/A~GO:0000001; GO:0000002/B~GO:0000002", {"GO:0000001": "A", "GO:0000002": "A B"}),
        ("gene~pathway/A~ko00010,ko00020/B~ko00020", {"ko00010": "A", "ko00020": "A B"}),
        ("gene~go/A~x, y [GO:1]; z [GO:2]/B~z [GO:2]", {"x, y [GO:1]": "A", "z [GO:2]": "A B"}),
        ("gene~term/A~splicing, via x/B~splicing", {"splicing, via x": "A", "splicing": "B"}),
        ("gene~term/A~KEGG|x/B~KEGG|y", {"KEGG|x": "A", "KEGG|y": "B"}),
    ],
)
def test_members(tmp_path, text, expected):
    assert read_members(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("columns", "first", "second", "expected"),
    [
        ("sign", "1", "-1", [1, -1]),
        ("direction", "Up", "down", [1, -1]),
        ("Mode of Regulation", "Activation", "Repression", [1, -1]),
        ("weight,mor", "0.9,1", "0.5,-1", [0.9, -0.5]),
        ("mor,weight", "1,0.9", "-1,-0.5", [0.9, -0.5]),
        ("weight,statistic", "2,-7", "-3,7", [2, -3]),
    ],
)
def test_signs(tmp_path, columns, first, second, expected):
    path = write_file(tmp_path, "sets.csv", f"source,target,{columns}\nT,A,{first}\nT,B,{second}\n")
    assert list(read_sets(path).weights) == expected


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("source~pathway~gene/K~P~A/R~P~B/K~Q~C", ["'source'", "'pathway'", "`set`"]),
        ("pathway~tf~gene/P~S~A/P~T~B", ["'pathway'", "'tf'", "`set`"]),
        ("source~module~gene/K~P~A/K~P~B/K~Q~C/K~Q~D", ["'module'", "`set`"]),
        ("set~gene~logFC/P~A~1.5/P~B~-2", ["'logFC'", "`weight`"]),
        ("set~gene~weight~type/P~A~1~activation/P~B~2~inhibition", ["'type'", "`sign`"]),
        ("set~gene~x/P~A~+/P~B~-", ["'x'", "`sign`"]),
        ("set~gene~is_inhibition/P~A~False/P~B~True", ["'is_inhibition'", "`sign`"]),
        ("set~gene~weight~mor/P~A~-1~1/P~B~1~1", [":2", "'weight'", "'mor'"]),
        ("set~gene~mode/P~A~up/P~B~Unknown", [":3", "'mode'", "'Unknown'"]),
        ("set~gene~x/P~A~enables/P~B~NOT|enables", ["'x'", "`qualifier`"]),
        ("gene~term/A~apoptosis; cell cycle/B~cell cycle", ["'apoptosis; cell cycle'", "';'"]),
        ("!gaf-version: 2.2/DB~X1~A~enables~GO:0000001~REF", ["GAF", "GMT"]),
    ],
)
def test_ambiguous_table_is_rejected(tmp_path, text, mentions):
    with pytest.raises(InputError) as raised:
        read_members(tmp_path, text)
    assert_mentions(str(raised.value), *mentions)


def test_blank_lines_and_placeholders_are_skipped(tmp_path):
    assert read_members(tmp_path, "/P~~A~-~~B///Q~x y~C//", "s.gmt") == {"P": "A B", "Q": "C"}
    assert read_members(tmp_path, "/P~Q//A~C//B//", "s.gmx") == {"P": "A B", "Q": "C"}


@pytest.mark.parametrize("line", [b"\n", b"\r", b" \t\n", b"#\n"])
@pytest.mark.parametrize("name", ["s.gmt.gz", "s.gmx.gz", "s.tsv.gz", "s.grp.gz"])
def test_compressed_file_of_millions_of_lines_is_rejected(tmp_path, name, line):
    path = write_file(tmp_path, name, gzip.compress(b"P\tna\tA\n" + line * 2_000_000, 1))
    with pytest.raises(InputError, match="2,000,001"):
        read_sets(path)


def test_line_of_millions_of_delimiters_is_rejected(tmp_path):
    path = write_file(tmp_path, "s.gmt", "P\tna\tA" + "\t" * 2_000_000)
    for read in (read_sets, lambda path: read_text_table(path, "a table")):
        with pytest.raises(InputError, match="2,000,003"):
            read(path)
