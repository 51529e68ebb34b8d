from functools import cache

import pandas as pd

from benchbench.model.audit import Audit
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.options import configure_plugin
from tests.support import SHARED


@cache
def read_manifest():
    return pd.read_csv(SHARED / "data" / "manifest.tsv", sep="\t", index_col="url")


def is_mirrored(conversion):
    return all(
        read_manifest().loc[file.url, "in_mirror"] == "yes" for file in conversion.files.values()
    )


def configure_source(catalogue, **options):
    return configure_plugin(
        find_plugin("source", "compendium"), {"catalogue": str(catalogue), **options}
    )


def fetch_checksum(catalogue, dataset, **options):
    return configure_source(catalogue, **options).call({"variant": {"dataset": dataset}}, "fetch")


def load_trial(catalogue, dataset, **options):
    """Fetch the dataset as a run does, and return its trial."""
    fetch_checksum(catalogue, dataset, **options)
    return configure_source(catalogue, **options).call(
        {"variant": {"dataset": dataset}, "audit": Audit()}
    )


def list_files(directory):
    return [path for path in directory.rglob("*") if path.is_file()]
