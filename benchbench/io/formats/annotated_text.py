"""Read text formats that embed annotations with the matrix: GCT and GEO series matrix."""

from dataclasses import replace

from benchbench.io.content import decode_text
from benchbench.io.ids import clean_ids
from benchbench.io.tables.columns import Column, split_columns
from benchbench.io.tables.matrix import Expression, from_columns
from benchbench.io.tables.text_table import TextTable, get_first_lines, split_rows
from benchbench.model.errors import InputError


def read_gct(content: bytes, label: str) -> Expression:
    header_tokens = get_first_lines(content, label, 2).replace('"', "").split()
    is_version_1_2 = header_tokens[0] == "#1.2"
    sizes = header_tokens[1:] + (["1", "0"] if is_version_1_2 else [])
    if len(sizes) != 4 or not all(size.isdecimal() and len(size) < 10 for size in sizes):
        expected = "genes and samples" + (
            "" if is_version_1_2 else ", and of row and column annotations"
        )
        raise InputError(f"{label}:2: this line of a GCT file must give the numbers of {expected}.")
    n_genes, n_samples, row_annotation_count, column_annotation_count = map(int, sizes)
    header_rows = list(
        split_rows(get_first_lines(content, label, 3 + column_annotation_count), "\t", label)
    )[2:]
    header = header_rows[0][1] if header_rows else []
    start = 1 + row_annotation_count
    names = header[start:]
    while names and not names[-1]:
        names.pop()
    if len(names) != n_samples or not names:
        raise _make_count_error(label, n_samples, len(names), "samples")
    columns = split_columns(content, 4 + column_annotation_count, "\t", len(header), label)
    expression = _build_expression(names, columns[0], columns[start : start + n_samples], label)
    row_annotations = zip(header[1:start], columns[1:start], strict=True)
    expression = replace(
        expression, other_ids={name: clean_ids(ids.to_pylist()) for name, ids in row_annotations}
    )
    if expression.genes.size != n_genes:
        raise _make_count_error(label, n_genes, expression.genes.size, "genes")
    annotations = {row[0]: row[start:] for _, row in header_rows[1:]}
    return replace(expression, sample_table=_build_sample_table(names, annotations, label))


def read_series_matrix(content: bytes, label: str) -> Expression:
    begin = content.find(b"!series_matrix_table_begin")
    end = content.rfind(b"\n!series_matrix_table_end")
    if not 0 <= begin < end:
        raise InputError(
            f"{label}: the table between !series_matrix_table_begin and !series_matrix_table_end "
            "is missing or truncated. Download the file again."
        )
    header_line = content.count(b"\n", 0, begin) + 2
    lines = decode_text(content[:begin], label).split("\n")
    header = get_first_lines(content[begin:end], label, 2).partition("\n")[2].strip().split("\t")
    if content.count(b"\n", begin, end) < 2:
        raise InputError(
            f"{label}: this series matrix describes {len(header) - 1} samples but contains no "
            "values, as is usual for RNA-seq. Take the counts from the series' supplementary files "
            "as `expr`; this file can then serve as `samples`."
        )
    names = clean_ids(header[1:]).tolist()
    columns = split_columns(content[:end], header_line + 1, "\t", len(header), label)
    expression = _build_expression(names, columns[0], columns[1:], label)
    return replace(
        expression, sample_table=_build_sample_table(names, _parse_sample_annotations(lines), label)
    )


def read_series_samples(content: bytes, label: str) -> TextTable:
    """Return the sample table of a series matrix, which need not contain expression values."""
    annotations = _parse_sample_annotations(
        decode_text(content.partition(b"!series_matrix")[0], label).split("\n")
    )
    sample_table = _build_sample_table(annotations.get("geo_accession", []), annotations, label)
    if sample_table is None:
        raise InputError(f"{label}: this series matrix has no !Sample_ lines.")
    return sample_table


def _parse_sample_annotations(lines: list[str]) -> dict[str, list[str]]:
    """Return the !Sample_ lines by name, and each characteristic (`tissue: lung`) by its key."""
    annotations: dict[str, list[str]] = {}
    for line in lines:
        if not line.startswith("!Sample_"):
            continue
        name, *fields = clean_ids(line.removeprefix("!Sample_").split("\t")).tolist()
        annotations.setdefault(name, fields)
        # One line can hold different characteristics for different samples.
        for sample, field in enumerate(fields if name.startswith("characteristics") else []):
            key, colon, value = field.partition(":")
            if colon:
                values = annotations.setdefault(key.strip(), [""] * len(fields))
                values[sample : sample + 1] = [value.strip()]
    return annotations


def _build_expression(
    names: list[str], ids: Column, columns: list[Column], label: str
) -> Expression:
    expression = from_columns(["", *names], [ids, *columns], label, id_column=0)
    # The format defines these columns as samples, so any non-numeric one is malformed.
    return replace(expression, malformed_samples=tuple(expression.text_column_errors))


def _build_sample_table(
    samples: list[str], annotations: dict[str, list[str]], label: str
) -> TextTable | None:
    if not annotations:
        return None
    rows = [["sample", *annotations]] + [
        [
            sample,
            *(
                fields[position] if position < len(fields) else ""
                for fields in annotations.values()
            ),
        ]
        for position, sample in enumerate(samples)
    ]
    return TextTable(f"the sample table of {label}", rows, list(range(len(rows))))


def _make_count_error(label: str, declared_count: int, actual_count: int, noun: str) -> InputError:
    return InputError(
        f"{label}:2: this line declares {declared_count:,} {noun}, but the file has "
        f"{actual_count:,}. It may be truncated; if you edited it, correct the line."
    )
