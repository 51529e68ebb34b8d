"""Limits on the decompressed size, line count and column count of input files."""

from benchbench.model.errors import InputError

MAX_EXPANSION_RATIO = 200
# Small files of zeros compress far better than large real data, and are harmless.
MIN_EXPANSION_LIMIT_BYTES = 100_000_000
MAX_COLUMNS = 200_000
# Distinct lines compress to more than a byte each. The minimum exceeds a spreadsheet's row count.
MAX_LINES_PER_BYTE = 2
MIN_LINE_LIMIT = 1_100_000


def check_expansion(label: str, compressed_bytes: int, uncompressed_bytes: int) -> None:
    """Reject a decompression bomb."""
    if uncompressed_bytes > max(MIN_EXPANSION_LIMIT_BYTES, MAX_EXPANSION_RATIO * compressed_bytes):
        raise InputError(
            f"{label}: a compressed file may expand to at most {MAX_EXPANSION_RATIO} times its "
            f"size (or {MIN_EXPANSION_LIMIT_BYTES / 1e6:.0f} MB), and this one exceeds that. If "
            "you trust the file, decompress it first, or save it as plain text."
        )


def check_line_count(label: str, compressed_bytes: int, line_count: int) -> None:
    """Reject a small compressed file of very many lines, each of which costs time and memory."""
    if line_count > (limit := max(MIN_LINE_LIMIT, MAX_LINES_PER_BYTE * compressed_bytes)):
        raise InputError(
            f"{label}: a compressed file of {compressed_bytes:,} bytes may have at most {limit:,} "
            f"lines; got {line_count:,}, so most are blank or repeated. Remove them, or decompress "
            "the file first."
        )


def check_column_count(label: str, column_count: int) -> None:
    if column_count > MAX_COLUMNS:
        raise InputError(
            f"{label}: a table may have at most {MAX_COLUMNS:,} columns; got {column_count:,}."
        )
