"""Build a linear design from a formula, a contrast and the sample table."""

from collections import Counter

import numpy as np

from benchbench.io.read_options import format_setting
from benchbench.io.study.formula import Formula, ModelMatrix, build_model_matrix
from benchbench.io.study.samples import SampleTable
from benchbench.io.study.variables import has_possible_codes, is_quantity_name, parse_numbers
from benchbench.model.arrays import Ids, Matrix
from benchbench.model.audit import Audit
from benchbench.model.design import Design
from benchbench.model.errors import InputError, format_examples


def build_linear_design(
    formula: Formula,
    sample_table: SampleTable,
    comparison: str | tuple[str, str, str] | None,
    blocks: Ids | None,
    audit: Audit,
) -> Design:
    """Build the design that tests `comparison`.

    `comparison` is a contrast, a tuple (factor, case, control), or None for the formula's only
    term.
    """
    columns = {name: _parse_variable(name, formula, sample_table) for name in formula.variables}
    level_orders = {name: sample_table.get_declared_levels(name) for name in columns}
    if isinstance(comparison, tuple):
        level_orders[comparison[0]] = [comparison[2], *level_orders[comparison[0]]]
    matrix = build_model_matrix(formula, columns, level_orders, sample_table.samples.size)
    if isinstance(comparison, tuple):
        factor, case, control = comparison
        contrast = (
            matrix.get_level_weights(factor, case) - matrix.get_level_weights(factor, control)
        )[:, None]
        direction = f"higher in {case!r} than in {control!r}"
    else:
        comparison = comparison or _get_only_term(formula)
        contrast = matrix.parse_contrast(comparison)
        direction = _describe_direction(comparison.strip(), matrix)
    design = Design.linear(matrix.values, contrast, blocks, matrix.names)
    descriptions = [
        f"{name} "
        f"({format_examples(matrix.levels[name], 6) if name in matrix.levels else 'a number'})"
        for name in columns
    ]
    audit.add_note("samples", f"{design.n_samples:,} in a model of {', '.join(descriptions)}")
    audit.add_note("samples", _describe_contrast(matrix, contrast, direction), kind="comparison")
    return design


def _get_only_term(formula: Formula) -> str:
    terms = [":".join(term) for term in formula.terms if term]
    if len(terms) != 1:
        raise InputError(
            f"no contrast is specified: set {format_setting('contrast')} to one of the design's "
            f"terms ({', '.join(terms) or 'it has none'}), or set {format_setting('group')} and "
            f"{format_setting('case')}."
        )
    return terms[0]


def _parse_variable(name: str, formula: Formula, sample_table: SampleTable) -> Ids | Matrix:
    """Return a factor's strings or a covariate's numbers; reject an undeclared, ambiguous type."""
    values = sample_table.get_column(name, "design")
    counts = Counter(values)
    numbers = parse_numbers(values)
    if len(counts) < 2:
        raise InputError(
            f"{sample_table.label}: {name!r} is the same in every sample. Remove it from `design`."
        )
    is_declared_factor = formula.is_factor.get(name)
    if is_declared_factor:
        return values
    if not np.isnan(numbers).any():
        is_categorical = bool(sample_table.get_declared_levels(name))
        if is_declared_factor is None and is_categorical and not is_quantity_name(name):
            return values
        # AnnData stores any repeated strings as categories, including ages.
        is_categorical &= len(counts) <= values.size / 2
        if is_declared_factor is None and (is_categorical or has_possible_codes(name, numbers)):
            raise InputError(
                f"{sample_table.label}: {name!r} contains "
                f"{format_examples(dict.fromkeys(values[np.argsort(numbers)]))}, which may be "
                f"categorical or continuous. In {format_setting('design')}, write factor({name}) "
                f"for labels, such as batches or patients, or numeric({name}) for quantities, "
                "such as doses."
            )
        return numbers
    lenient_numbers = parse_numbers(
        np.array([value.replace(",", ".") for value in counts], dtype=object)
    )
    if is_declared_factor is False or np.count_nonzero(~np.isnan(lenient_numbers)) > max(
        2, len(counts) / 2
    ):
        invalid_index = np.flatnonzero(np.isnan(numbers))[0]
        raise InputError(
            f"{sample_table.label}: {name!r} is numeric, but "
            f"{sample_table.samples[invalid_index]!r} has {values[invalid_index]!r}. Write a "
            f"number with a decimal point, or NA; or, if these are labels, write factor({name}) in "
            f"{format_setting('design')}."
        )
    return values


def _describe_direction(comparison: str, matrix: ModelMatrix) -> str:
    if comparison in matrix.levels:
        return (
            f"higher in {matrix.levels[comparison][-1]!r} than in {matrix.levels[comparison][0]!r}"
        )
    if frozenset([comparison]) in matrix.terms:
        return f"rising with {comparison}"
    return f"that {comparison} is positive"


def _describe_contrast(matrix: ModelMatrix, contrast: Matrix, direction: str) -> str:
    column_indices = np.flatnonzero(contrast.any(axis=1)).tolist()
    if contrast.shape[1] > 1:
        names = format_examples((matrix.names[column] for column in column_indices), 8)
        return f"tested together, with no direction: {names}"
    weights = {matrix.names[column]: contrast[column, 0] for column in column_indices}
    expression = " ".join(_format_term(name, weight) for name, weight in weights.items())
    text = f"up means {direction} (in the model's columns, {expression.removeprefix('+ ')})"
    tested_terms = [
        term for term, columns in matrix.terms.items() if set(columns) & set(column_indices)
    ]
    interacting_variables = {
        name
        for term in matrix.terms
        for tested_term in tested_terms
        if tested_term < term
        for name in term - tested_term
    }
    conditions = [
        f"{name} is {matrix.levels.get(name, ['0'])[0]}" for name in sorted(interacting_variables)
    ]
    if conditions:
        text += f". With the interaction, it is the effect where {' and '.join(conditions)}"
    return text


def _format_term(name: str, weight: float) -> str:
    sign = "-" if weight < 0 else "+"
    return f"{sign} {name}" if abs(weight) == 1 else f"{sign} {abs(weight):g} × {name}"
