"""Read CLS files, which label the columns of a matrix by position."""

from pathlib import Path

from benchbench.io.content import decode_text, read_normalized_text
from benchbench.model.errors import InputError, format_examples


def read_cls(path: Path) -> dict[str, list[str]]:
    """Return the labels under the key `class`, or each profile of a numeric file by name."""
    text = decode_text(read_normalized_text(path), str(path))
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if lines and lines[0].lower() == "#numeric":
        return _parse_numeric_profiles(lines[1:], path)
    sizes = lines[0].split() if lines else []
    has_sizes = len(sizes) == 3 and all(size.isdecimal() and len(size) < 10 for size in sizes)
    if not has_sizes or len(lines) < 3 or not lines[1].startswith("#"):
        raise InputError(
            f"{path}: a CLS file has three lines, such as `4 2 1`, `# control case` and `0 0 1 1`."
        )
    names, labels = lines[1][1:].split(), " ".join(lines[2:]).split()
    unique_labels = list(dict.fromkeys(labels))
    if len(labels) != int(sizes[0]) or not len(names) == len(unique_labels) == int(sizes[1]):
        raise InputError(
            f"{path}:1: this line declares {sizes[0]} samples in {sizes[1]} classes, but the file "
            f"names {len(names)} classes, and has {len(labels)} labels with {len(unique_labels)} "
            "distinct values."
        )
    if set(unique_labels) == set(names):
        return {"class": labels}
    # Some programs assign the first name to label 0, others to the first label that appears.
    is_numbered = all(label.isdecimal() and len(label) < 10 for label in unique_labels)
    is_out_of_order = is_numbered and unique_labels != sorted(unique_labels, key=int)
    has_name_conflict = any(
        label.lower() != name.lower() and label.lower() in map(str.lower, names)
        for label, name in zip(unique_labels, names, strict=True)
    )
    if is_out_of_order or has_name_conflict:
        raise InputError(
            f"{path}: the labels appear in the order {format_examples(unique_labels)}, so it is "
            f"ambiguous which of them is {names[0]!r}. Write the class names themselves on the "
            "third line."
        )
    name_by_label = dict(zip(unique_labels, names, strict=True))
    return {"class": [name_by_label[label] for label in labels]}


def _parse_numeric_profiles(lines: list[str], path: Path) -> dict[str, list[str]]:
    names = lines[::2]
    rows = [line.split() for line in lines[1::2]]
    is_paired = len(names) == len(rows) and all(name.startswith("#") for name in names)
    if not is_paired or len({len(row) for row in rows}) != 1:
        raise InputError(
            f"{path}: after #numeric, each profile is a line `#name`, then a line with a value for "
            "every sample."
        )
    return {name[1:].strip(): row for name, row in zip(names, rows, strict=True)}
