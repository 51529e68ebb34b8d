"""Options that control how a study's files are read."""

import inspect
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from benchbench.model.errors import InputError, format_suggestion

InputScale = Literal["counts", "linear", "log"]
DuplicatesRule = Literal["mean", "median", "sum", "max"]
MissingRule = Literal["drop", "median", "minimum"]
FilterMode = Literal["auto", "none"]
SingleCellMode = Literal["auto", True, False]
PreviousSymbolsMode = Literal["auto", True, False]
DecimalMark = Literal["point", "comma"]
RankingKind = Literal["score", "fold_change", "p_value", "place"]
FactorLevel = str | bool | int | float


@dataclass(frozen=True)
class ReadOptions:
    """Options for reading a study, shared by the Python, YAML and command-line interfaces.

    In Python, `id_map`, `lengths` and `universe` also accept a DataFrame, Series, dict or list.

    group: the sample table column that contains the groups.
    case: the case group; `up` means higher in this group.
    control: the control group; required only if there are more than two groups.
    block: the column that identifies each sample's pair or batch.
    design: a formula over the columns of the sample table, such as `"~ sex + age + group"`.
    contrast: the term of the design to test, or a sum of its columns such as `b - a`. `group`,
        `case` and `control` may be set instead.
    time: the column of survival times.
    event: the column with 1 for an event and 0 for a censored time.
    scale: `counts`, `log`, or `linear`, which is transformed to log2(x + 1). By default it is
        inferred from the values, if they are unambiguous.
    duplicates: how to merge rows with the same id: `mean`, `median`, `sum`, or `max` for the row
        with the highest mean. By default, duplicates in the input are an error, and those created
        by id mapping are merged.
    missing: `drop` genes with a missing value, or impute the gene's `median` or the sample's
        `minimum`. By default, an error.
    id_map: a table that maps the gene ids of the matrix to those of the sets.
    lengths: a table of gene ids and lengths in bases.
    universe: `measured` for all genes of the matrix, `annotated` for those in at least one set, or
        a file with one id per line.
    layer: the layer of an h5ad file (or `raw`), or the assay of an R object.
    filter: `auto` drops low-count genes from counts; `none` keeps them.
    cells: whether the columns are single cells. By default it is inferred from the values.
    pseudobulk: the column that identifies each cell's sample. Counts are summed by sample.
    within: a column, such as cell type; the test is repeated within each of its levels.
    decimal: the decimal mark, `point` or `comma`, if it is ambiguous. The other character is then
        the thousands separator.
    samples_in_rows: the matrix is samples × genes.
    orthologs: match mouse genes to human sets, or the reverse, through their orthologs.
    previous_symbols: match set members to genes through unambiguous previous symbols. If the
        table cannot be downloaded, `auto` warns and `true` fails.
    join_up_down: merge each pair of sets X_UP and X_DN into one signed set X.
    """

    group: str | None = None
    case: FactorLevel | None = None
    control: FactorLevel | None = None
    block: str | None = None
    design: str | None = None
    contrast: str | None = None
    time: str | None = None
    event: str | None = None
    scale: InputScale | None = None
    duplicates: DuplicatesRule | None = None
    missing: MissingRule | None = None
    id_map: Path | None = None
    lengths: Path | None = None
    universe: Literal["measured", "annotated"] | Path = "measured"
    layer: str | None = None
    decimal: DecimalMark | None = None
    samples_in_rows: bool = False
    orthologs: bool = False
    previous_symbols: PreviousSymbolsMode = "auto"
    join_up_down: bool = False
    filter: FilterMode = "auto"
    cells: SingleCellMode = "auto"
    pseudobulk: str | None = None
    within: str | None = None

    def __post_init__(self) -> None:
        for name, annotation in ReadOptions.__annotations__.items():
            if (value := getattr(self, name)) is not getattr(ReadOptions, name) and _is_choice(
                annotation
            ):
                check_choice(name, value, annotation)
        if isinstance(self.block, list | tuple | set):
            raise InputError(
                f"{format_setting('block')} must be one column. To adjust for several, write them "
                "in "
                f'{format_setting("design")}, as in "~ batch + sex + group".'
            )
        if self.contrast is not None and (self.case, self.control) != (None, None):
            raise InputError(
                f"set either {format_setting('contrast')} or {format_setting('case')}, not both."
            )
        if self.contrast is not None and self.design is None and self.group is None:
            raise InputError(
                f'{format_setting("contrast")} needs {format_setting("design")}, such as "~ sex '
                f'+ group".'
            )
        if (self.time is None) != (self.event is None):
            raise InputError("survival needs two columns: set both `time` and `event`.")

    @property
    def requires_design(self) -> bool:
        values = (self.group, self.case, self.control, self.block, self.design)
        return any(value is not None for value in values)


READ_OPTION_DESCRIPTIONS = dict(
    re.findall(r"(?m)^(\w+): (.*(?:\n .*)*)", inspect.getdoc(ReadOptions) or "")
)


def add_read_options[F: Callable[..., Any]](
    exclude: Collection[str] = (),
    annotate: Callable[[inspect.Parameter], Any] = attrgetter("annotation"),
) -> Callable[[F], F]:
    """Return a decorator that replaces a signature's final `**` parameter with the read options."""

    def update_signature(function: F) -> F:
        *declared_parameters, _ = (signature := inspect.signature(function)).parameters.values()
        settings = [
            parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=annotate(parameter))
            for parameter in inspect.signature(ReadOptions).parameters.values()
            if parameter.name not in exclude
        ]
        vars(function)["__signature__"] = signature.replace(
            parameters=[*declared_parameters, *settings]
        )
        return function

    return update_signature


def get_literal_choices(annotation: Any) -> list[Any]:
    """Return the values of a `Literal`, or of the `Literal` members of a union."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in get_literal_choices(part)]


def _is_choice(annotation: Any) -> bool:
    return bool(get_literal_choices(annotation)) and Path not in get_args(annotation)


def check_choice(name: str, value: object, annotation: Any) -> None:
    if value is not None and value not in (allowed := get_literal_choices(annotation)):
        raise InputError(
            f"{format_setting(name)} cannot be {value!r}. "
            f"{format_suggestion(value, map(str, allowed))}"
        )


def format_setting(name: str) -> str:
    """Return a setting's name in Python and YAML, followed by its command-line flag."""
    return f"`{name}` (--{name.replace('_', '-')})"
