"""Load a catalogue dataset from the user's local files."""

import math
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self

from benchbench.catalogues.conversion import hash_json
from benchbench.catalogues.download import compute_file_checksum
from benchbench.catalogues.gene_tables import load_id_table
from benchbench.catalogues.schema import CatalogueSchema
from benchbench.catalogues.serialization import PreparedStudy
from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_dataset, load_study
from benchbench.io.tables.text_table import read_text_table
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.gene_sets import SetCollection
from benchbench.model.trial import Trial

_FILE_KEYS = ("expr", "samples", "id_map", "lengths", "universe")


class LocalFiles(CatalogueSchema):
    """The file paths of a dataset, which need not exist until they are used.

    `LOCAL_FILES_SCHEMA` extends this schema with the fields of `ReadOptions`.
    """

    expr: str
    samples: str = ""

    def build_origin(self) -> Self:
        """Validate the read options, and return this object, which loads the dataset."""
        with self.document.locate_errors():
            self._build_read_options()
        return self

    def is_ready(self) -> bool:
        try:
            return bool(self._resolve_files())
        except InputError:
            return False

    def fetch(self) -> str:
        """Return a checksum of the file contents and the read options."""
        checksums = {
            key: compute_file_checksum(path) for key, path in self._resolve_files().items()
        }
        settings = {
            key: value
            for key, value in vars(self._build_read_options()).items()
            if key not in checksums
        }
        return hash_json(checksums, settings)

    def load(self) -> PreparedStudy:
        expr, samples, read_options = self._build_load_arguments()
        audit = Audit()
        with self.document.locate_errors():
            return PreparedStudy(load_dataset(expr, samples, read_options, audit), audit=audit)

    def load_trial(self, sets: SetCollection, audit: Audit) -> Trial:
        expr, samples, read_options = self._build_load_arguments()
        with self.document.locate_errors():
            return load_study(expr, samples, sets, read_options, audit, load_id_table)

    def _build_read_options(self) -> ReadOptions:
        return ReadOptions(
            **self.get_explicit_values([field.name for field in fields(ReadOptions)])
        )

    def _resolve_files(self) -> dict[str, Path]:
        keys = list(self.get_explicit_values(_FILE_KEYS))
        if self._build_read_options().universe in ("measured", "annotated"):
            keys = [key for key in keys if key != "universe"]
        return {key: self.resolve_file(key) for key in keys}

    def _build_load_arguments(self) -> tuple[Path, Path | None, ReadOptions]:
        files: dict[str, Any] = self._resolve_files()
        return (
            files.pop("expr"),
            files.pop("samples", None),
            replace(self._build_read_options(), **files),
        )


LOCAL_FILES_SCHEMA = LocalFiles.with_parameters(ReadOptions, (), **dict.fromkeys(_FILE_KEYS, str))


def read_relevance(path: Path) -> dict[str, float]:
    """Read a two-column table of set names and scores, with or without a header."""
    table = read_text_table(path, "the relevance scores")
    if table.width != 2:
        raise InputError(f"{path}: expected two columns, of sets and scores; got {table.width}.")
    scores: dict[str, float] = {}
    for line, (name, text) in zip(table.lines, table.rows, strict=True):
        try:
            score = float(text)
        except ValueError:
            if line == table.lines[0]:
                continue
            score = math.nan
        if not 0 <= score < math.inf:
            raise InputError(f"{path}:{line}: a score must be a finite number >= 0; got {text!r}.")
        if name in scores:
            raise InputError(f"{path}:{line}: duplicate score for the set {name!r}. Remove one.")
        scores[name] = score
    return scores
