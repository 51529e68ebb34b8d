import numpy as np
import pandas as pd
import pytest

from benchbench.catalogues.compendia import list_compendia, load_catalogue_study
from benchbench.model.errors import InputError, UnavailableError
from tests.catalogues.support import configure_source, fetch_checksum, load_trial

CATALOGUE = """\
format: 1
sets_file: sets.gmt
defaults:
  samples: samples.tsv
  group: condition
  case: tumour
  scale: log
datasets:
  lung:
    expr: expr.tsv
    disease: lung cancer
    target: [APOPTOSIS]
    relevance: {APOPTOSIS: 10, CELL_CYCLE: 2.5}
  colon:
    expr: expr.tsv
    case: normal
    relevance_file: scores.tsv
"""


@pytest.fixture
def catalogue(tmp_path):
    directory = tmp_path / "compendia"
    directory.mkdir()
    genes, samples = [f"G{n}" for n in range(30)], [f"s{n}" for n in range(6)]
    values = np.random.default_rng(1).normal(8, 1, (30, 6))
    pd.DataFrame(values, pd.Index(genes, name="gene"), samples).to_csv(
        directory / "expr.tsv", sep="\t"
    )
    table = pd.DataFrame({"sample": samples, "condition": ["tumour"] * 2 + ["normal"] * 4})
    table.to_csv(directory / "samples.tsv", sep="\t", index=False)
    sets = {"APOPTOSIS": genes[:10], "CELL_CYCLE": genes[10:20], "REPAIR": genes[20:]}
    lines = ["\t".join([name, "", *members]) for name, members in sets.items()]
    (directory / "sets.gmt").write_text("\n".join(lines))
    (directory / "scores.tsv").write_text("set\tscore\nREPAIR\t3\nELSEWHERE\t1\n")
    (directory / "mine.yaml").write_text(CATALOGUE)
    return directory / "mine.yaml"


def test_datasets_have_separate_groups_and_truth(catalogue):
    assert list_compendia(catalogue.parents[1])["mine"] == catalogue
    assert configure_source(catalogue).call({}, "variants") == [
        {"dataset": "lung"},
        {"dataset": "colon"},
    ]
    lung, colon = load_trial(catalogue, "lung"), load_trial(catalogue, "colon")
    assert (lung.data.design.n_cases, colon.data.design.n_cases) == (2, 4)
    assert lung.about["disease"] == "lung cancer"
    assert lung.truth["target"].tolist() == [1, 0, 0]
    assert lung.truth["relevance"].tolist() == [10, 2.5, 0]
    assert np.isnan(colon.truth["target"]).all()
    assert colon.truth["relevance"].tolist() == [0, 0, 3]
    assert np.array_equal(load_catalogue_study(catalogue).data.values, lung.data.values)


@pytest.mark.parametrize(
    ("file", "old", "new", "should_change"),
    [
        ("expr.tsv", "G29", "G30", True),
        ("samples.tsv", "s2\tnormal", "s2\ttumour", True),
        ("sets.gmt", "G29", "G1", True),
        ("scores.tsv", "3", "4", True),
        ("mine.yaml", "case: normal", "case: tumour", True),
        ("mine.yaml", "lung cancer", "another study's disease", False),
    ],
)
def test_checksum_depends_only_on_inputs_of_dataset(catalogue, file, old, new, should_change):
    original_checksum = fetch_checksum(catalogue, "colon")
    path = catalogue.with_name(file)
    path.write_text(path.read_text().replace(old, new))
    assert (fetch_checksum(catalogue, "colon") != original_checksum) == should_change


@pytest.mark.parametrize(
    ("old", "new", "pattern"),
    [
        ("format: 1", "format: 2", ":1: .*format.*(1.*2|2.*1)"),
        ("datasets:", "dataset:", ":8: .*'datasets'"),
        ("group:", "grop:", ":5: .*'group'"),
        ("scale: log", "scale: count", ":7: .*'counts'"),
        ("disease:", "desease:", ":11: .*'disease'"),
        ("[APOPTOSIS]", "[APOPTOSYS]", ":12: .*'APOPTOSIS'"),
        ("CELL_CYCLE: 2.5", "cell_cycle: 2.5", ":13: .*'CELL_CYCLE'"),
        ("2.5", "-1", ":13: .*'CELL_CYCLE'.*-1"),
        ("relevance_file:", "relevance:", ":17: .*`relevance_file`"),
        ("case: normal", "malacards: CRC", ":16: .*'relevance_file'.*'malacards'"),
        ("  colon:", "  lung:", ":14: .*lung"),
        ("    expr: expr.tsv\n    disease", "    disease", ":9: lung .*'expr'"),
        ("sets_file: sets.gmt", "sets: sets.gmt", ":2: .*`sets_file`"),
        ("sets_file: sets.gmt", "sets: kegg2018", ":2: .*'kegg_2018'"),
        ("sets_file: sets.gmt", "title: Mine", ": .*`sets`.*`sets_file`"),
        ("format: 1", "use: [lungs]", ":1: .*'lung'"),
        ("case: tumour", "case: tumor", ":9: .*tumour"),
    ],
)
def test_catalogue_error_reports_line_number(catalogue, old, new, pattern):
    catalogue.write_text(CATALOGUE.replace(old, new))
    with pytest.raises(InputError, match=r"mine\.yaml" + pattern):
        load_trial(catalogue, "lung")


def test_missing_file_affects_only_its_dataset(catalogue):
    catalogue.write_text(CATALOGUE.replace("expr.tsv", "exp.tsv", 1))
    with pytest.raises(UnavailableError, match=r"mine\.yaml:10: .*'expr\.tsv'"):
        fetch_checksum(catalogue, "lung")
    assert load_trial(catalogue, "colon").data.n_genes == 30


@pytest.mark.parametrize(
    ("scores", "pattern"),
    [
        ("REPAIR\t3\nAPOPTOSIS\thigh\n", r"scores\.tsv:2: .*'high'"),
        ("REPAIR\t3\nREPAIR\t2\n", r"scores\.tsv:2: .*'REPAIR'"),
        ("OTHER\t3\n", r"mine\.yaml:17: .*OTHER.*APOPTOSIS"),
    ],
)
def test_invalid_relevance_file_is_rejected_on_fetch(catalogue, scores, pattern):
    catalogue.with_name("scores.tsv").write_text(scores)
    with pytest.raises(InputError, match=pattern):
        fetch_checksum(catalogue, "colon")


def test_perturbed_gene_is_removed_and_its_sets_are_targets(catalogue):
    original_checksum = fetch_checksum(catalogue, "colon")
    catalogue.write_text(CATALOGUE + "    perturbed: G10\n")
    colon = load_trial(catalogue, "colon")
    assert "G10" not in colon.data.genes
    assert colon.sets.sizes.tolist() == [10, 9, 10]
    assert colon.truth["target"].tolist() == [0, 1, 0]
    assert fetch_checksum(catalogue, "colon") != original_checksum


def test_non_mapping_dataset_error_reports_line_and_value(catalogue):
    catalogue.write_text(CATALOGUE + "  liver: liver.tsv\n")
    with pytest.raises(InputError, match=r"mine\.yaml:18: .*'liver\.tsv'"):
        configure_source(catalogue)


def test_unknown_perturbed_gene_is_rejected(catalogue):
    catalogue.write_text(CATALOGUE + "    perturbed: g10\n")
    with pytest.raises(InputError, match=r"mine\.yaml:18: `perturbed`.*'g10'"):
        load_trial(catalogue, "colon")
