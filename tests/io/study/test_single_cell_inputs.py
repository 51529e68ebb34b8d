"""Test multimodal features, scaled matrices, and the storage formats of single cells."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import mmwrite

import benchbench as bb
from benchbench.io.feature_types import find_non_gene_types
from benchbench.io.formats import h5ad
from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_dataset
from benchbench.model.audit import Audit
from tests.support import needs_r

anndata = pytest.importorskip("anndata")
h5py = pytest.importorskip("h5py")

_rng = np.random.default_rng(0)
GENES, CELLS = [f"g{index}" for index in range(200)], [f"c{index}" for index in range(120)]
COUNTS = _rng.poisson(_rng.lognormal(-1.7, 1, 200), (120, 200)).astype(float)
LOGS = np.log1p(1e4 * COUNTS / COUNTS.sum(axis=1, keepdims=True))
UNIT_VARIANCE = LOGS / np.maximum(LOGS.std(axis=0, ddof=1), 1e-9)
SCALED = UNIT_VARIANCE - UNIT_VARIANCE.mean(axis=0)
# The antibody has the name of a gene, as CD4 does.
FEATURES = [*GENES, "g0", "guide"]
TYPES = ["Gene Expression"] * 200 + ["Antibody Capture", "CRISPR Guide Capture"]
MULTIMODAL = np.hstack([COUNTS, _rng.poisson(500, (120, 2))])
GROUPS = {"group": "group", "case": "b"}


def make_anndata(matrix, var=None, **keywords):
    obs = pd.DataFrame({"group": ["a", "b"] * 60}, CELLS)
    var = pd.DataFrame(index=GENES) if var is None else var
    return anndata.AnnData(matrix, obs, var, **keywords)


def load(source, audit=None, **options):
    return load_dataset(source, None, ReadOptions(**options), audit or Audit())


def assert_gene_counts(source, **options):
    data = load(source, audit := Audit(), **options)
    assert (list(data.genes), list(data.samples)) == (GENES, CELLS)
    assert (data.scale, data.cells) == ("counts", True)
    np.testing.assert_array_equal(data.values, COUNTS.T)
    return str(audit)


def write_cell_ranger(path, group, values, annotations):
    matrix = sparse.csc_matrix(values.T.astype(np.int32))
    with h5py.File(path, "a") as file:
        for name in ("data", "indices", "indptr", "shape"):
            file[f"{group}/{name}"] = getattr(matrix, name)
        for name, strings in {"barcodes": CELLS, **annotations}.items():
            file[f"{group}/{name}"] = np.array(strings, dtype="S")
    return path


@pytest.mark.filterwarnings("ignore:Variable names are not unique")
@pytest.mark.parametrize("eager_bytes", [0, 1 << 20])
def test_only_genes_are_read_from_every_format(tmp_path, monkeypatch, eager_bytes):
    monkeypatch.setattr(h5ad, "_MAX_EAGER_READ_BYTES", eager_bytes)
    var = pd.DataFrame({"feature_types": TYPES}, FEATURES)
    adata = make_anndata(sparse.csr_matrix(MULTIMODAL), var)
    adata.raw = make_anndata(adata.X, var[[]])
    adata.write_h5ad(tmp_path / "cells.h5ad")
    table = pd.DataFrame(MULTIMODAL.T, FEATURES, CELLS).assign(feature_type=TYPES)
    table.to_csv(tmp_path / "cells.csv")
    mmwrite(tmp_path / "matrix.mtx", sparse.coo_matrix(MULTIMODAL.T))
    var.set_index(var.index, append=True).to_csv(tmp_path / "features.tsv", sep="\t", header=False)
    (tmp_path / "barcodes.tsv").write_text("\n".join(CELLS))
    annotations = {"id": FEATURES, "name": FEATURES, "feature_type": TYPES}
    annotations = {f"features/{name}": values for name, values in annotations.items()}
    write_cell_ranger(tmp_path / "cells.h5", "matrix", MULTIMODAL, annotations)
    for source in (adata, table, tmp_path, *tmp_path.glob("cells.*")):
        assert "Antibody Capture" in assert_gene_counts(source)
    for source in (adata, tmp_path / "cells.h5ad"):
        assert_gene_counts(source, layer="raw")
    with pytest.raises(bb.InputError, match="Antibody Capture"):
        load(adata[:, 200:])


def test_normalized_antibodies_do_not_change_the_scale_of_genes():
    var = pd.DataFrame({"feature_types": ["GEX"] * 200 + ["ADT"]}, [*GENES, "ab"])
    matrix = sparse.csr_matrix(np.hstack([COUNTS, np.linspace(-2, 2, 120)[:, None]]))
    assert_gene_counts(make_anndata(matrix, var, layers={"counts": matrix}))


@pytest.mark.parametrize(
    ("header", "labels", "expected"),
    [
        ("feature_types", ["Gene Expression", "Peaks", None], ["", "Peaks", ""]),
        ("modality", ["rna", "prot"], ["", "prot"]),
        ("V3", ["Gene Expression", "Antibody Capture"], ["", "Antibody Capture"]),
        ("feature_type", ["protein_coding", "lncRNA"], None),
        ("modality", ["protein", "protein"], None),
        ("process", ["gene expression", "apoptosis"], None),
    ],
)
def test_feature_types_are_distinguished_from_other_annotations(header, labels, expected):
    types = find_non_gene_types([(header, pd.Series(labels))])
    assert (None if types is None else list(types)) == expected


def test_genome_of_a_cell_ranger_2_file_is_selected_by_layer(tmp_path):
    annotations = {"genes": GENES, "gene_names": GENES}
    assert_gene_counts(path := write_cell_ranger(tmp_path / "a.h5", "hg19", COUNTS, annotations))
    write_cell_ranger(path, "mm10", 2 * COUNTS, annotations)
    with pytest.raises(bb.InputError, match=r"hg19.*mm10.*`layer`"):
        load(path)
    assert_gene_counts(path, layer="hg19")


@pytest.mark.parametrize("name", ["counts", "raw"])
@pytest.mark.parametrize(
    "matrix",
    [SCALED, sparse.csr_matrix(UNIT_VARIANCE), SCALED + np.linspace(0.2, 0.4, 120)[:, None]],
    ids=["scaled", "not_centred", "residuals"],
)
def test_scaled_x_requires_layer(tmp_path, matrix, name):
    adata = make_anndata(matrix)
    if name == "raw":
        adata.raw = make_anndata(sparse.csr_matrix(COUNTS))
    else:
        adata.layers[name] = COUNTS
    adata.write_h5ad(tmp_path / "cells.h5ad")
    for source in (adata, tmp_path / "cells.h5ad"):
        with pytest.raises(bb.InputError, match=f"`X`.*`layer`.*'{name}'"):
            load(source)
        assert_gene_counts(source, layer=name)
        assert load(source, layer="X").cells
        with pytest.raises(bb.InputError, match="`pseudobulk`"):
            load(source, layer="X", **GROUPS)


def test_scaled_and_imputed_cells_are_rejected_as_replicates():
    imputed = make_anndata(LOGS + np.linspace(0.1, 1, 120)[:, None], layers={"counts": COUNTS})
    for source in (make_anndata(SCALED), imputed):
        with pytest.raises(bb.InputError, match="`pseudobulk`"):
            load(source, **GROUPS)


def test_log_values_beside_counts_are_read():
    data = load(make_anndata(sparse.csr_matrix(LOGS), layers={"counts": COUNTS}))
    np.testing.assert_array_equal(data.values, LOGS.T)
    bulk_counts = np.random.default_rng(1).poisson(np.geomspace(0.5, 1000, 200), (120, 200))
    bulk_logs = np.log2(bulk_counts + 0.5)
    data = load(make_anndata(bulk_logs, layers={"counts": bulk_counts}), **GROUPS)
    assert not data.cells
    np.testing.assert_array_equal(data.values, bulk_logs.T)


@pytest.mark.filterwarnings("ignore")
def test_unsupported_storage_is_named(tmp_path):
    dask_array = pytest.importorskip("dask.array")
    make_anndata(COUNTS).write_h5ad(tmp_path / "cells.h5ad")
    (tmp_path / "store").mkdir()
    (tmp_path / "store/zarr.json").write_text("{}")
    with h5py.File(tmp_path / "cells.loom", "w") as file:
        file["matrix"] = COUNTS
    chunked = make_anndata(dask_array.from_array(COUNTS))
    for source, name in [
        (chunked, "Dask"),
        (tmp_path / "store", "Zarr"),
        (tmp_path / "cells.loom", "Loom"),
    ]:
        with pytest.raises(bb.InputError, match=f"{name}.*h5ad"):
            load(source)
    assert_gene_counts(chunked.to_memory())
    pytest.importorskip("xarray")
    with pytest.raises(bb.InputError, match=r"lazy.*to_memory"):
        load(anndata.experimental.read_lazy(tmp_path / "cells.h5ad"))


@needs_r
def test_only_genes_are_read_from_a_summarized_experiment(tmp_path):
    pd.DataFrame(MULTIMODAL.T, [*GENES, "ab", "guide"], CELLS).to_csv(tmp_path / "counts.csv")
    code = """
        setClass("DFrame", representation(listData = "list", nrows = "integer"))
        setClass("Assays", representation(data = "DFrame"))
        setClass("SE", representation(assays = "Assays", colData = "DFrame",
                                      elementMetadata = "DFrame"))
        frame <- function(rows, ...) new("DFrame", listData = list(...), nrows = rows)
        counts <- as.matrix(read.csv("counts.csv", row.names = 1))
        types <- factor(rep(c("Gene Expression", "Antibody Capture"), c(200, 2)))
        saveRDS(new("SE", assays = new("Assays", data = frame(1L, counts = counts)),
                    colData = frame(120L, sample = colnames(counts)),
                    elementMetadata = frame(202L, Type = types)), "cells.rds")
    """
    subprocess.run(["Rscript", "-"], input=code, text=True, cwd=tmp_path, check=True)
    assert_gene_counts(tmp_path / "cells.rds")
