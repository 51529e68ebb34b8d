"""A temporary project directory, and a small study for testing its plugins."""

import importlib
import textwrap

import numpy as np
import pandas as pd

import benchbench as bb

HEADER = "import numpy as np\nfrom benchbench import register\n"
SOURCE = {"linear_additive": {"genes": 100, "samples": 8, "sets": 3, "set_size": 10}}
CONFIG = {"source": SOURCE, "replicates": 3, "evaluators": ["power"], "formats": ["svg"]}

EXPR = pd.DataFrame(
    np.random.default_rng(0).normal(8, 1, (60, 8)),
    [f"g{row}" for row in range(60)],
    [f"s{column}" for column in range(8)],
)
SAMPLES = pd.DataFrame({"group": ["a", "b"] * 4, "pair": list("wwxxyyzz")}, EXPR.columns)
SETS = {
    "first": list(EXPR.index[:10]),
    "007": list(EXPR.index[8:25]),
    "β; $(touch injected) 'x'": list(EXPR.index[40:46]),
}
MEANS = pd.DataFrame({name: EXPR.loc[genes].mean() for name, genes in SETS.items()}).T


def make_score_source(name, body="sets.mean(expression)", before=""):
    """Return the source of a score plugin, with the decorator on line 4 and the body on line 6."""
    return (
        f"{HEADER}{before}\n@register.score()\ndef {name}(expression, sets):\n    return {body}\n"
    )


def enrich(method, expr=EXPR, **keywords):
    keywords = {"group": "group", "case": "b", "jobs": 1} | keywords
    return bb.enrich(expr, SAMPLES, SETS, method=method, **keywords).set_index("set")


def score(method, **keywords):
    table = bb.score(EXPR, SETS, method=method, jobs=1, **keywords)
    return table.set_index("set") if "set" in table else table


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-9, equal_nan=False)


class Project:
    def __init__(self, directory):
        self.directory = directory

    def write(self, name, text):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def replace_text(self, name, old, new):
        text = (self.directory / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def install(self, package, text, entry):
        """Write a package with an entry point into site-packages, as an installer does."""
        metadata_directory = f"site-packages/{package}-1.0.dist-info"
        self.write(
            f"{metadata_directory}/METADATA",
            f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n",
        )
        self.write(
            f"{metadata_directory}/entry_points.txt", f"[benchbench.plugins]\n{entry} = {package}\n"
        )
        path = self.write(f"site-packages/{package}.py", text)
        importlib.invalidate_caches()
        return path

    def run(self, *methods, jobs=1, **changes):
        config = CONFIG | {"methods": list(methods)} | changes
        return bb.run(config, out=self.directory / "run", jobs=jobs, quiet=True)

    def list_stored_results(self):
        return {(path, path.stat().st_mtime_ns) for path in self.directory.glob("run/results/*/*")}

    def list_recomputed_methods(self, stored):
        """Return the methods with result files that are newer than the snapshot `stored`."""
        return {
            path.parent.name.rpartition("-")[0] for path, _ in self.list_stored_results() - stored
        }
