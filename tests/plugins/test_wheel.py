"""The wheel works when it is installed outside the checkout."""

import os
import shutil
import site
import subprocess
import sys
import venv

import pandas as pd
import pytest

from tests.support import ROOT


def run_checked(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-4000:]
    return result.stdout


def get_unprivileged_prefix():
    """Return a command prefix that stops root from writing to a read-only directory."""
    if os.geteuid():
        return []
    if not shutil.which("setpriv"):
        pytest.skip("as root, a read-only directory needs setpriv")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


@pytest.fixture
def installed(tmp_path):
    """A read-only environment with the wheel and the example package, sharing our dependencies."""
    wheels, venv_directory = tmp_path / "wheels", tmp_path / "venv"
    for source in (ROOT, ROOT / "methods" / "example_package"):
        run_checked(
            sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", wheels, source
        )
    venv.create(venv_directory, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", venv_directory / "bin" / "python"]
    run_checked(*pip, "install", "--no-index", "--no-deps", *wheels.iterdir())
    (packages,) = venv_directory.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    run_checked("chmod", "-R", "a-w", packages)
    yield venv_directory / "bin", packages / "benchbench"
    run_checked("chmod", "-R", "u+w", packages)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_init_check_and_run_work_from_a_read_only_install(installed, tmp_path):
    (programs, package), project, prefix = (
        installed,
        tmp_path / "project",
        get_unprivileged_prefix(),
    )
    environment = {
        k: v for k, v in os.environ.items() if not k.startswith(("NUMBA_", "PYTHONPATH"))
    }
    environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")

    def run_program(program, *arguments, cwd=project):
        return run_checked(*prefix, programs / program, *arguments, cwd=cwd, env=environment)

    run_program("benchbench", "init", project, cwd=tmp_path)
    code = "import os, benchbench as bb; print(p := bb.__path__[0], os.access(p, os.W_OK))"
    assert run_program("python", "-c", code).strip() == f"{package} False"
    assert {path.name for path in package.rglob("*.R")} == {"serve.R", "versions.R"}
    assert {"my_method", "median_z", "quickstart"} <= set(run_program("benchbench", "list").split())

    run_program("benchbench", "check", "methods/my_method.py")
    run_program("benchbench", "run", "configs/compare.yaml", "--jobs=1")
    run_program("benchbench", "run", "quickstart", "--add=median_z", "--jobs=1")

    for run, new in [("compare", "my_method"), ("quickstart", "median_z")]:
        directory = project / "runs" / run
        methods = {new, "gsva", "ssgsea", "plage", "zscore", "camera"}
        power = pd.read_csv(directory / "metrics.tsv", sep="\t").query("metric == 'power'")
        assert set(power["method"]) == methods
        assert (power["n"] == 200).all()
        figure = (directory / "figures" / "power.svg").read_text(encoding="utf-8")
        assert all(f">{method}</text>" in figure for method in methods)
