"""Read a file as bytes or text, decompressing it within size limits."""

import bz2
import gzip
import io
import lzma
import math
import os
import re
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchbench.io.limits import check_expansion, check_line_count
from benchbench.io.protection import declare_inputs
from benchbench.model.errors import InputError
from benchbench.utils.memory import check_memory

_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
# Keyed by magic bytes, not suffix: R compresses files under any name, and browsers decompress
# downloads without renaming them.
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": zstd.open,
}
_CHUNK_BYTES = 1 << 24


def as_path(source: object) -> Path | None:
    """Return `source` as a path, or None if it is an in-memory object."""
    if not isinstance(source, str | Path):
        return None
    try:
        return Path(source).expanduser()
    except RuntimeError:  # ~name, where there is no such user
        return Path(source)


def get_source_label(source: object, default: str) -> str:
    """Return the name of an input for messages: its path, or `default` if it is in memory."""
    return str(as_path(source) or default)


def get_format_suffix(path: Path) -> str:
    """Return the lower-case suffix, ignoring compression: `.gmt` for `Sets.GMT.gz`."""
    name = Path(path.stem) if path.suffix.lower() in _COMPRESSION_SUFFIXES else path
    return name.suffix.lower()


@contextmanager
def wrap_parse_errors(label: object, format_name: str) -> Iterator[None]:
    """Convert any exception to an `InputError`: parsers raise arbitrary types on corrupt files."""
    try:
        yield
    except InputError:
        raise
    except MemoryError:
        raise InputError(f"{label}: reading this needs more than the free memory.") from None
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(f"{label}: {os.strerror(error.errno)}.") from None
        reason = (str(error).splitlines() or [type(error).__name__])[0][:200]
        raise InputError(
            f"{label}: this cannot be read as {format_name} ({reason}). The file may be corrupt, "
            "truncated, or in a format that does not match its suffix."
        ) from None


def read_bytes(path: Path) -> bytes:
    """Return the content of a file, decompressed if it is gzip, bzip2, xz or Zstandard."""
    declare_inputs(path)
    with wrap_parse_errors(path, "a compressed file"), path.open("rb") as file:
        size = path.stat().st_size
        check_memory(str(path), "reading this file", 2 * size)
        header = file.peek(8)
        decompress = next(
            (opener for magic, opener in _DECOMPRESSORS.items() if re.match(magic, header)), None
        )
        if size and not decompress:
            return file.read()
        stream = decompress(file) if decompress else file
        content = io.BytesIO()
        while chunk := stream.read(_CHUNK_BYTES):
            content.write(chunk)
            if decompress:
                check_expansion(str(path), file.tell() if size else 0, content.tell())
            check_memory(str(path), "reading this file", content.tell())
        return content.getvalue()


def read_normalized_text(path: Path) -> bytes:
    """Return the content of a text file as UTF-8 bytes with LF line endings."""
    content = read_bytes(path)
    if not content.isascii():
        from charset_normalizer import from_bytes

        # Use the first encoding that decodes. With language detection enabled, charset_normalizer
        # misidentifies short tables as Chinese or Urdu.
        text = from_bytes(
            content, steps=1, chunk_size=1, threshold=math.inf, preemptive_behaviour=False,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
        ).best()  # fmt: skip
        content = text.output() if text else b"\0"
    if b"\0" in content:
        raise InputError(
            f'{path}: this is not plain text. Save it as UTF-8 (in Excel, as "CSV UTF-8" or '
            ".xlsx), or give it the suffix of its real format."
        )
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not content or content.isspace():
        raise InputError(f"{path}: the file is empty.")
    if len(content) > (file_bytes := path.stat().st_size) > 0:  # a pipe has size 0
        check_line_count(str(path), file_bytes, content.count(b"\n"))
    return content


def decode_text(content: bytes, label: str) -> str:
    # Splitting text into Python strings and lists takes many times the memory of the bytes.
    check_memory(label, "reading this file", 30 * len(content))
    return content.decode()
