import re
import shutil

from typer.testing import CliRunner

from benchbench.catalogues.named_collections import load_named_sets
from benchbench.cli.data import app
from benchbench.model.errors import UnavailableError
from tests.catalogues.support import list_files
from tests.support import needs_shared


def run_data_command(*arguments):
    return CliRunner().invoke(app, arguments, env={"COLUMNS": "120"})


def test_list_does_not_download(cache):
    assert re.search(r"geo2kegg +studies +0 of 42", run_data_command("list").output)
    details = run_data_command("list", "tcga/READ").output
    assert "Rahman" in details
    assert re.search(r"tcga/READ +no +original +entrez +colorectal cancer", details)
    assert "'tcga'" in str(run_data_command("list", "tgca/READ").exception)
    assert list_files(cache) == []


def test_fetch_reports_unavailable_items(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCHBENCH_MIRROR", str(tmp_path))
    result = run_data_command("fetch", "tcga/READ")
    assert isinstance(result.exception, UnavailableError)
    assert re.search("2 of 2.*tcga/READ, kegg_2018", str(result.exception))
    assert run_data_command("fetch", "tcga/READ", "--allow-missing").exit_code == 0


@needs_shared
def test_verify_detects_corruption_and_fetch_repairs_it(cache):
    assert "1 not fetched." in run_data_command("verify", "sex_entrez").output
    run_data_command("fetch", "sex_entrez")
    assert len(list_files(cache)) == 2
    for path in list_files(cache):
        path.write_bytes(path.read_bytes()[:-30])
        result = run_data_command("verify", "sex_entrez")
        assert result.exit_code == 1
        assert str(path) in result.output
        run_data_command("fetch", "sex_entrez")
        assert "1 ready." in run_data_command("verify", "sex_entrez").output


@needs_shared
def test_converted_data_loads_without_mirror_or_download(cache, tmp_path, monkeypatch):
    run_data_command("fetch", "sex_entrez")
    monkeypatch.setenv("BENCHBENCH_MIRROR", str(tmp_path))
    shutil.rmtree(cache / "downloads")
    assert list(load_named_sets("sex_entrez").names) == ["MSY", "XiE"]


def test_list_prints_whole_names_in_80_columns(cache):
    result = CliRunner().invoke(app, ["list", "pathway_perturbation"], env={"COLUMNS": "80"})
    assert "pathway_perturbation/GSE71176_Trp53_KO_irradiat" in result.output
    assert not re.search(r"pathway_perturbation/\S*…", result.output)
