"""Discover papers: the subdirectories of `configs` that contain a `_paper.yaml`."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from benchbench.io.yaml import read_yaml
from benchbench.io.yaml_schema import Schema
from benchbench.model.errors import InputError, format_suggestion
from benchbench.papers.item import ClaimRow
from benchbench.utils.paths import get_bundled_directory


@dataclass(frozen=True)
class Conclusion:
    """A paper's conclusion and its supporting claims, as `ITEM/ID` patterns with `*` wildcards."""

    says: str
    claims: tuple[str, ...]

    @property
    def items(self) -> list[str]:
        return list(dict.fromkeys(pattern.partition("/")[0] for pattern in self.claims))

    def select_rows(self, rows: Sequence[ClaimRow]) -> list[ClaimRow]:
        named_rows = ((f"{row['item']}/{row['claim']}", row) for row in rows)
        return [
            row
            for name, row in named_rows
            if any(fnmatchcase(name, pattern) for pattern in self.claims)
        ]

    def get_outcome(self, rows: Sequence[ClaimRow], finished_items: Container[str]) -> str:
        verdicts = {row["verdict"] for row in rows}
        if "differs" in verdicts:
            return "fails"
        if not verdicts - {"not_run"} or any(item not in finished_items for item in self.items):
            return "was not run"
        return "holds" if verdicts == {"agrees"} else "stays open"


@dataclass(frozen=True)
class Paper:
    directory: Path
    title: str
    citation: str
    items: tuple[str, ...]
    notes: tuple[str, ...] = ()
    conclusions: tuple[Conclusion, ...] = ()

    @property
    def name(self) -> str:
        return self.directory.name

    def get_config_path(self, item: str) -> Path:
        return self.directory / f"{item}.yaml"


_PaperSchema = Schema.with_parameters(Paper, exclude=["directory"])


def discover_papers(project: Path) -> dict[str, Paper]:
    """Return the papers by name, oldest first. A project's papers override bundled ones."""
    roots = [get_bundled_directory("configs"), project / "configs"]
    paths = {path.parent.name: path for root in roots for path in root.glob("*/_paper.yaml")}
    return {
        name: _read_paper(paths[name]) for name in sorted(paths, key=lambda name: (name[-4:], name))
    }


def select_items(target: str, papers: dict[str, Paper]) -> list[tuple[Paper, str]]:
    """Return the items of `target`, which is `all`, `PAPER` or `PAPER/ITEM`."""
    if target == "all":
        return [(paper, item) for paper in papers.values() for item in paper.items]
    name, _, item = target.partition("/")
    if name not in papers:
        raise InputError(f"there is no paper {name!r}. {format_suggestion(name, ['all', *papers])}")
    paper = papers[name]
    if item and item not in paper.items:
        raise InputError(f"{name} has no item {item!r}. Choose from: {', '.join(paper.items)}.")
    return [(paper, item_name) for item_name in ([item] if item else paper.items)]


def _read_paper(path: Path) -> Paper:
    document = read_yaml(path)
    paper = Paper(
        path.parent, **dict(_PaperSchema.read(document, "a paper", ignored_keys=["format"]))
    )
    for item in paper.items:
        if Path(item).name != item or item.startswith("."):
            raise document.make_error(
                ["items"],
                f"each of `items` must be the name of a config in this directory, got {item!r}.",
            )
    cited_items = {item for conclusion in paper.conclusions for item in conclusion.items}
    if unknown_items := cited_items.difference(paper.items):
        item = min(unknown_items)
        raise document.make_error(
            ["conclusions"], f"`claims` must have the form ITEM/ID, and {item!r} is not in `items`."
        )
    return paper
