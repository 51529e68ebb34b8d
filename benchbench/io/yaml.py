"""Read YAML, recording the line number of every key for error messages."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, NodeEvent
from ruamel.yaml.scalarbool import ScalarBoolean

from benchbench.io.protection import declare_inputs
from benchbench.model.errors import InputError, UnavailableError

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 100_000

KeyPath = Sequence[str | int]


@dataclass(frozen=True)
class Document:
    """Parsed YAML data with the line number of each key and list item.

    override_origins: by key path, the origin of values not read from the file; the last match wins.
    root: for a section, its key path in the file.
    fallback_roots: for each key inherited from a fallback section, that section's key path.
    """

    data: Any
    label: str
    lines: dict[tuple[str | int, ...], int]
    override_origins: dict[tuple[str | int, ...], str] = field(default_factory=dict)
    root: KeyPath = ()
    fallback_roots: Mapping[str | int, KeyPath] = field(default_factory=dict)

    def get_location(self, path: KeyPath = ()) -> str:
        """Return `file:line` of the key at `path`, or of its nearest ancestor."""
        path = self._get_absolute_path(path)
        for prefix, origin in reversed(self.override_origins.items()):
            if tuple(path[: len(prefix)]) == prefix:
                return origin
        for depth in range(len(path), 0, -1):
            if (line := self.lines.get(tuple(path[:depth]))) is not None:
                return f"{self.label}:{line}"
        return self.label

    def make_error(self, path: KeyPath, message: object) -> InputError:
        return InputError(f"{self.get_location(path)}: {message}")

    @contextmanager
    def locate_errors(self, *path: str | int) -> Iterator[None]:
        """Prefix an `InputError` with the location of `path`, or of its invalid option."""
        try:
            yield
        except UnavailableError:
            raise
        except InputError as error:
            raise self.make_error([*path, getattr(error, "option", "")], error) from None

    def get_section(self, *path: str, fallback: Document | None = None) -> Document:
        """Return the mapping at `path`, with missing keys taken from `fallback`."""
        data, roots = self.data, {}
        for key in path:
            data = data[key]
        if fallback is not None:
            roots = {key: fallback.root for key in fallback.data if key not in data}
            data = {**fallback.data, **data}
        return replace(self, data=data, root=self._get_absolute_path(path), fallback_roots=roots)

    def check_format(self, kind: str, version: int) -> None:
        """Check the format version. Call this first, since a newer format may have unknown keys."""
        if (
            isinstance(self.data, dict)
            and (actual_version := self.data.get("format", version)) != version
        ):
            raise self.make_error(
                ["format"],
                f"this version of benchbench reads {kind} of format {version}, not "
                f"{actual_version!r}. If this one comes from a newer version, upgrade.",
            )

    def _get_absolute_path(self, path: KeyPath) -> KeyPath:
        return (*(self.fallback_roots.get(path[0], self.root) if path else self.root), *path)


def read_yaml(path: Path) -> Document:
    declare_inputs(path)
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: a YAML file may contain at most {MAX_BYTES:,} bytes.")
    return parse_yaml(content, str(path))


def parse_yaml(content: bytes | str, label: str) -> Document:
    lines: dict[tuple[str | int, ...], int] = {}
    try:
        _check_size(content, label)
        data = _to_builtin(YAML().load(content), (), lines, label)
    except MarkedYAMLError as error:
        line = (error.problem_mark or error.context_mark).line + 1
        problem = str(error.problem).split(" with value")[0]
        if "'\\t'" in problem:
            problem = "YAML is indented with spaces, and this line has a tab"
        raise InputError(f"{label}:{line}: {problem}.") from None
    except InputError:
        raise
    except (YAMLError, ValueError, TypeError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{label}: this is not YAML in UTF-8: {reason}.") from None
    return Document(data, label, lines)


def dump_yaml(data: Any) -> str:
    writer = YAML(typ="safe", pure=True)
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.representer.ignore_aliases = lambda _: True
    writer.width = 100
    text = io.StringIO()
    writer.dump(data, text)
    return text.getvalue()


def _check_size(content: bytes | str, label: str) -> None:
    """Reject excessive nesting and alias expansion from parser events, before building objects."""
    value_count = 0
    anchor_sizes: dict[str, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    for event in YAML().parse(content):
        if isinstance(event, AliasEvent):
            contains_itself = any(anchor == event.anchor for anchor, _ in open_collections)
            value_count += MAX_VALUES + 1 if contains_itself else anchor_sizes.get(event.anchor, 1)
        elif isinstance(event, CollectionStartEvent):
            open_collections.append((event.anchor, value_count))
            value_count += 1
        elif isinstance(event, CollectionEndEvent):
            anchor, start_count = open_collections.pop()
            anchor_sizes[anchor or ""] = value_count - start_count
        elif isinstance(event, NodeEvent):
            value_count += 1
        location = f"{label}:{event.start_mark.line + 1}"
        if len(open_collections) > MAX_DEPTH:
            raise InputError(f"{location}: YAML may nest at most {MAX_DEPTH} deep.")
        if value_count > MAX_VALUES:
            raise InputError(
                f"{location}: YAML may contain at most {MAX_VALUES:,} values, with aliases "
                "expanded."
            )


def _to_builtin(
    node: Any, path: tuple[str | int, ...], lines: dict[tuple[str | int, ...], int], label: str
) -> Any:
    if len(path) > MAX_DEPTH:
        raise InputError(f"{label}: YAML may nest at most {MAX_DEPTH} deep.")
    if isinstance(node, dict | list):
        is_mapping = isinstance(node, dict)
        positions = getattr(getattr(node, "lc", None), "data", None) or {}
        children = {}
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            path_key = str(key) if is_mapping else key
            if key in positions:
                lines[*path, path_key] = positions[key][0] + 1
            children[path_key] = _to_builtin(child, (*path, path_key), lines, label)
        return children if is_mapping else list(children.values())
    if isinstance(node, bool | ScalarBoolean):
        return bool(node)
    for number_type in (int, float):
        if isinstance(node, number_type):
            return number_type(node)
    return None if node is None else str(node)
