import gzip
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import mmwrite
from typer.testing import CliRunner

import benchbench as bb
from benchbench.cli.app import app
from benchbench.genewise.adjust import adjust_benjamini_hochberg
from benchbench.io.formats import h5ad
from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_dataset
from benchbench.io.writing import cell_scores
from benchbench.model import sparse as sparse_model
from benchbench.model.audit import Audit
from tests.support import draw_random_sets

anndata = pytest.importorskip("anndata")

GENES = [f"g{i}" for i in range(400)]
SETS = draw_random_sets(GENES, 12, np.random.default_rng(1), (10, 40))
GROUPS = {"group": "group", "case": "b", "method": "fry"}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(sparse_model, "_ENTRIES_PER_CHUNK", 5000)
    monkeypatch.setattr(cell_scores, "_SCORES_PER_ROW_GROUP", 2000)
    monkeypatch.setattr(h5ad, "_MAX_EAGER_READ_BYTES", 0)


@pytest.fixture
def cells():
    rng = np.random.default_rng(0)
    donor = rng.integers(6, size=600)
    rates = rng.lognormal(-1.7, 1.2, 400) * rng.lognormal(0, 0.2, (6, 400))
    counts = rng.poisson(rates[donor] * rng.lognormal(0, 0.4, (600, 1)))
    obs = pd.DataFrame(
        {
            "donor": pd.Categorical([f"d{index}" for index in donor]),
            "group": np.where(donor < 3, "a", "b"),
            "type": np.where(np.arange(600) < 8, "rare", rng.choice(["B", "T"], 600)),
            "depth": counts.sum(axis=1),
        },
        [f"c{i}" for i in range(600)],
    )
    return anndata.AnnData(sparse.csr_matrix(counts, dtype="f4"), obs, pd.DataFrame(index=GENES))


def write_10x(cells, directory, prefix=""):
    directory.mkdir(exist_ok=True)
    with_antibody = sparse.vstack([cells.X.T, np.full((1, cells.n_obs), 900)]).astype(int)
    with gzip.open(directory / f"{prefix}matrix.mtx.gz", "wb") as file:
        mmwrite(file, with_antibody)
    rows = [f"{gene}\tsymbol\tGene Expression\n" for gene in GENES]
    (directory / f"{prefix}features.tsv").write_text("".join(rows) + "CD3\tCD3\tAntibody Capture\n")
    (directory / f"{prefix}barcodes.tsv").write_text("\n".join(cells.obs_names) + "\n")
    return directory


def sum_cells(cells, by):
    counts = (
        cells.to_df()
        .astype(float)
        .groupby([cells.obs[column] for column in by], observed=True)
        .sum()
    )
    samples = counts.index.to_frame().set_axis(
        [" / ".join(np.atleast_1d(key)) for key in counts.index]
    )
    return counts.set_axis(samples.index).T, samples


@pytest.mark.parametrize("method", ["aucell", "zscore"])
def test_scores_are_equal_for_every_storage_format(cells, tmp_path, method):
    inputs = [cells, cells[::-1], write_10x(cells, tmp_path / "10x")]
    inputs.append(write_10x(cells, tmp_path / "geo", "GSM1_") / "GSM1_matrix.mtx.gz")
    for name, matrix in {
        "csr": cells.X,
        "csc": cells.X.tocsc(),
        "dense": cells.X.toarray(),
    }.items():
        adata = anndata.AnnData(matrix, cells.obs, cells.var)
        path = tmp_path / f"{name}.h5ad"
        adata.write_h5ad(path)
        inputs += [adata, path, anndata.read_h5ad(path, backed="r")]
    expected = bb.score(cells.to_df().T, SETS, method=method)
    assert "single cells" in expected.attrs["audit"]
    for expr in inputs:
        table = bb.score(expr, SETS, method=method, jobs=2)
        pd.testing.assert_frame_equal(table[expected.columns], expected, atol=1e-10)


def test_scores_go_to_obsm_and_to_files_and_an_empty_cell_has_none(cells, tmp_path):
    cells.X.data[: cells.X.indptr[1]] = 0
    table = bb.score(cells, SETS, method="ucell", obsm="ucell")
    assert table.isna().any().tolist() == [True] + [False] * 599
    assert "1 have no score" in table.attrs["audit"]
    for name in ("s.parquet", "s.h5ad"):
        bb.write_scores(cells, SETS, method="ucell", out=tmp_path / name)
    written = anndata.read_h5ad(tmp_path / "s.h5ad")
    assert written.obs["donor"].tolist() == cells.obs["donor"].tolist()
    parquet = pd.read_parquet(tmp_path / "s.parquet").set_index("cell")
    for scores in (cells.obsm["ucell"], written.to_df(), parquet):
        assert (list(scores.index), list(scores)) == (list(cells.obs_names), list(SETS))
        np.testing.assert_array_equal(scores, table.T)


def test_the_command_writes_any_score_and_never_over_its_input(cells, tmp_path):
    cells.write_h5ad(source := tmp_path / "cells.h5ad")
    (sets := tmp_path / "s.gmt").write_text(
        "".join(f"{k}\t\t" + "\t".join(v) + "\n" for k, v in SETS.items())
    )
    command = [
        "score",
        "--expr",
        source,
        "--sets",
        sets,
        "--method",
        "plage",
        "--out",
        tmp_path / "s.h5ad",
    ]
    assert CliRunner().invoke(app, list(map(str, command))).exit_code == 0
    written = anndata.read_h5ad(tmp_path / "s.h5ad")
    np.testing.assert_allclose(written.X.T, bb.score(cells, SETS, method="plage"))
    assert written.obs["depth"].tolist() == cells.obs["depth"].tolist()
    with pytest.raises(bb.InputError, match=r"cells\.h5ad.*input"):
        bb.write_scores(source, SETS, method="ucell", out=source)


@pytest.mark.parametrize("rule", ["sum", "max", "mean"])
def test_repeated_genes_are_merged_as_in_a_dense_matrix(cells, rule):
    cells.var_names = [*GENES[:-3], *GENES[:3]]
    table = pd.DataFrame(cells.X.toarray().T, cells.var_names, cells.obs_names)
    actual, dense = (bb.score(expr, SETS, method="ulm", duplicates=rule) for expr in (cells, table))
    pd.testing.assert_frame_equal(actual, dense)


def test_error_locates_missing_values_and_corrupt_files(cells, tmp_path):
    cells.X.data[0] = np.nan
    with pytest.raises(bb.InputError, match=r"'c0'.*missing"):
        bb.score(cells, SETS, method="ucell")
    assert bb.score(cells, SETS, method="ucell", missing="drop").notna().all(axis=None)
    cells.X.indices[-1] = 400
    cells.write_h5ad(tmp_path / "bad.h5ad")
    with pytest.raises(bb.InputError, match=r"bad\.h5ad.*sparse"):
        bb.score(tmp_path / "bad.h5ad", SETS, method="ucell")
    with pytest.raises(bb.InputError, match=r"matrix\.mtx"):
        bb.score(tmp_path, SETS, method="ucell")


def test_a_matrix_in_a_file_can_be_sent_to_a_worker(cells, tmp_path):
    cells.write_h5ad(tmp_path / "cells.h5ad")
    sent = pickle.dumps(load_dataset(tmp_path / "cells.h5ad", None, ReadOptions(), Audit()))
    (tmp_path / "cells.h5ad").unlink()
    np.testing.assert_array_equal(pickle.loads(sent).values, cells.X.toarray().T)


def test_cells_are_rejected_as_replicates(cells):
    logged = cells.copy()
    logged.X = sparse.csr_matrix(
        np.log1p(cells.X.toarray() / cells.obs[["depth"]].to_numpy() * 1e4)
    )
    for adata in (cells, logged):
        with pytest.raises(bb.InputError, match=r"single cells.*`pseudobulk`"):
            bb.enrich(adata, sets=SETS, **GROUPS)
    assert len(bb.enrich(logged, sets=SETS, cells=False, **GROUPS)) == len(SETS)
    with pytest.raises(bb.InputError, match=r"pseudobulk.*counts"):
        bb.enrich(logged, sets=SETS, pseudobulk="donor", **GROUPS)
    with pytest.raises(bb.InputError, match=r"'depth'.*10"):
        bb.enrich(cells[:200], sets=SETS, pseudobulk="depth", **GROUPS)


def test_pseudobulk_equals_test_on_summed_counts(cells):
    expected = bb.enrich(
        *sum_cells(cells, ["donor"])[:1],
        cells.obs.groupby("donor", observed=True)["group"].first(),
        SETS,
        scale="counts",
        **GROUPS,
    )
    for expr, samples in [(cells, None), (cells.to_df().T, cells.obs[::-1])]:
        table = bb.enrich(expr, samples, SETS, pseudobulk="donor", **GROUPS)
        pd.testing.assert_frame_equal(table, expected)


@pytest.mark.parametrize("pairing", [{"block": "donor"}, {"design": "~ donor + type"}])
def test_a_donor_in_both_groups_must_be_paired(cells, pairing):
    cells, types = cells[8:], {"group": "type", "case": "T", "method": "fry", "scale": "counts"}
    with pytest.raises(bb.InputError, match=r"'d\d'.*'type'"):
        bb.enrich(cells, sets=SETS, pseudobulk="donor", **types)
    pd.testing.assert_frame_equal(
        bb.enrich(cells, sets=SETS, pseudobulk="donor", **types, **pairing),
        bb.enrich(*sum_cells(cells, ["donor", "type"]), SETS, **types, **pairing),
    )


def test_within_tests_each_type_with_one_fdr_and_shows_the_untested(cells):
    table = bb.enrich(cells, sets=SETS, pseudobulk="donor", within="type", **GROUPS)
    for level in "BT":
        alone = bb.enrich(
            cells[cells.obs["type"] == level], sets=SETS, pseudobulk="donor", **GROUPS
        )
        np.testing.assert_allclose(table.loc[table["type"] == level, "p_value"], alone["p_value"])
    np.testing.assert_array_equal(table["fdr"], adjust_benjamini_hochberg(table["p_value"]))
    assert table.loc[table["type"] == "rare", "note"].tolist() == ["no sample has 10 such cells."]
    with pytest.raises(bb.InputError, match="'c'"):
        bb.enrich(cells, sets=SETS, pseudobulk="donor", within="type", **GROUPS | {"case": "c"})


def test_a_run_has_a_dataset_for_each_level(cells, tmp_path):
    cells[8:].copy().write_h5ad(tmp_path / "cells.h5ad")
    (tmp_path / "s.json").write_text(pd.Series(SETS).to_json())
    (tmp_path / "run.yaml").write_text(
        "source: {files: {expr: cells.h5ad, sets: s.json, group: group, case: b,\n"
        "  pseudobulk: donor, within: type}}\nmethods: [fry]\nevaluators: [set_table]\n"
    )
    run = bb.run(tmp_path / "run.yaml", out=tmp_path / "out", jobs=1)
    assert set(run.results()["dataset"]) == {"B", "T"}


@pytest.mark.parametrize("link", [None, "symlink_to", "hardlink_to"])
@pytest.mark.parametrize("name", ["features.tsv", "barcodes.tsv"])
def test_side_files_of_a_10x_directory_are_not_overwritten(cells, tmp_path, name, link):
    directory = write_10x(cells, tmp_path / "10x")
    content = (directory / name).read_bytes()
    output = directory / name
    if link:
        output = output.rename(tmp_path / "other.tsv")
        getattr(directory / name, link)(output)
    for expr in (directory, str(directory), directory / "matrix.mtx.gz"):
        with pytest.raises(bb.InputError, match=f"{output.name}.*input"):
            bb.enrich(expr, cells.obs, SETS, pseudobulk="donor", gene_table=output, **GROUPS)
        with pytest.raises(bb.InputError, match=f"{output.name}.*input"):
            bb.write_scores(expr, SETS, method="mean_score", out=output)
    assert output.read_bytes() == content


def test_an_earlier_output_in_a_10x_directory_is_replaced(cells, tmp_path):
    directory = write_10x(cells, tmp_path / "10x")
    (output := directory / "scores.csv").write_text("stale")
    bb.write_scores(directory, SETS, method="mean_score", out=output)
    assert pd.read_csv(output, index_col=0).shape == (len(SETS), cells.n_obs)


def test_the_file_of_a_backed_anndata_is_not_overwritten(cells, tmp_path):
    cells.write_h5ad(path := tmp_path / "cells.h5ad")
    with pytest.raises(bb.InputError, match=r"cells\.h5ad.*input"):
        bb.write_scores(anndata.read_h5ad(path, backed="r"), SETS, method="ucell", out=path)
