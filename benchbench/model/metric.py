"""Metadata of an evaluator's metric, which figures and reports use to label and interpret it."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

from benchbench.model.errors import PluginError, format_suggestion

Better = Literal["higher", "lower", "level", ""]


@dataclass(frozen=True)
class Metric:
    """The description of one metric, for the `gives` argument of `register.evaluator`.

    Parameters
    ----------
    name : str
        The value of the `metric` column.
    title : str, optional
        The name used in prose. Defaults to `name` with spaces for underscores.
    better : {"higher", "lower", "level", ""}, default ""
        The preferred direction. `level` marks an error rate that should not exceed alpha.
    columns : tuple of str, optional
        Additional columns that the metric is reported by, such as `set`.
    is_share : bool, default False
        Whether the values are fractions, from 0 to 1.
    is_percent : bool, default False
        Whether the values are percentages, from 0 to 100.
    rewards_error : bool, default False
        Whether an inflated type I error improves the metric.
    neutral : float, optional
        The value expected by chance, or without bias.
    log : bool, default False
        Whether to plot it on a log axis.

    Examples
    --------
    >>> from benchbench import Metric
    >>> Metric("top_precision", better="higher", is_share=True).title
    'top precision'
    """

    name: str
    title: str = ""
    better: Better = ""
    _: KW_ONLY
    columns: tuple[str, ...] = ()
    is_share: bool = False
    is_percent: bool = False
    rewards_error: bool = False
    neutral: float | None = None
    log: bool = False

    def __post_init__(self) -> None:
        if self.better not in get_args(Better):
            hint = format_suggestion(self.better, get_args(Better)[:-1])
            raise PluginError(f"the metric {self.name} declares better={self.better!r}. {hint}")
        object.__setattr__(self, "title", self.title or self.name.replace("_", " "))
        object.__setattr__(self, "columns", tuple(self.columns))

    @property
    def heading(self) -> str:
        return self.title[:1].upper() + self.title[1:]

    @property
    def interpretation(self) -> str:
        """A caption that gives the preferred direction and the chance value."""
        if self.better not in ("higher", "lower"):
            return ""
        caption = f"{self.better.capitalize()} is better."
        return caption if self.neutral is None else f"{caption} Chance gives {self.neutral:g}."

    @property
    def is_described(self) -> bool:
        """Whether any field other than `name` and `columns` is set."""
        return self != Metric(self.name, columns=self.columns)
