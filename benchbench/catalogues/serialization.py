"""Serialise studies and gene sets to the plain arrays that the cache stores."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from benchbench.catalogues.conversion import Arrays
from benchbench.model.arrays import as_ids
from benchbench.model.audit import Audit, AuditEntry
from benchbench.model.dataset import Dataset, Scale
from benchbench.model.design import Design, Survival
from benchbench.model.gene_sets import SetCollection
from benchbench.model.sparse import SampleRows, SparseValues


@dataclass(frozen=True, eq=False)
class PreparedStudy:
    """A catalogue dataset, its other platforms (`parts`) and the audit of its preprocessing."""

    data: Dataset
    parts: Mapping[str, Dataset] = field(default_factory=dict)
    audit: Audit = field(default_factory=Audit)


def build_dataset(values: pd.DataFrame, scale: Scale = "log", **fields: Any) -> Dataset:
    """Build a Dataset from a genes × samples table. `fields` are further Dataset fields."""
    return Dataset(values.to_numpy(), as_ids(values.index), as_ids(values.columns), scale, **fields)


def serialize_study(study: PreparedStudy) -> Arrays:
    arrays = {
        "audit": np.array(json.dumps(study.audit.entries).encode()),
        "parts": np.array(list(study.parts), dtype=str),
    }
    for index, data in enumerate([study.data, *study.parts.values()]):
        fields = {
            **_serialize_matrix(data),
            "genes": data.genes.astype(str),
            "samples": data.samples.astype(str),
            "scale": np.array(data.scale),
            "lengths": data.lengths,
            **(_serialize_design(data.design) if data.design else {}),
            "time": data.survival.time if data.survival else None,
            "event": data.survival.event if data.survival else None,
            "sample_table": None
            if data.sample_table is None
            else np.array(json.dumps(data.sample_table.to_dict("list")).encode()),
        }
        arrays |= {f"{index}.{name}": array for name, array in fields.items() if array is not None}
    return arrays


def deserialize_study(arrays: Arrays) -> PreparedStudy:
    def deserialize_dataset(index: int) -> Dataset:
        prefix = f"{index}."
        dataset_arrays = {
            name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)
        }
        return Dataset(
            _deserialize_matrix(dataset_arrays),
            dataset_arrays["genes"],
            dataset_arrays["samples"],
            dataset_arrays["scale"].item(),
            _deserialize_design(dataset_arrays),
            Survival(dataset_arrays["time"], dataset_arrays["event"])
            if "time" in dataset_arrays
            else None,
            dataset_arrays.get("lengths"),
            sample_table=pd.DataFrame(
                json.loads(dataset_arrays["sample_table"].item()), dataset_arrays["samples"]
            )
            if "sample_table" in dataset_arrays
            else None,
            cells="indptr" in dataset_arrays,
        )

    parts = {
        name: deserialize_dataset(index) for index, name in enumerate(arrays["parts"].tolist(), 1)
    }
    audit = Audit([AuditEntry(*entry) for entry in json.loads(arrays["audit"].item())])
    return PreparedStudy(deserialize_dataset(0), parts, audit)


def _serialize_matrix(data: Dataset) -> dict[str, Any]:
    """Return the arrays of the matrix, which is stored sparse only for single-cell data."""
    if not data.cells:
        return {"values": data.values}
    sparse_arrays = SparseValues.from_matrix(data.values).source.read_entries(0, data.n_samples)
    return dict(zip(("values", "indices", "indptr"), sparse_arrays, strict=True))


def _deserialize_matrix(dataset_arrays: Arrays) -> Any:
    if "indptr" not in dataset_arrays:
        return dataset_arrays["values"]
    shape = dataset_arrays["samples"].size, dataset_arrays["genes"].size
    return SparseValues.from_sample_rows(
        SampleRows(
            shape, dataset_arrays["values"], dataset_arrays["indices"], dataset_arrays["indptr"]
        )
    )


def _serialize_design(design: Design) -> dict[str, Any]:
    if design.nuisance is None:
        return {"case": design.case, "blocks": design.blocks}
    return {"tested": design.tested, "nuisance": design.nuisance, "blocks": design.blocks}


def _deserialize_design(dataset_arrays: Arrays) -> Design | None:
    if "tested" in dataset_arrays:
        return Design.from_columns(
            dataset_arrays["tested"], dataset_arrays["nuisance"], dataset_arrays.get("blocks")
        )
    return (
        Design(dataset_arrays["case"], dataset_arrays.get("blocks"))
        if "case" in dataset_arrays
        else None
    )


def serialize_sets(sets: Mapping[str, Iterable[str]]) -> Arrays:
    """Return the sets as arrays, with each gene id stored once and duplicate members removed."""
    collection = SetCollection.from_dict(
        {
            name: ids if isinstance(ids, Mapping) else list(dict.fromkeys(ids))
            for name, ids in sets.items()
        }
    )
    genes, members = np.unique(collection.ids.astype(str), return_inverse=True)
    return {
        "names": np.char.encode(collection.names.astype(str), "utf-8"),
        "genes": genes,
        "members": members.astype(np.int32),
        "offsets": collection.offsets,
        **({} if collection.weights is None else {"weights": collection.weights}),
    }


def deserialize_sets(arrays: Arrays) -> SetCollection:
    names = as_ids(name.decode() for name in arrays["names"].tolist())
    ids = as_ids(arrays["genes"])[arrays["members"]]
    return SetCollection(names, ids, arrays["offsets"], arrays.get("weights"))
