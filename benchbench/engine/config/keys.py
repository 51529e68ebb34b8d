"""The schemas of a config's sections. Scalar keys are fields of `Config` and `Experiment`."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import MISSING, fields, replace
from typing import Annotated, Any, get_type_hints

from annotated_types import MinLen
from pydantic import BeforeValidator, Field

from benchbench.engine.config.experiment import Cluster, Config, Experiment, FigureEntry, Formats
from benchbench.inference.method import DEFAULT_PERMUTATIONS, Permutations
from benchbench.io.yaml import Document
from benchbench.io.yaml_schema import Schema
from benchbench.model.errors import InputError

# The keys that describe an item of a paper. `papers` reads them; they affect no result.
ITEM_KEYS = ("claims", "data", "original", "notes", "quick", "names", "terms")
RUN_VALUES = [field.name for field in fields(Config) if field.default is not MISSING]
EXPERIMENT_VALUES = [field.name for field in fields(Experiment) if field.default is not MISSING]
FIGURE_VALUES = {
    key: hint for key, hint in get_type_hints(FigureEntry).items() if key != "configured"
}

_ABSENT_IF_EMPTY = (
    "source", "grid", "protocol", "methods", "evaluators", "experiments", "figures", "cluster",
)  # fmt: skip


def validate_file_name(name: Any) -> str:
    text = unicodedata.normalize("NFC", "" if name is None else str(name))
    if not re.fullmatch(r"\w[\w .+-]{0,99}", text):
        raise InputError(
            f"{text!r} is used as a file name, so it must have 1 to 100 characters, each a "
            f"letter, a digit, a space or one of _ . + -"
        )
    return text


FileName = Annotated[str, BeforeValidator(validate_file_name)]


class OutputSchema(Schema):
    """The run-level keys that a report reads."""

    experiments: dict[FileName, dict[str, Any]] = Field({})
    figures: list[Any] = Field([])
    formats: Formats = Config.formats


class _RunSchema(OutputSchema):
    format: Any = None
    name: FileName = ""
    plugins: Any = None
    cluster: dict[str, Any] = Field({})


class EvaluatorSchema(Schema):
    """The experiment-level keys that a report reads."""

    evaluators: list[Any]


class _ExperimentSchema(EvaluatorSchema):
    source: Any
    grid: dict[str, Annotated[list[Any], MinLen(1)]] = Field(
        {}, description="A grid has a list of values for each option, as in `samples: [10, 20]`."
    )
    protocol: list[Any] = Field([])
    methods: list[Any]
    permutations: Permutations = DEFAULT_PERMUTATIONS
    analysis: Any = None


class _ClusterSchema(Schema):
    interface: str = Field(
        description=(
            "Set `interface` to the network interface on which the jobs can reach this "
            "machine, such as ib0. The scheduler listens on it, so it has no default."
        )
    )


RunSchema = _RunSchema.with_parameters(Config, exclude=["resolved"])
ExperimentSchema = _ExperimentSchema.with_parameters(
    Experiment, exclude=["name", "grid_points", "location"]
)
ClusterSchema = _ClusterSchema.with_parameters(Cluster)
TOP_KEYS = (*RunSchema.model_fields, *ExperimentSchema.model_fields, *ITEM_KEYS)


def read_keys[K: Schema](schema: type[K], section: Document, also: Collection[str] = ()) -> K:
    """Validate `section` against `schema`. The keys in `also` are allowed and ignored."""
    optional_keys = [key for key in _ABSENT_IF_EMPTY if key in schema.model_fields]
    values = {
        key: value for key, value in section.data.items() if key not in optional_keys or value
    }
    owner = f"the experiment {section.root[-1]!r}" if section.root else "the config"
    return schema.read(replace(section, data=values), owner, also)


def get_experiment_sections(document: Document) -> dict[str, Document]:
    """Return each experiment's section by name, with the top-level keys as defaults.

    A config without `experiments` has one experiment, whose name is empty.
    """
    values = {
        key: value for key, value in document.data.items() if key in ExperimentSchema.model_fields
    }
    defaults = replace(document, data=values)
    names = document.data.get("experiments") or ()
    return {
        name: document.get_section("experiments", name, fallback=defaults) for name in names
    } or {"": defaults}
