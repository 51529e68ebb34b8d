"""Parse model formulas and contrasts, and build model matrices, without evaluating user code."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations, product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.read_options import format_setting
from benchbench.model.arrays import Ids, Matrix
from benchbench.model.errors import InputError, format_examples, format_suggestion
from benchbench.model.model_matrix import NESTED_SAMPLES_HINT

_TYPE_DECLARATION = re.compile(r"(?<![\w.`])(factor|C|numeric)\(\s*(`[^`]+`|[\w.]+)\s*\)")
_MAX_OPERATORS = 60
_MAX_PERMUTED_VARIABLES = 4
_UNSUPPORTED_POWER = re.compile(r"(\^|\*\*)(?!\s*[123]\b)")


@dataclass(frozen=True)
class Formula:
    """A parsed model formula.

    terms: the sample table columns that each term multiplies; empty for the intercept.
    is_factor: the type of each column declared with `factor()` or `numeric()`.
    """

    terms: list[tuple[str, ...]]
    is_factor: dict[str, bool]

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.terms for name in term))


def parse_formula(text: str) -> Formula:
    """Parse a formula of column names, operators, `factor()` and `numeric()`."""
    from formulaic import Formula as FormulaicFormula
    from formulaic import SimpleFormula
    from formulaic.errors import FormulaicError

    message = (
        f'{format_setting("design")} must be a formula such as "~ sex + age + group"; got {text!r}.'
    )
    if not isinstance(text, str) or _UNSUPPORTED_POWER.search(text):
        raise InputError(message)
    if random_effect := re.search(r"\|+\s*([^()|]*)", re.sub(r"`[^`]*\|[^`]*`", "", text)):
        raise InputError(
            f"{format_setting('design')} does not support random effects; got {text!r}. If the "
            f"tested effect varies within each {random_effect[1].strip()!r}, remove that term and "
            f"set {format_setting('block')} to that column. {NESTED_SAMPLES_HINT}"
        )
    if len(re.findall(r"[-+:/^]", text)) + 7 * text.count("*") > _MAX_OPERATORS:
        raise InputError(f"{format_setting('design')} has too many terms: {text!r}.")
    is_factor = {
        name.strip("`"): declared_type != "numeric"
        for declared_type, name in _TYPE_DECLARATION.findall(text)
    }
    try:
        parsed = FormulaicFormula(_TYPE_DECLARATION.sub(r"\2", text))
    except (FormulaicError, SyntaxError, ValueError, RecursionError) as error:
        raise InputError(f"{message} {str(error).splitlines()[0]}") from None
    if not isinstance(parsed, SimpleFormula):
        raise InputError(f"{message} Remove the response before the ~.")
    for factor in (element for term in parsed for element in term.factors):
        if factor.eval_method.value != "lookup" and factor.expr != "1":
            raise InputError(
                f"{format_setting('design')} may contain only column names and + - * : ( ), not "
                f"code; got {factor.expr!r}. Add it to the sample table as a column. A name with "
                "spaces or operators must be in `backticks`."
            )
    # As in R, the variables of an interaction are in the order of their first use in the formula.
    words = [word.strip("`") for word in re.findall(r"`[^`]+`|[\w.]+", text)]
    positions = {word: index for index, word in enumerate(dict.fromkeys(words))}
    terms = [
        tuple(
            sorted(
                (element.expr for element in term.factors if element.expr != "1"),
                key=lambda name: positions.get(name, len(positions)),
            )
        )
        for term in parsed
    ]
    return Formula(terms, is_factor)


@dataclass(frozen=True, eq=False)
class ModelMatrix:
    """A samples × coefficients model matrix.

    names: column names as in R, such as `grouptreated:sexM`.
    terms: the column indices of each term.
    levels: the levels of each factor, with the reference level first.
    """

    values: Matrix
    names: list[str]
    terms: dict[frozenset[str], list[int]]
    levels: dict[str, list[str]]

    def parse_contrast(self, text: str) -> Matrix:
        """Return a columns × contrasts matrix for a term, or for sums of columns and levels."""
        from formulaic.errors import FormulaicError
        from formulaic.utils.constraints import LinearConstraints

        parts = frozenset(
            part.strip(" `") for part in _TYPE_DECLARATION.sub(r"\2", text).split(":")
        )
        if parts in self.terms:
            return self._build_term_contrast(self.terms[parts])
        named_weights = self._get_named_weights()
        longest_first = sorted(named_weights, key=len, reverse=True)
        pattern = "|".join(f"`{name}`|{name}" for name in map(re.escape, longest_first))
        placeholders: dict[str, Any] = {}

        def replace_with_placeholder(match: re.Match[str]) -> str:
            placeholders[name := f"_{len(placeholders)}_"] = named_weights[match[0].strip("`")]
            return name

        linear_expression = re.sub(
            rf"(?<![\w.])(?:{pattern})(?![\w.])",
            replace_with_placeholder,
            _TYPE_DECLARATION.sub(r"\2", text),
        )
        unknown_names = re.findall(
            r"(?<![\w.])[^\W\d][\w.]*", re.sub(r"_\d+_", "", linear_expression)
        )
        try:
            if (
                unknown_names
                or not placeholders
                or not re.fullmatch(r"[-+*/(),.\w\s]+", linear_expression)
            ):
                raise ValueError
            weights = LinearConstraints.from_spec(linear_expression, list(placeholders))
            if weights.constraint_values.any():
                raise ValueError
        except FormulaicError, ValueError, RuntimeError, ArithmeticError:
            terms = [":".join(sorted(term)) for term in self.terms if term]
            hint = (
                f" {format_suggestion(unknown_names[0], [*terms, *named_weights])}"
                if unknown_names
                else ""
            )
            raise InputError(
                f"{format_setting('contrast')} cannot be estimated from this design: "
                f"{text!r}.{hint} It must be one of the terms ({', '.join(terms)}), or a sum such "
                f"as `b - a` of the columns ({format_examples(self.names, 20)}) or of their levels."
            ) from None
        return (weights.constraint_matrix @ np.array(list(placeholders.values()))).T

    def get_level_weights(self, factor: str, level: str) -> Matrix:
        """Return the coefficient weights of a level's effect; all 0 for the reference level."""
        weights = np.zeros(len(self.names))
        for column in self.terms[frozenset([factor])]:
            weights[column] = self.names[column] == factor + level
        return weights

    def _build_term_contrast(self, columns: list[int]) -> Matrix:
        selection = np.eye(len(self.names))[:, columns]
        # With a column for every level (no intercept), test the differences between levels.
        if len(columns) > 1 and (self.values[:, columns].sum(axis=1) == 1).all():
            return selection[:, 1:] - selection[:, :1]
        return selection

    def _get_named_weights(self) -> dict[str, Matrix]:
        """Return the weights of every name that a contrast may use.

        A level without its factor's name must be unique to one factor, and must not be a number.
        """
        factors = [name for name in self.levels if frozenset([name]) in self.terms]
        pairs = [(factor, level) for factor in factors for level in self.levels[factor]]
        levels = [level for _, level in pairs]
        vectors = {
            level: self.get_level_weights(factor, level)
            for factor, level in pairs
            if levels.count(level) == 1 and not re.fullmatch(r"[-+.\d]+", level)
        }
        vectors |= {
            factor + level: self.get_level_weights(factor, level) for factor, level in pairs
        }
        columns = dict(zip(self.names, np.eye(len(self.names)), strict=True))
        # An interaction may list its variables in any order, or with the dots of R's make.names().
        aliases = {
            separator.join(parts): weights
            for name, weights in columns.items()
            if name.count(":") < _MAX_PERMUTED_VARIABLES
            for parts, separator in product(permutations(name.split(":")), ":.")
        }
        return aliases | vectors | columns


def build_model_matrix(
    formula: Formula,
    columns: dict[str, Ids | Matrix],
    level_orders: dict[str, list[str]],
    n_samples: int,
) -> ModelMatrix:
    """Build the model matrix of `formula`. A column of strings is a factor.

    A factor's levels are ordered as in `level_orders`, and then sorted. The first is the reference.
    """
    from formulaic import Formula as FormulaicFormula

    levels = {
        name: _order_levels(set(values), level_orders.get(name, []))
        for name, values in columns.items()
        if values.dtype == object
    }
    _check_column_count(formula, levels, n_samples)
    # formulaic receives only generated names and levels, so no user input is evaluated.
    codes = {name: f"v{index}" for index, name in enumerate(columns)}
    table = pd.DataFrame(index=range(n_samples))
    for name, values in columns.items():
        is_factor = name in levels
        table[codes[name]] = pd.Categorical(values, levels[name]) if is_factor else values
        if is_factor:
            table[codes[name]] = table[codes[name]].cat.rename_categories(range(len(levels[name])))
    terms = [":".join(codes[name] for name in term) or "1" for term in formula.terms]
    matrix = FormulaicFormula(" + ".join(["0", *terms])).get_model_matrix(table, context={})
    names = {
        code + suffix: name + level
        for name, code in codes.items()
        for suffix, level in _iter_column_suffixes(levels.get(name, []))
    }
    name_by_code = {code: name for name, code in codes.items()}
    return ModelMatrix(
        matrix.to_numpy(dtype=np.float64),
        [
            ":".join(names.get(part, part) for part in column.split(":"))
            for column in matrix.columns
        ],
        {
            frozenset(
                name_by_code[factor.expr] for factor in term.factors if factor.expr != "1"
            ): list(indices)
            for term, indices in matrix.model_spec.term_indices.items()
        },
        levels,
    )


def _order_levels(levels: set[str], declared_order: list[str]) -> list[str]:
    candidates = dict.fromkeys([*declared_order, *sorted(levels, key=_get_level_sort_key)])
    return [level for level in candidates if level in levels]


def _check_column_count(formula: Formula, levels: dict[str, list[str]], n_samples: int) -> None:
    """Reject a model with more columns than samples, before its matrix is allocated."""
    level_counts = {
        ":".join(term): [len(levels[name]) for name in term if name in levels]
        for term in formula.terms
    }
    cell_counts = {term: prod(counts) for term, counts in level_counts.items()}
    contrast_count = sum(prod(count - 1 for count in counts) for counts in level_counts.values())
    if (column_count := max([contrast_count, *cell_counts.values()])) > n_samples:
        largest_term = max(cell_counts, key=cell_counts.__getitem__)
        raise InputError(
            f"{format_setting('design')} has at least {column_count:,} columns for {n_samples:,} "
            f"samples, so it is not of full rank. Its largest term is {largest_term!r}, with "
            f"{cell_counts[largest_term]:,} levels. Remove interactions, or columns that identify "
            "single samples."
        )


def _iter_column_suffixes(levels: list[str]) -> Iterable[tuple[str, str]]:
    yield "", ""
    for prefix, (index, level) in product(("", "T."), enumerate(levels)):
        yield f"[{prefix}{index}]", level


def _get_level_sort_key(level: str) -> tuple[float, str, str]:
    """Sort numbers by value, and strings case-insensitively as R does."""
    is_number = re.fullmatch(r"-?\d+(\.\d+)?", level)
    return float(level) if is_number else np.inf, level.casefold(), level.swapcase()
