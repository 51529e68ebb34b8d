"""Schema elements shared by all catalogues: names, file paths and conversions."""

import inspect
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from annotated_types import MinLen
from pydantic import BeforeValidator, Field, StringConstraints

from benchbench.catalogues.conversion import Arrays, Conversion, Converters
from benchbench.catalogues.download import RemoteFile
from benchbench.io.protection import declare_inputs
from benchbench.io.yaml import Document, read_yaml
from benchbench.io.yaml_schema import Schema
from benchbench.model.errors import UnavailableError, format_suggestion

CATALOGUE_FORMAT = 1


def _coerce_names(value: Any) -> tuple[Any, ...]:
    """Return a name or a list of names as a tuple. Integers become strings."""
    names = value if isinstance(value, list) else [value]
    return tuple(str(name) if type(name) is int else name for name in names)


Names = Annotated[tuple[str, ...], BeforeValidator(_coerce_names)]
GeneIds = Literal["entrez", "symbol", "ensembl", "phosphosite"]
Species = Literal["human", "mouse", "rat"]
Half = Literal["tuning", "test"]
Status = Literal["original", "substitute"]
_Checksum = Annotated[str, StringConstraints(pattern="^[0-9a-fA-F]+$", to_lower=True)]


class CatalogueSchema(Schema):
    @property
    def name(self) -> str:
        """The YAML key of this mapping or, at the top level, the name of the catalogue."""
        root = self.document.root
        return str(root[-1]) if root else Path(self.document.label).stem

    def resolve_file(self, key: str) -> Path:
        """Return the path that `key` specifies, resolved relative to the catalogue."""
        path = Path(self.document.label).parent / Path(getattr(self, key)).expanduser()
        if not path.is_file():
            hint = format_closest_name(
                path.name, (sibling.name for sibling in path.parent.glob("*"))
            )
            raise UnavailableError(
                f"{self.document.get_location([key])}: there is no file {path}.{hint}"
            )
        declare_inputs(Path(self.document.label), path)
        return path


class ConversionSchema(CatalogueSchema):
    recipe: str
    files: Annotated[dict[str, Any], MinLen(1)]
    options: dict[str, Any] = Field({})

    def build_conversion(
        self, converters: Converters, serialize: Callable[[Any], Arrays] = dict
    ) -> Conversion:
        """Look up `recipe` in `converters`, and validate `files` and `options` against it."""
        if (name := self.recipe) not in converters:
            problem = f"there is no recipe {name!r}. {format_suggestion(name, converters)}"
            raise self.document.make_error(["recipe"], problem)
        files = {
            role: parse_remote_file(self.document.get_section("files", role)) for role in self.files
        }
        try:
            inspect.signature(converters[name]).bind(**files, **self.options)
        except TypeError as error:
            raise self.document.make_error(["files"], f"the recipe {name}: {error}.") from None
        return Conversion(name, converters[name], files, self.options, serialize)


class _RemoteFileSchema(Schema):
    url: str
    sha256: _Checksum = ""
    git_blob: _Checksum = ""


def parse_remote_file(section: Document) -> RemoteFile:
    fields = _RemoteFileSchema.read(section, name := str(section.root[-1]))
    if not (fields.sha256 or fields.git_blob):
        raise section.make_error((), f"{name} needs a checksum: 'sha256' or 'git_blob'.")
    return RemoteFile(
        fields.url, fields.sha256 or fields.git_blob, "sha256" if fields.sha256 else "git_blob"
    )


def read_catalogue(path: Path) -> Document:
    document = read_yaml(path)
    document.check_format("catalogues", CATALOGUE_FORMAT)
    return document


def format_closest_name(name: str, choices: Iterable[str]) -> str:
    """Return " Did you mean ...?" for a case-insensitive close match, or "" if there is none."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    matches = get_close_matches(name.lower(), by_lower_case, n=1)
    return f" Did you mean {by_lower_case[matches[0]]!r}?" if matches else ""
