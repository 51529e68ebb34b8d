"""Array type aliases, and conversion and validation of arrays and ids."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from benchbench.model.errors import InputError, format_examples

if TYPE_CHECKING:
    from pandas import Index

Matrix = NDArray[np.float64]
Vector = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Ids = NDArray[np.object_]

_BOOLEAN_STRINGS = {"True", "False", "0", "1", "0.0", "1.0"}


def as_readonly[Array: NDArray[Any]](array: Array) -> Array:
    """Return a read-only view. All methods share the same arrays, so none may modify them."""
    if not array.flags.writeable:
        return array
    view = array.view()
    view.flags.writeable = False
    return view


def as_floats(values: Any) -> Matrix:
    """Convert to float64. Masked entries, None and `pandas.NA` become NaN."""
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    array = np.asarray(values)
    if array.dtype.kind == "c":
        raise TypeError("got complex values")
    if array.dtype == object:
        from pandas import isna

        array = np.where(isna(array), np.nan, array)
    array = array.astype(np.float64, copy=False)
    if isinstance(values, list | tuple) and any(map(np.ma.isMaskedArray, values)):
        values = np.ma.stack(values)
    return np.where(values.mask, np.nan, array) if np.ma.isMaskedArray(values) else array


def as_ids(names: Iterable[str]) -> Ids:
    if isinstance(names, np.ndarray):
        return as_readonly(names.astype(object, copy=False))
    return as_readonly(np.array(list(names), dtype=object))


def validate_ids(names: Iterable[str], description: str) -> Ids:
    """Return unique string ids. Integers, such as Entrez ids, are converted to strings."""
    if is_id_index(names):
        return as_ids(np.asarray(names))
    ids = as_ids(names)
    id_list = ids.tolist()
    if ids.ndim != 1 or not set(map(type, id_list)) <= {str}:
        if invalid_ids := [id_ for id_ in id_list if not isinstance(id_, str | int | np.integer)]:
            raise InputError(
                f"the names of {description} must be strings or integers, got "
                f"{format_examples(map(repr, invalid_ids))}."
            )
        return validate_ids(list(map(str, id_list)), description)
    if len(set(id_list)) < ids.size:
        duplicates = (name for name, count in Counter(id_list).items() if count > 1)
        raise InputError(f"some {description} have the same name: {format_examples(duplicates)}.")
    return ids


def as_id_index(ids: Ids | Index) -> Index:
    """Return the ids as a pandas Index, which caches its hash table for repeated lookups."""
    from pandas import Index

    return ids if isinstance(ids, Index) else Index(ids, dtype=object, copy=False)


def is_id_index(names: Any) -> bool:
    """Return whether `names` is an object-dtype pandas Index of unique strings."""
    is_index = hasattr(names, "inferred_type") and names.dtype == object
    return is_index and names.inferred_type == "string" and names.is_unique


def as_boolean_mask(values: Any, description: str, hint: str = "") -> Mask:
    """Convert booleans, or 1 and 0, to a mask. Reject other values, which would cast to True."""
    array = np.asarray(values)
    is_boolean = array.dtype == bool or set(map(str, array.ravel())) <= _BOOLEAN_STRINGS
    if array.ndim != 1 or not is_boolean or array.dtype.kind in "US":
        distinct_values = format_examples(dict.fromkeys(array.ravel().tolist()))
        message = f"{description} must be true or false for each sample; got {distinct_values}."
        raise InputError(f"{message} {hint}".strip())
    return as_readonly(array.astype(bool, copy=False))


def replace_unchecked[Instance](instance: Instance, **changes: Any) -> Instance:
    """Return `dataclasses.replace(instance, **changes)` without validating the result."""
    result = object.__new__(type(instance))
    old_fields, new_fields = vars(instance), vars(result)
    for name in instance.__dataclass_fields__:  # type: ignore[attr-defined]
        new_fields[name] = old_fields[name]
    for name, value in changes.items():
        new_fields[name] = as_readonly(value) if isinstance(value, np.ndarray) else value
    return result


@lru_cache(maxsize=32)
def make_numbered_ids(prefix: str, count: int) -> Ids:
    """Return `prefix1`, `prefix2` and so on. Cached, because simulations call it per replicate."""
    return as_ids(f"{prefix}{number}" for number in range(1, count + 1))


def invert_permutation(order: Indices) -> Indices:
    """Return the position of each item in `order`."""
    positions = np.empty(order.size, dtype=np.int64)
    positions[order] = np.arange(order.size)
    return positions


def compute_hash_order(ids: Ids) -> Indices:
    """Return a permutation that depends only on the ids, not on their sort or input order."""
    from pandas.util import hash_array

    return hash_array(ids, categorize=False).argsort()
