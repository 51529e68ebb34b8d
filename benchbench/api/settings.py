"""Type, default and help of the settings of the public functions and their commands.

The command-line options and the docstrings' parameter lists are generated from these tables. The
Python signatures spell the settings out for editors and type checkers, and
tests/api/test_interface.py keeps them equal to the tables. The read options come from
`ReadOptions`, which also defines them for YAML. This module imports no numerical library.
"""

import inspect
import textwrap
from annotationlib import Format
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, get_args

from benchbench.io.read_options import (
    READ_OPTION_DESCRIPTIONS,
    RankingKind,
    ReadOptions,
    get_literal_choices,
)

REQUIRED = inspect.Parameter.empty
DEFAULT_ADVICE_METHODS = (
    "camera", "fry", "roast", "gsva", "ora", "gsea", "gsea_preranked", "padog",
    "globaltest", "moderated_camera", "omnibus",
)  # fmt: skip


@dataclass(frozen=True)
class Setting:
    """One setting of a public function.

    Attributes
    ----------
    annotation
        Type of the value on the command line and in YAML.
    default
        Default value, or `REQUIRED`.
    help
        Description for all interfaces.
    python_help
        Addition for Python, which also accepts objects in memory.
    """

    annotation: Any
    default: Any
    help: str
    python_help: str = ""


def _describe_read_option(name: str) -> str:
    text = " ".join(READ_OPTION_DESCRIPTIONS[name].split())
    return text[0].upper() + text[1:]


READ_SETTINGS = {
    field.name: Setting(
        field.type,
        field.default,
        _describe_read_option(field.name),
        "Also a DataFrame, Series, dict or list." if Path in get_args(field.type) else "",
    )
    for field in fields(ReadOptions)
}
_JOBS = Setting(int | None, None, "Number of cores; by default all. Results do not depend on it.")
_QUIET = Setting(bool, False, "Print neither the audit nor the progress.")

_STUDY_SETTINGS = READ_SETTINGS | {
    "expr": Setting(
        Path, REQUIRED, "Expression matrix, genes × samples: a table, GCT, h5ad, R or 10x file.",
        "Also a DataFrame or an AnnData.",
    ),
    "samples": Setting(
        Path | None, None, "Table with a row for each sample, matched by name, or a CLS file.",
        "Also a DataFrame.",
    ),
    "sets": Setting(
        str, REQUIRED, "File of gene sets, or the name of a catalogued collection.",
        "Also a dict of lists of gene ids.",
    ),
    "seed": Setting(int, 0, "Seed of all random draws."),
    "min_size": Setting(int, 5, "Minimum number of measured genes in a set."),
    "max_size": Setting(int, 500, "Maximum number of measured genes in a set."),
    "keep_order": Setting(
        bool, False, "Break ties by input order, as R does, instead of by a hash of the ids."
    ),
    "jobs": _JOBS,
}  # fmt: skip

_METHOD_HELP = "A name from `benchbench list methods`, or a plugin's file."
_METHOD_PYTHON_HELP = "Also a decorated function, or `{name: options}` as in a config."
_SINGLE_METHOD_SETTINGS = _STUDY_SETTINGS | {
    "report": Setting(Path | None, None, "HTML report to write, with plots."),
    "options": Setting(Mapping, None, "Options of the method, by name."),
    "read_options": Setting(
        Mapping, None,
        "Read options by name, such as `{'missing': 'drop'}`. Needed only if the method has an "
        "option of the same name.",
    ),
    "audit": Setting(object, None, "Audit to fill in, with the ids of everything dropped."),
    "method_options": Setting(Mapping, REQUIRED, "Options of the method, as keywords."),
}  # fmt: skip

ENRICH_SETTINGS = _SINGLE_METHOD_SETTINGS | {
    "expr": Setting(
        Path | None, None, f"{_STUDY_SETTINGS['expr'].help} An RNK file is read as `ranking`.",
        _STUDY_SETTINGS["expr"].python_help,
    ),
    "method": Setting(
        str | None, None,
        f"{_METHOD_HELP} By default omnibus on a matrix, moderated_camera on a ranking and "
        "corrected_ora on a gene list.",
        _METHOD_PYTHON_HELP,
    ),
    "ranking": Setting(
        Path | None, None, "Gene statistics or a table of results, instead of `expr`.",
        "Also a Series or DataFrame.",
    ),
    "rank_by": Setting(str | None, None, "Column of `ranking` that ranks the genes."),
    "ranking_kind": Setting(RankingKind | None, None, "What an unsigned ranking contains."),
    "genes": Setting(
        Path | None, None, "The selected genes (with `universe`), or a table of results.",
        "Also a list or DataFrame.",
    ),
    "permutations": Setting(
        int | Literal["auto"], "auto",
        "Number of permutations or rotations. `auto` draws 1,000, and more for the sets whose FDR "
        "is not yet clearly above or below the threshold.",
    ),
    "shuffles": Setting(
        int, 10,
        "Number of label permutations that estimate, for the audit, the type I error of a method "
        "that assumes independent genes.",
    ),
    "gene_table": Setting(Path | None, None, "Table of gene statistics to write."),
}  # fmt: skip

SCORE_SETTINGS = _SINGLE_METHOD_SETTINGS | {
    "method": Setting(str, REQUIRED, _METHOD_HELP, _METHOD_PYTHON_HELP),
    "obsm": Setting(
        str | None, None, "Also store the scores, cells × sets, under this key of `expr.obsm`."
    ),
    "out": Setting(Path, REQUIRED, "File to write: .tsv, .csv, .xlsx, .parquet or .h5ad."),
}
del SCORE_SETTINGS["samples"], SCORE_SETTINGS["within"]

ADVISE_SETTINGS = _STUDY_SETTINGS | {
    "out": Setting(
        Path, REQUIRED, "Directory for the report and tables. An interrupted run resumes from it.",
        "If None, nothing is left on disk.",
    ),
    "methods": Setting(
        list[str], DEFAULT_ADVICE_METHODS,
        "Methods to compare. Each is a name, a plugin's file or `{name: options}`, as in a config.",
    ),
    "permutations": Setting(
        int, 199, "Number of permutations or rotations in a trial. The observed labels get `auto`."
    ),
    "shuffles": Setting(
        int, 100,
        "Number of null datasets with permuted labels. A third as many have a changed background, "
        "or random sets. An inconclusive error rate gets four times as many.",
    ),
    "trials": Setting(int, 30, "Number of trials for each of the three spike-in patterns."),
    "quiet": _QUIET,
}  # fmt: skip
del ADVISE_SETTINGS["within"]

RUN_SETTINGS = {
    "config": Setting(str, REQUIRED, "YAML file, or the name of a shipped config.", "Also a dict."),
    "out": Setting(Path | None, None, "Run directory; by default runs/NAME."),
    "jobs": _JOBS,
    "seed": Setting(int | None, None, "Overrides the config's seed."),
    "set": Setting(
        list[str], None, "Config values to override, by dotted key such as source.genes.",
        "For example, `{'replicates': 50, 'source.genes': 500}`.",
    ),
    "add": Setting(
        list[str], (), "Methods to add to every experiment, by name or plugin file.",
        "Also decorated functions.",
    ),
    "allow_missing": Setting(bool, False, "Continue without the datasets that are unavailable."),
    "quiet": _QUIET,
}  # fmt: skip


def document_parameters[F: Callable[..., Any]](settings: Mapping[str, Setting]) -> Callable[[F], F]:
    """Return a decorator that replaces `$parameters` in a docstring by a numpydoc section."""

    def decorate(function: F) -> F:
        signature = inspect.signature(function, annotation_format=Format.STRING)
        entries = [
            _format_parameter(parameter, settings[name])
            for name, parameter in signature.parameters.items()
        ]
        section = "\n".join(["Parameters", "----------", *entries])
        function.__doc__ = (inspect.getdoc(function) or "").replace("$parameters", section)
        return function

    return decorate


def _format_parameter(parameter: inspect.Parameter, setting: Setting) -> str:
    if parameter.kind is parameter.VAR_KEYWORD:
        heading = f"**{parameter.name}"
    else:
        choices = get_literal_choices(setting.annotation)
        is_closed = choices and not {int, Path} & set(get_args(setting.annotation))
        type_text = f"{{{', '.join(map(repr, choices))}}}" if is_closed else parameter.annotation
        default = "" if parameter.default is REQUIRED else f", default={parameter.default!r}"
        heading = f"{parameter.name} : {type_text}{default}"
    lines = textwrap.wrap(f"{setting.help} {setting.python_help}", 88)
    return "\n    ".join([heading, *lines])
