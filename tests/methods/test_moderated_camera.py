"""moderated_camera, its reference, and its use by `enrich`."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

import benchbench as bb
from benchbench import Dataset, Design, GeneSets, Trial
from benchbench.genewise import coexpression
from benchbench.genewise.coexpression import REFERENCE_PATH, load_reference
from benchbench.methods.moderated_camera import moderated_camera
from benchbench.protocols.anonymise import anonymise_genes

GENE_COUNT, SET_SIZE, SET_COUNT = 3000, 40, 50
BLOCKS = GeneSets.from_rows(
    map(str, range(SET_COUNT)), np.arange(SET_COUNT * SET_SIZE).reshape(SET_COUNT, -1), GENE_COUNT
)
UNKNOWN_IDS = [f"site_{index}" for index in range(GENE_COUNT)]


def run_on_ranking(ranking, genes, sets, fold=None):
    data = Dataset(ranking[:, None], genes, ["ranking"], "ranking")
    return moderated_camera(ranking, data, sets, sets.weights, fold)


def run_on_matrix(values, genes, sets, case):
    data = Dataset(values, genes, map(str, range(len(case))), design=Design(case))
    return moderated_camera(None, data, sets, sets.weights, None)


def simulate_blocks(rng, sample_count, correlation=0.2):
    shared = rng.normal(size=(GENE_COUNT // SET_SIZE, sample_count)).repeat(SET_SIZE, axis=0)
    return np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * rng.normal(size=shared.shape)


def assert_calibrated(p_values):
    rates = (np.array(p_values) < 0.05).mean(axis=1)
    assert rates.mean() < 0.05 + 2 * rates.std(ddof=1) / np.sqrt(rates.size)


@pytest.fixture(scope="module")
def modules():
    """Return Ensembl ids, sets of co-expressed genes, and a sampler of noise like the reference."""
    reference = load_reference()
    ids_by_row = {
        row: gene for gene, row in reference.gene_index.rows_by_id.items() if gene[:5] == "ENSG0"
    }
    rows = np.array(list(ids_by_row)[:GENE_COUNT])
    loadings = reference.compute_loadings(rows, None)
    neighbours = np.argsort(-loadings[:SET_COUNT] @ loadings.T)[:, :SET_SIZE]
    unique_sds = np.sqrt((1 - (loadings**2).sum(axis=1)).clip(0))

    def sample_noise(rng):
        return loadings @ rng.normal(size=loadings.shape[1]) + rng.normal(0, unique_sds)

    sets = GeneSets.from_rows(BLOCKS.names, neighbours, GENE_COUNT)
    return [ids_by_row[row] for row in rows], sets, sample_noise


def test_reference_matches_every_id_type_and_is_small():
    ids = ["TP53", "7157", "ENSG00000141510.18", "Trp53", "22059", "ENSMUSG00000059552", "TP53_S15"]
    *rows, unknown_row = load_reference().gene_index.find_rows(np.array(ids, object))
    assert len(set(rows)) == 1 and rows[0] >= 0 and unknown_row == -1
    assert REFERENCE_PATH.stat().st_size < 5e6


def test_modified_reference_is_rejected(tmp_path, monkeypatch):
    (path := tmp_path / "reference.npz").write_bytes(b"modified")
    monkeypatch.setattr(coexpression, "REFERENCE_PATH", path)
    with pytest.raises(RuntimeError, match="REFERENCE_SHA256"):
        load_reference.__wrapped__()


def test_excluded_fold_has_no_influence():
    reference, rows = load_reference(), np.arange(100)
    modified_loadings = reference.quantised_loadings[:100].copy()
    modified_loadings[:, 2] = 7
    modified = coexpression.CoexpressionReference(
        reference.gene_index, modified_loadings, reference.step
    )
    for fold, is_equal in [(2, True), (1, False), (None, False)]:
        loadings = [source.compute_loadings(rows, fold) for source in (reference, modified)]
        assert np.array_equal(*loadings) == is_equal


def test_fold_changes_the_predicted_vif(modules):
    genes, sets, sample_noise = modules
    ranking = sample_noise(np.random.default_rng(0))
    vifs = [run_on_ranking(ranking, genes, sets, fold).extra["vif"] for fold in (None, 0)]
    assert vifs[0].min() > 2 and not np.allclose(*vifs)


@pytest.mark.parametrize(
    "transform", [lambda z: z, lambda z: 3 * z, lambda z: z / 10, rankdata, lambda z: z**3 / 3]
)
def test_null_ranking_is_calibrated_on_any_scale(modules, transform):
    genes, sets, sample_noise = modules
    rng = np.random.default_rng(0)
    rankings = (transform(sample_noise(rng)) for _ in range(30))
    assert_calibrated([run_on_ranking(ranking, genes, sets).p_value for ranking in rankings])


@pytest.mark.parametrize("genes", [UNKNOWN_IDS, range(1, GENE_COUNT + 1)])
def test_ranking_outside_the_reference_is_calibrated(genes):
    rankings = simulate_blocks(np.random.default_rng(0), 20).T
    results = [run_on_ranking(ranking, list(genes), BLOCKS) for ranking in rankings]
    assert_calibrated([result.p_value for result in results])
    assert all("fallback" in result.notes[0] for result in results)


@pytest.mark.parametrize("case", [[0, 0, 1, 1], [0, 0, 0, 1, 1, 1], [0] * 8 + [1, 1]])
def test_matrix_with_unpredicted_correlation_is_calibrated(modules, case):
    genes, _, sample_noise = modules
    rng = np.random.default_rng(0)
    matrices = (
        simulate_blocks(rng, len(case), 0.4) + np.column_stack([sample_noise(rng) for _ in case])
        for _ in range(20)
    )
    assert_calibrated([run_on_matrix(values, genes, BLOCKS, case).p_value for values in matrices])


def test_signed_set_is_detected_with_three_samples_per_group():
    values = simulate_blocks(np.random.default_rng(0), 6, 0)
    signs = np.resize([1.0, -1.0], SET_SIZE)
    values[:SET_SIZE, 3:] -= 2 * signs[:, None]
    sets = GeneSets.from_rows(BLOCKS.names, BLOCKS, GENE_COUNT, [signs] * SET_COUNT)
    result = run_on_matrix(values, UNKNOWN_IDS, sets, [0, 0, 0, 1, 1, 1])
    assert result.p_value[0] < 1e-4 and result.statistic[0] < 0


def test_enrich_uses_it_on_a_ranking_and_audits_the_conservative_model():
    ranking = pd.Series(np.random.default_rng(0).normal(0, 0.1, GENE_COUNT), UNKNOWN_IDS)
    sets = {name: ranking.index[rows] for name, rows in zip(BLOCKS.names, BLOCKS, strict=True)}
    result = bb.explore(ranking=ranking, sets=sets, jobs=1)
    assert result.method.plugin.name == "moderated_camera"
    assert all(model in result.table.attrs["audit"] for model in ("conservative", "fallback"))
    assert "none has an FDR" in result.table.attrs["audit"]


@pytest.mark.parametrize(
    ("changed_rows", "expected_text"),
    [(slice(0), "too few to tell"), (slice(None, None, 10), "large enough"), (slice(40), None)],
)
def test_enrich_explains_a_result_without_discoveries(changed_rows, expected_text):
    values = 8 + simulate_blocks(np.random.default_rng(0), 6, 0)
    values[changed_rows, 3:] += 6
    expr = pd.DataFrame(values, UNKNOWN_IDS, list("uvwxyz"))
    sets = {name: expr.index[rows] for name, rows in zip(BLOCKS.names, BLOCKS, strict=True)}
    samples = pd.DataFrame({"group": list("aaabbb")}, expr.columns)
    table = bb.enrich(expr, samples, sets, method="moderated_camera", case="b", jobs=1)
    assert ("none has an FDR" in table.attrs["audit"]) == (expected_text is not None)
    assert expected_text is None or expected_text in table.attrs["audit"]


def test_anonymised_genes_are_not_in_the_reference(modules):
    genes, sets, _ = modules
    trial = Trial(Dataset(np.ones((GENE_COUNT, 1)), genes, ["ranking"], "ranking"), sets)
    data = anonymise_genes(trial).data
    assert (load_reference().gene_index.find_rows(data.genes) == -1).all()
    assert list(data.gene_index) == list(data.genes)
