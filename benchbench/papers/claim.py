"""Parse a config's `claims`. An entry with `for` or `table` expands to several claims."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from annotated_types import Ge, Gt, Lt
from pydantic import Field, create_model

from benchbench.io.yaml import Document, read_yaml
from benchbench.io.yaml_schema import Schema
from benchbench.model.errors import InputError, format_suggestion
from benchbench.papers.rules import Scale
from benchbench.plugins.options import OptionError

DataOrigin = Literal["original", "partial", "substitute", "simulated"]
# Required values by column name, including `metric` and `summary`. A list of values is pooled.
Selection = dict[str, Any]

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
RELATION = re.compile(r"\s*(>=|>|~)\s*")
_TEMPLATE_KEYS = ("id", "what", "note", "cause", "order", "test", "wins", "published")


@dataclass(frozen=True)
class Claim:
    """A published claim. The fields after `cause_test` are config keys (see docs/reproduce.md)."""

    line: str
    cause_test: str
    id: str
    what: str = ""
    where: Selection = field(default_factory=dict)
    each: dict[str, list[Any] | None] = field(default_factory=dict)
    units: str = ""
    times: Annotated[float, Gt(0)] = 1.0
    value: str = ""
    bound: str = ""
    order: str = ""
    test: str = ""
    wins: str = ""
    uniform: bool = False
    scale: Scale = "rate"
    about: bool = False
    paper_se: Annotated[float, Ge(0)] | None = None
    authors: str = ""
    over: str = "method"
    using: Literal["paired", "welch", "rank_sum"] = "paired"
    even: float | None = None
    at_least: Annotated[float, Ge(0), Lt(1)] | None = None
    names: dict[str, Any] = field(default_factory=dict)
    terms: dict[str, Selection] = field(default_factory=dict)
    published: str = ""
    data: DataOrigin | None = None
    not_comparable: str = ""
    not_run: str = ""
    cause: str = ""
    note: str = ""

    def __post_init__(self) -> None:
        if sum(map(bool, [self.value, self.bound, self.order, self.uniform])) != 1:
            raise InputError(
                f"claim {self.id!r} needs exactly one of `value`, `table`, `bound`, `order` and "
                f"`uniform`."
            )
        if sum(map(bool, [self.order or self.uniform, self.test, self.wins])) > 1:
            raise InputError(
                f"claim {self.id!r} combines incompatible keys: `test` takes only `value` or "
                f"`bound`, and `wins` only `value`."
            )
        if self.value and not re.fullmatch(_NUMBER, self.value):
            raise OptionError(
                f"`value` of claim {self.id!r} must be a number, got {self.value!r}.", "value"
            )
        if self.chain and not RELATION.search(self.chain):
            raise InputError(
                f"`order`, `test` or `wins` of claim {self.id!r} must be a comparison such as "
                f"`a > b,c`, got {self.chain!r}."
            )
        bound_pattern = rf"{'<' if self.test else '[<>]'}=? {_NUMBER}"
        if self.bound and (self.wins or not re.fullmatch(bound_pattern, self.bound)):
            raise OptionError(
                f"`bound` of claim {self.id!r} must have the form `< 0.05`, got {self.bound!r}. "
                f"With `test` it must be an upper bound, and `wins` takes none.",
                "bound",
            )

    @property
    def text(self) -> str:
        """The claim as published."""
        return self.published or self.value or self.bound or self.order

    @property
    def chain(self) -> str:
        """The comparison expression, such as `a > b,c`, or an empty string."""
        return self.order or self.test or self.wins

    @property
    def kind(self) -> str:
        if self.uniform or self.where.get("summary") == "modes":
            return "shape"
        return "ordering" if self.order else "bound" if self.bound else "number"


class _ItemClaims(Schema):
    claims: tuple[Any, ...] = ()
    names: dict[str, Any] = Field(default_factory=dict)
    terms: dict[str, Selection] = Field(default_factory=dict)


_ENTRY_ONLY_FIELDS: dict[str, Any] = {
    "for": (dict[str, list[Any]], {}),
    "causes": (dict[str, str], {}),
    "metric": (str | list[str], ""),
    **dict.fromkeys(["summary", "among", "table"], (str, "")),
}
_ClaimEntry = create_model("_ClaimEntry", __base__=Schema, **_ENTRY_ONLY_FIELDS).with_parameters(
    Claim,
    exclude=["line", "cause_test"],
    value=str | int | float,
    each=list[str] | dict[str, list[Any] | None],
)


def read_claims(document: Document, directory: Path) -> tuple[Claim, ...]:
    item = _ItemClaims.read(document, "an item", ignored_keys=document.data)
    claims: dict[str, Claim] = {}
    for index, entry_data in enumerate(item.claims):
        entry = replace(document, data=entry_data, root=("claims", index))
        keys = _ClaimEntry.read(entry, "a claim").get_explicit_values(_ClaimEntry.model_fields)
        keys |= {key: getattr(item, key) | keys.get(key, {}) for key in ("names", "terms")}
        with entry.locate_errors():
            for claim in _expand_entry(keys, directory, entry.get_location()):
                if claims.setdefault(claim.id, claim) is not claim:
                    raise OptionError(
                        f"`id` must be unique, but two claims have the id {claim.id!r}.", "id"
                    )
    return tuple(claims.values())


def _expand_entry(keys: dict[str, Any], directory: Path, line: str) -> Iterator[Claim]:
    keys["value"] = str(keys.get("value", ""))
    if isinstance(keys.get("each"), list):
        keys["each"] = dict.fromkeys(keys["each"])
    if (among := keys.pop("among", "")) and among not in keys["terms"]:
        raise OptionError(
            f"there is no term {among!r}. {format_suggestion(among, keys['terms'])}", "among"
        )
    where = keys["terms"].get(among, {}) | keys.pop("where", {})
    where |= {key: keys.pop(key) for key in ("metric", "summary") if key in keys}
    grid = keys.pop("for", {})
    causes = keys.pop("causes", {})
    names = keys["names"]
    if "authors" in keys:
        keys["authors"] = str(_resolve_file(directory, keys["authors"], "authors"))
    rows = _read_table_rows(keys.pop("table"), directory) if "table" in keys else [{}]
    for point, row in product(product(*grid.values()), rows):
        variables = dict(zip(grid, point, strict=True)) | row
        fields = dict(keys)
        if "value" in row:
            value_text = variables.pop("value")
            fields["bound" if value_text.startswith(("<", ">")) else "value"] = value_text
        fields["bound"] = re.sub(r"^([<>]=?)\s*", r"\1 ", fields.get("bound", ""))
        fields |= {
            key: _fill_placeholders(fields[key], variables)
            for key in _TEMPLATE_KEYS
            if key in fields
        }
        if matching_causes := [
            causes[word] for word in map(str, variables.values()) if word in causes
        ]:
            fields["cause"] = " ".join(matching_causes)
        cause_config = (
            fields["cause"] if re.fullmatch(r"\S+\.yaml", fields.get("cause", "")) else ""
        )
        if cause_config:
            fields["cause"] = _read_cause_description(
                _resolve_file(directory, cause_config, "cause")
            )
        selection = {
            names.get(k, k): names.get(str(v), v) for k, v in variables.items() if k[:1] != "_"
        }
        yield Claim(line, cause_config.removesuffix(".yaml"), where=where | selection, **fields)


def _read_cause_description(config: Path) -> str:
    keys = read_yaml(config).data
    if not (isinstance(keys, dict) and keys.get("description")):
        raise OptionError(f"{config.name} needs a `description` that states the cause.", "cause")
    return str(keys["description"])


def _fill_placeholders(text: str, variables: Mapping[str, Any]) -> str:
    try:
        return re.sub(r"\{([\w.]+)\}", lambda match: str(variables[match[1]]), text)
    except KeyError as error:
        raise InputError(
            f"the placeholder {{{error.args[0]}}} is defined by neither `for` nor `table`."
        ) from None


def _resolve_file(directory: Path, name: str, key: str) -> Path:
    if not (directory / name).is_file():
        raise OptionError(
            f"`{key}` names the file {name}, which is not in the config's directory.", key
        )
    return directory / name


def _read_table_rows(table: str, directory: Path) -> list[dict[str, str]]:
    """Read the rows as strings, since a value's trailing zeros determine its rounding error."""
    if "|" in table:
        lines = _migrate_inline_table(table)
    else:
        text = _resolve_file(directory, table, "table").read_text("utf-8-sig", "replace")
        lines = list(csv.reader(text.splitlines(), delimiter="\t"))
    lines = [[value.strip() for value in line] for line in lines if "".join(line).strip()]
    if len(lines) < 2 or "value" not in lines[0] or len(set(map(len, lines))) > 1:
        raise OptionError(
            "`table` needs a header with the column `value`, at least one row, and the same "
            "number of fields in every row.",
            "table",
        )
    return [dict(zip(lines[0], line, strict=True)) for line in lines[1:]]


def _migrate_inline_table(table: str) -> list[list[str]]:
    """Convert release 0.1's inline table (`size | method: a b`) to one row per value."""
    (keys, _, column_header), *rows = (line.partition("|") for line in table.strip().splitlines())
    name, _, levels = column_header.partition(":")
    columns = [[level] for level in levels.split()] or [[]]
    lines = [[*keys.split(), *([name] if levels else []), "value"]]
    for row_keys, _, values in (row for row in rows if "".join(row).strip()):
        if len(values.split()) != len(columns):
            raise OptionError(
                f"`table` row `{row_keys.strip()}` must have {len(columns)} values, got "
                f"{len(values.split())}.",
                "table",
            )
        pairs = zip(columns, values.split(), strict=True)
        lines += [[*row_keys.split(), *column, value] for column, value in pairs if value != "-"]
    return lines
