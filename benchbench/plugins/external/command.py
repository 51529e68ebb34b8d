"""Run an external command as a method: one process per call, with tables as input and output."""

import re
import subprocess
from collections.abc import Collection, Mapping
from hashlib import file_digest
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from benchbench.plugins.external.file_dependencies import normalize_path
from benchbench.plugins.external.program import Program, map_into_root
from benchbench.utils import operating_system

if TYPE_CHECKING:
    import pandas as pd

# Matches `{name}`, and doubled braces, which are escaped literal braces.
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\w+)\}")
_FILE_NAMES = {
    "expression": "expression.tsv",
    "ranking": "ranking.rnk",
    "sets": "sets.gmt",
    "design": "samples.tsv",
    "out": "out.tsv",
}
PLACEHOLDERS = (*_FILE_NAMES, "permutations", "seed")
_WINDOWS_EXECUTABLE_SUFFIXES = (".exe", ".com", ".bat", ".cmd")


class Command(Program):
    def __init__(
        self,
        declaration: Path,
        location: str,
        files: list[Path],
        placeholders: Collection[str],
        options: Mapping[str, Any],
        arguments: list[str],
    ) -> None:
        inputs = {"rng" if name == "seed" else name for name in placeholders if name != "out"}
        super().__init__(declaration, location, files, sorted({"data", *inputs}), options)
        self._arguments = [*self._find_interpreter(arguments[0]), *arguments]

    def _find_interpreter(self, program: str) -> list[str]:
        """Return the command in a script's `#!` line on Windows, which ignores that line."""
        path = normalize_path(self.directory / program)
        is_script = path in self.files and path.suffix.lower() not in _WINDOWS_EXECUTABLE_SUFFIXES
        if not (operating_system.IS_WINDOWS and is_script):
            return []
        shebang = re.match(rb"#! *(?:\S*/env +(?:-S +)?)?(\S.*)", self.files[path])
        if shebang is None:
            raise self.build_error(
                f"cannot start {program} on Windows: it has no `#!` line. Begin `command` with its "
                "interpreter, such as python or Rscript."
            )
        interpreter, *options = shebang[1].decode(errors="replace").split()
        return [PurePosixPath(interpreter).name, *options]

    def get_versions(self) -> str:
        if self.has_file(self._arguments[0]):
            return ""
        with Path(self.locate_executable(self._arguments[0])).open("rb") as program:
            return file_digest(program, "sha256").hexdigest()

    def __call__(self, **plugin_arguments: Any) -> pd.DataFrame:
        with TemporaryDirectory(prefix="benchbench-") as temporary_name:
            scratch_directory = Path(temporary_name).resolve()
            root = scratch_directory / "files"
            values = plugin_arguments | {
                name: scratch_directory / file for name, file in _FILE_NAMES.items()
            }
            if "rng" in plugin_arguments:
                values["seed"] = int(plugin_arguments["rng"].integers(2**31))
            _write_inputs(plugin_arguments, scratch_directory)
            arguments = [
                self._expand_argument(argument, values, root) for argument in self._arguments
            ]
            if not self.has_file(self._arguments[0]):
                arguments[0] = self.locate_executable(arguments[0])
            try:
                process = subprocess.run(
                    arguments, cwd=self.copy_to(root), stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False,
                )  # fmt: skip
            except OSError as error:
                raise self.build_error(
                    f"cannot start {self._arguments[0]}: {error.strerror}."
                ) from None
            output = process.stdout.decode(errors="replace").replace(str(root), "")
            if process.returncode:
                raise self.build_error(f"exited with status {process.returncode}.", output)
            return self._read_output_table(values["out"], output)

    def _expand_argument(self, argument: str, values: Mapping[str, Any], root: Path) -> str:
        if argument is self._arguments[0] and self.has_file(argument):
            return str(map_into_root(root, normalize_path(self.directory / argument)))
        if argument is not self._arguments[0] and Path(argument) in self.files:
            return str(map_into_root(root, Path(argument)))
        return PLACEHOLDER.sub(
            lambda match: _format_argument(values[match[1]]) if match[1] else match[0][0], argument
        )

    def _read_output_table(self, output_path: Path, output: str) -> pd.DataFrame:
        import pandas as pd

        try:
            table = pd.read_csv(output_path, sep="\t", converters={0: str}, index_col=False)
        except (OSError, ValueError) as error:
            raise self.build_error(
                f"wrote no readable table to {{out}} ({error}).", output
            ) from None
        return table.set_index(table.columns[0])


def _format_argument(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(_format_argument, value))
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def _write_inputs(plugin_arguments: Mapping[str, Any], directory: Path) -> None:
    import numpy as np
    import pandas as pd

    data = plugin_arguments["data"]
    paths = {name: directory / file for name, file in _FILE_NAMES.items()}
    genes = pd.Index(data.genes, name="gene")
    if "expression" in plugin_arguments:
        pd.DataFrame(plugin_arguments["expression"], genes, data.samples).to_csv(
            paths["expression"], sep="\t"
        )
    if "ranking" in plugin_arguments:
        pd.Series(plugin_arguments["ranking"], genes).to_csv(
            paths["ranking"], sep="\t", header=False
        )
    if "sets" in plugin_arguments:
        sets = zip(plugin_arguments["sets"].names, plugin_arguments["sets"], strict=True)
        lines = ["\t".join([name, "na", *data.genes[rows]]) + "\n" for name, rows in sets]
        paths["sets"].write_text("".join(lines), encoding="utf-8")
    if (design := plugin_arguments.get("design")) is not None:
        if design.nuisance is None:
            columns = {"group": np.where(design.case, "case", "control")}
            columns |= {} if design.blocks is None else {"block": design.blocks + 1}
        else:
            parts = {"nuisance": design.nuisance.T, "tested": design.tested.T}
            columns = {
                f"{prefix}{number}": column
                for prefix in parts
                for number, column in enumerate(parts[prefix], start=1)
            }
        table = pd.DataFrame({"sample": data.samples, **columns})
        table.to_csv(paths["design"], sep="\t", index=False)
