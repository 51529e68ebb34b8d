"""Encode and decode the binary messages that serve.R reads and writes.

A message is a sequence of named vectors. Each has three 32-bit integers (type code, length and
size in bytes), its name, and its values. Strings are UTF-8 and null-terminated.
"""

import struct
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

_HEADER = struct.Struct("=3i")
_NULL, _DOUBLE, _INTEGER, _LOGICAL, _TEXT = range(5)


def encode_request(
    arguments: Mapping[str, Any], inputs: Iterable[str], options: Iterable[str]
) -> bytes:
    data = arguments["data"]
    vectors = {
        "seed": arguments["rng"].integers(2**31),
        "genes": data.genes,
        "samples": data.samples,
    }
    vectors |= {f"option:{name}": arguments[name] for name in options}
    for name in inputs:
        if name in ("sets", "set_weights"):
            sets = arguments["sets"]
            members = sets.members + 1 if name == "sets" else sets.weights
            vectors |= {f"input:{name}": members, "sizes": sets.sizes, "sets": sets.names}
        elif name == "contrast":
            design = arguments["design"]
            vectors |= {"input:contrast": design.contrast, "tested": design.n_tested}
        elif name == "design":
            vectors["input:design"] = arguments[name].matrix()
        elif name == "case":
            vectors["input:case"] = arguments["design"].case
        else:
            vectors[f"input:{name}"] = arguments[name]
    return b"".join(_encode_vector(name, value) for name, value in vectors.items())


def _encode_vector(name: str, value: Any) -> bytes:
    array = np.ravel([] if value is None else value, order="F")
    if value is None:
        type_code, content = _NULL, b""
    elif array.dtype.kind in "OU":
        type_code = _TEXT
        content = "".join(f"{string}\0" for string in array.tolist()).encode()
    elif array.dtype.kind == "f" or np.any(abs(array.astype(np.float64)) >= 2**31):
        type_code = _DOUBLE
        content = array.astype(np.float64, copy=False).tobytes()
    else:
        type_code = _LOGICAL if array.dtype.kind == "b" else _INTEGER
        content = array.astype(np.int32).tobytes()
    return _HEADER.pack(type_code, array.size, len(content)) + name.encode() + b"\0" + content


def decode_message(message: bytes) -> dict[str, Any]:
    """Return the vectors of a message by name. R sends only doubles and strings."""
    vectors, start = {}, 0
    while start < len(message):
        type_code, _, size = _HEADER.unpack_from(message, start)
        end = message.index(b"\0", start + _HEADER.size)
        name = message[start + _HEADER.size : end].decode(errors="replace")
        start = end + 1 + size
        content = message[end + 1 : start]
        if type_code == _TEXT:
            vectors[name] = np.array(content.decode(errors="replace").split("\0")[:-1], object)
        else:
            # R's NA is a signalling NaN, about which numpy would warn.
            numbers = np.frombuffer(content)
            vectors[name] = np.where(np.isnan(numbers), np.nan, numbers)
    return vectors


def convert_result(vectors: Mapping[str, Any], kind: str) -> Any:
    """Convert R's reply to the value that a Python plugin of this `kind` returns."""
    rows = vectors.get("rows")
    if "values" not in vectors:
        columns = {
            name.removeprefix("column:"): values
            for name, values in vectors.items()
            if name != "rows"
        }
        return pd.DataFrame(columns, rows) if columns else None
    values = vectors["values"]
    if "shape" in vectors:
        values = values.reshape(vectors["shape"].astype(int), order="F")
    if values.ndim == 1:
        return values if rows is None else pd.Series(values, rows)
    if values.ndim > 2:
        return values
    return pd.DataFrame(values, rows, None if kind == "statistic" else vectors.get("columns"))
