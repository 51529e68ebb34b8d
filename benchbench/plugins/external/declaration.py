"""Read a YAML file that declares an R function or a command as a method."""

from collections.abc import Collection, Iterable
from keyword import iskeyword
from pathlib import Path
from typing import Any, Literal, get_args, get_type_hints

from pydantic import Field

from benchbench import register
from benchbench.io.yaml import Document, read_yaml
from benchbench.io.yaml_schema import Schema
from benchbench.model.errors import InputError, PluginError, format_suggestion
from benchbench.plugins.external.command import PLACEHOLDER, PLACEHOLDERS, Command
from benchbench.plugins.external.file_dependencies import normalize_path
from benchbench.plugins.external.program import Program
from benchbench.plugins.external.r_function import R_INPUTS, RFunction
from benchbench.plugins.plugin import Function, Plugin
from benchbench.plugins.registry import get_local_plugins

DECLARATION_FORMAT = 1

_DEFAULT_INPUTS = {
    "score": ["expression", "sets"],
    "test": ["expression", "sets", "design"],
    "statistic": ["expression", "sets", "labelings"],
}


def read_declaration(path: Path) -> Plugin:
    """Read a declaration, and return its method plugin, which is named after the file."""
    try:
        return _build_plugin(path, read_yaml(path))
    except InputError as error:
        raise PluginError(str(error)) from None


class _RFunctionSchema(Schema):
    file: Any
    function: Any


class _DeclarationSchema(Schema):
    """The keys common to all declarations. The decorator for `kind` adds its parameters as keys."""

    format: Any = Field(description=f"Begin it with `format: {DECLARATION_FORMAT}`.")
    kind: Literal["score", "test", "statistic"]
    description: str = ""
    r: dict[str, Any] = Field({}, description="Write `r: {file: my.R, function: my_test}`.")
    inputs: list[str] = Field([])
    command: list[str | int | float] = Field(
        [],
        description='A command is a list of arguments, as in `[python3, my.py, "{expression}", '
        '"{out}"]`. It is run without a shell, and placeholders must be quoted.',
    )
    files: list[Any] = Field([])
    options: dict[str, Any] = Field({})

    def build_r_function(self, path: Path) -> Program:
        r_section = _RFunctionSchema.read(self.document.get_section("r"), "`r`")
        inputs = self.inputs or _DEFAULT_INPUTS[self.kind]
        self._check_names("inputs", inputs, R_INPUTS)
        self._check_options(R_INPUTS)
        files = [
            *self._resolve_files("r", [r_section.file], path),
            *self._resolve_files("files", self.files, path),
        ]
        location = self.document.get_location(["r"])
        return RFunction(
            path, location, files, inputs, self.options, str(r_section.function), self.kind
        )

    def build_command(self, path: Path) -> Program:
        if self.kind == "statistic":
            raise self.document.make_error(
                ["kind"], "`kind` of a command must be `score` or `test`; got `statistic`."
            )
        if self.inputs:
            raise self.document.make_error(
                ["inputs"],
                "`inputs` is not allowed with `command`, whose placeholders define the inputs.",
            )
        self._check_options(PLACEHOLDERS)
        arguments = list(map(str, self.command))
        placeholders = {
            name for argument in arguments for name in PLACEHOLDER.findall(argument) if name
        }
        self._check_names("command", sorted(placeholders), [*PLACEHOLDERS, *self.options])
        if unused_names := sorted({"out", *self.options} - placeholders):
            name = unused_names[0]
            raise self.document.make_error(["command"], f"the command does not use {{{name}}}.")
        argument_paths = [
            normalize_path(path.parent / argument) for argument in arguments if len(argument) < 255
        ]
        files = [
            *filter(Path.is_file, argument_paths),
            *self._resolve_files("files", self.files, path),
        ]
        location = self.document.get_location(["command"])
        return Command(
            path, location, files, placeholders - self.options.keys(), self.options, arguments
        )

    def _check_names(self, key: str, names: Iterable[str], choices: Collection[str]) -> None:
        for name in names:
            if name not in choices:
                problem = (
                    f"`{key}` contains the unknown name {name!r}. "
                    f"{format_suggestion(name, choices)}"
                )
                raise self.document.make_error([key], problem)

    def _check_options(self, inputs: Collection[str]) -> None:
        for name, default in self.options.items():
            with self.document.locate_errors("options", name):
                if not name.isidentifier() or iskeyword(name) or name in (*inputs, "data", "rng"):
                    raise InputError(
                        f"{name!r} is not a valid option name. Use letters, digits and _, and "
                        f"neither "
                        "an input's name nor a Python keyword."
                    )
                if isinstance(default, dict):
                    raise InputError(
                        f"the default of {name!r} must be a number, a string, a boolean or a "
                        f"list; got {default!r}."
                    )

    def _resolve_files(self, key: str, names: Iterable[Any], declaration: Path) -> list[Path]:
        paths = [normalize_path(declaration.parent / str(name)) for name in names]
        for path in paths:
            if not (path.is_file() or (key == "files" and path.is_dir())):
                raise self.document.make_error([key], f"there is no file {path}.")
        return paths


def _build_plugin(path: Path, document: Document) -> Plugin:
    document.check_format("declarations", DECLARATION_FORMAT)
    values = document.data if isinstance(document.data, dict) else {}
    if "None" in values:  # YAML reads the key `null` as None
        values["null"] = values.pop("None")
        document.lines["null",] = document.lines.get(("None",), 1)
    if "name" in values:
        raise document.make_error(
            ["name"], "the key 'name' is not allowed: the method is named after the file."
        )
    decorator = getattr(register, _DeclarationSchema.read(document, "the declaration", values).kind)
    types = get_type_hints(decorator)
    hooks = [key for key in types if Function in get_args(types[key])]
    schema = _DeclarationSchema.with_parameters(decorator, exclude=["name", "threadsafe", *hooks])
    declaration = schema.read(document, "the declaration")
    if bool(declaration.r) == bool(declaration.command):
        raise document.make_error(
            (), "a declaration must have exactly one of the keys `r` and `command`."
        )
    program = (
        declaration.build_r_function(path) if declaration.r else declaration.build_command(path)
    )
    program.__doc__ = declaration.description
    decorator(name=path.stem, **declaration.get_explicit_values(types))(program)
    return get_local_plugins(vars(program))["method", path.stem]
