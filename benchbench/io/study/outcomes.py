"""Build the design and survival outcomes from the columns of a sample table."""

import re
import unicodedata
from collections import Counter

import numpy as np

from benchbench.io.ids import MISSING_VALUE_MARKERS, as_id
from benchbench.io.read_options import FactorLevel, ReadOptions, format_setting
from benchbench.io.study.formula import Formula, parse_formula
from benchbench.io.study.linear_design import build_linear_design
from benchbench.io.study.samples import SampleTable
from benchbench.io.study.variables import (
    AMBIGUOUS_MARKERS,
    MISSING_LABELS,
    are_consecutive_codes,
    parse_numbers,
)
from benchbench.model.arrays import Ids, Indices, Mask
from benchbench.model.audit import Audit
from benchbench.model.design import Design, Survival
from benchbench.model.errors import InputError, format_examples

_EVENT_INDICATORS = {
    **dict.fromkeys(("1", "true", "yes", "dead", "deceased"), True),
    **dict.fromkeys(("0", "false", "no", "alive", "living", "censored"), False),
}


def read_outcomes(
    sample_table: SampleTable, read_options: ReadOptions, audit: Audit
) -> tuple[Indices, Design | None, Survival | None]:
    """Return the indices of the samples that have the requested outcomes, and the outcomes."""
    sample_indices = np.arange(sample_table.samples.size)
    if read_options.time is not None and read_options.event is not None:
        times = sample_table.get_column(read_options.time, "time")
        events = sample_table.get_column(read_options.event, "event")
        is_missing = _is_missing(times) | _is_missing(events)
        audit.record_dropped(
            "samples", sample_table.samples[is_missing], "no survival time or event"
        )
        sample_indices = sample_indices[~is_missing]
    design = survival = None
    if read_options.requires_design:
        is_formula = read_options.design is not None or read_options.contrast is not None
        design_indices, design = (_build_formula_design if is_formula else _build_group_design)(
            sample_table.take(sample_indices), read_options, audit
        )
        sample_indices = sample_indices[design_indices]
    if read_options.time is not None:
        survival = _parse_survival(
            times[sample_indices], events[sample_indices], sample_table.take(sample_indices)
        )
        audit.add_note(
            "samples", f"{survival.event.sum():,} events in {sample_indices.size:,} samples"
        )
    return sample_indices, design, survival


def _build_group_design(
    sample_table: SampleTable, read_options: ReadOptions, audit: Audit
) -> tuple[Indices, Design]:
    labels = sample_table.get_column(
        _resolve_group_column(sample_table, read_options.group), "group"
    )
    case, control = _resolve_compared_levels(labels, read_options, sample_table)
    is_compared = (labels == case) | (labels == control)
    is_unlabelled = ~is_compared & np.isin(labels, list(MISSING_LABELS))
    audit.record_dropped("samples", sample_table.samples[is_unlabelled], "no group")
    audit.record_dropped(
        "samples", sample_table.samples[~is_compared & ~is_unlabelled], "in neither compared group"
    )
    blocks = _read_blocks(
        sample_table.take(np.flatnonzero(is_compared)), read_options, labels[is_compared], audit
    )
    design = Design(labels[is_compared] == case, blocks)
    audit.add_note(
        "samples",
        f"{design.n_cases:,} {case!r} (case) against {design.n_controls:,} {control!r} (control)"
        + (f", in {design.n_blocks:,} blocks" if blocks is not None else "")
        + f"; up means higher in {case!r}",
        kind="comparison",
    )
    return np.flatnonzero(is_compared), design


def _build_formula_design(
    sample_table: SampleTable, read_options: ReadOptions, audit: Audit
) -> tuple[Indices, Design]:
    """Keep every sample with values for all variables, even if its group is not compared."""
    formula = parse_formula(read_options.design or "~ 1")
    group = None
    if (read_options.group, read_options.case, read_options.control) != (None, None, None):
        group = _resolve_group_column(sample_table, read_options.group)
        terms = formula.terms if (group,) in formula.terms else [*formula.terms, (group,)]
        formula = Formula(terms, formula.is_factor | {group: True})
    is_complete = np.ones(sample_table.samples.size, dtype=bool)
    for name in formula.variables:
        is_missing = is_complete & _find_missing_values(name, formula, sample_table, read_options)
        audit.record_dropped("samples", sample_table.samples[is_missing], f"no value of {name!r}")
        is_complete &= ~is_missing
    if not is_complete.any():
        raise InputError(
            f"{sample_table.label}: no sample has a value for every column of the design."
        )
    sample_table = sample_table.take(np.flatnonzero(is_complete))
    for name in formula.variables:
        _check_spellings(sample_table.get_column(name, "design"), name, sample_table)
    comparison: str | tuple[str, str, str] | None = read_options.contrast
    if group is not None and comparison is None:
        comparison = (
            group,
            *_resolve_compared_levels(
                sample_table.get_column(group, "group"), read_options, sample_table
            ),
        )
    blocks = _read_blocks(sample_table, read_options, None, audit)
    return np.flatnonzero(is_complete), build_linear_design(
        formula, sample_table, comparison, blocks, audit
    )


def _find_missing_values(
    name: str, formula: Formula, sample_table: SampleTable, read_options: ReadOptions
) -> Mask:
    """Return where a variable is missing. A marker that is declared or compared is a level."""
    values = sample_table.get_column(name, "design")
    is_marker = _is_missing(values)
    is_numeric = not np.isnan(parse_numbers(values[~is_marker])).any()
    if is_numeric and not formula.is_factor.get(name):
        return is_marker
    contrast_words = re.findall(r"[\w.]+", read_options.contrast or "")
    levels = {word.removeprefix(name) for word in contrast_words}
    if name == read_options.group:
        levels |= {as_id(read_options.case), as_id(read_options.control)}
    # AnnData turns the string NA into a category, so only the ambiguous markers can be declared.
    levels |= AMBIGUOUS_MARKERS.intersection(
        values if formula.is_factor.get(name) else sample_table.get_declared_levels(name)
    )
    is_missing = is_marker & ~np.isin(values, list(levels - {""}))
    if ambiguous_labels := AMBIGUOUS_MARKERS.intersection(values[is_missing]):
        label = min(ambiguous_labels)
        raise InputError(
            f"{sample_table.label}: in {name!r}, {label!r} "
            f"({format_examples(sample_table.samples[values == label], 3)}) may be a level or a "
            f"missing value. If it is a level, write factor({name}) in {format_setting('design')}; "
            "if it is missing, write NA in the table."
        )
    return is_missing


def _check_spellings(values: Ids, name: str, sample_table: SampleTable) -> None:
    first_spellings: dict[str, str] = {}
    for level in dict.fromkeys(values):
        if (first := first_spellings.setdefault(_normalize_level(level), level)) != level:
            raise InputError(
                f"{sample_table.label}: in {name!r}, {first!r} and {level!r} look like two "
                "spellings of one level. Use the same spelling."
            )


def _read_blocks(
    sample_table: SampleTable, read_options: ReadOptions, groups: Ids | None, audit: Audit
) -> Ids | None:
    if read_options.block is None:
        return None
    blocks = sample_table.get_column(read_options.block, "block")
    if ambiguous_labels := AMBIGUOUS_MARKERS.intersection(blocks):
        label = min(ambiguous_labels)
        raise InputError(
            f"{sample_table.label}: in {read_options.block!r}, {label!r} "
            f"({format_examples(sample_table.samples[blocks == label], 3)}) may be a label or a "
            f"missing value, and {format_setting('block')} needs a label for every sample. If it "
            "is a label, rename it; if it is missing, fill it in or remove these rows."
        )
    if (is_missing := _is_missing(blocks)).any():
        raise InputError(
            f"{sample_table.label}: {read_options.block!r} has no value for "
            f"{format_examples(sample_table.samples[is_missing])}. Fill it in, or remove these "
            "rows."
        )
    if _is_numeric_covariate(blocks, groups):
        raise InputError(
            f"{sample_table.label}: {read_options.block!r} is numeric "
            f"({format_examples(dict.fromkeys(blocks))}), and as {format_setting('block')} each "
            "value would be a separate block. To adjust for a covariate such as age, set "
            f'{format_setting("design")} to "~ {read_options.block}" instead; if these are labels, '
            f'to "~ factor({read_options.block})".'
        )
    _check_singleton_blocks(blocks, sample_table, audit)
    return blocks


def _is_numeric_covariate(blocks: Ids, groups: Ids | None) -> bool:
    """Return whether a block column looks like a continuous covariate.

    Numbers are block labels if they are consecutive, have few levels, or identify matched samples.
    """
    numbers = parse_numbers(blocks)
    if np.isnan(numbers).any() or are_consecutive_codes(numbers):
        return False
    members: dict[str, list[str]] = {}
    for block, group in zip(blocks, blocks if groups is None else groups, strict=True):
        members.setdefault(block, []).append("" if groups is None else group)
    if len(members) <= max(2, blocks.size / 6):
        return False
    modal_composition, count = Counter(
        tuple(sorted(block_groups)) for block_groups in members.values()
    ).most_common(1)[0]
    has_comparison = len(modal_composition if groups is None else set(modal_composition)) > 1
    return (
        bool((numbers % 1).any())
        or not has_comparison
        or count * len(modal_composition) < 0.75 * blocks.size
    )


def _check_singleton_blocks(blocks: Ids, sample_table: SampleTable, audit: Audit) -> None:
    """Report blocks of one sample, which carry no information and are often typing errors."""
    sizes, normalized_sizes = Counter(blocks), Counter(map(_normalize_level, blocks))
    is_singleton = np.array([sizes[block] == 1 for block in blocks])
    for sample, block in zip(sample_table.samples[is_singleton], blocks[is_singleton], strict=True):
        if normalized_sizes[_normalize_level(block)] > 1:
            raise InputError(
                f"{sample_table.label}: the block {block!r} of {sample!r} looks like another "
                "block, spelled differently. Use the same spelling."
            )
    if is_singleton.any():
        note = (
            f"{is_singleton.sum():,} alone in a block, so compared with no other: check the blocks"
        )
        audit.add_note("samples", note, sample_table.samples[is_singleton])


def _resolve_group_column(sample_table: SampleTable, group: str | None) -> str:
    if len(sample_table.header) == 1 and (group is None or sample_table.is_unnamed):
        return sample_table.header[0]
    if group is None:
        raise InputError(
            f"set {format_setting('group')} to the column of {sample_table.label} that contains "
            f"the groups. Its columns are: {format_examples(sample_table.header, 40)}."
        )
    return group


def _resolve_compared_levels(
    labels: Ids, read_options: ReadOptions, sample_table: SampleTable
) -> tuple[str, str]:
    counts = Counter(labels)
    levels = sorted(counts.keys() - MISSING_LABELS)
    listing = format_examples((f"{level!r} ({counts[level]})" for level in levels), 12) or "none"
    levels_message = f"Among the matched samples, the groups of {sample_table.label} are {listing}."

    def match_level(value: FactorLevel, setting_name: str) -> str:
        name = as_id(value)
        # YAML parses TRUE as a boolean, which loses the original letter case.
        spellings = [name, name.upper(), name.lower()] if isinstance(value, bool) else [name]
        if matches := [spelling for spelling in spellings if spelling in counts]:
            return matches[0]
        raise InputError(
            f"no sample is in the group {name!r}, for {format_setting(setting_name)}. "
            f"{levels_message}"
        )

    if read_options.case is None:
        raise InputError(
            f"set {format_setting('case')} to the group in which `up` means higher expression. "
            f"{levels_message}"
        )
    case = match_level(read_options.case, "case")
    control_candidates = [level for level in levels if level != case]
    if read_options.control is not None:
        control_candidates = [match_level(read_options.control, "control")]
    if control_candidates in ([], [case]):
        raise InputError(f"there is no second group to compare {case!r} with. {levels_message}")
    for compared_level in (case, control_candidates[0]):
        for other in levels:
            is_compared = other == case or control_candidates == [other]
            if (
                other != compared_level
                and not is_compared
                and _normalize_level(other) == _normalize_level(compared_level)
            ):
                raise InputError(
                    f"{sample_table.label}: {other!r} "
                    f"({format_examples(sample_table.samples[labels == other], 3)}) and "
                    f"{compared_level!r} look like two spellings of one group. Use the same "
                    "spelling."
                )
    if len(control_candidates) > 1:
        raise InputError(
            f"there are more than two groups: set {format_setting('control')} to the one to "
            f"compare {case!r} with. {levels_message}"
        )
    return case, control_candidates[0]


def _normalize_level(level: str) -> str:
    return unicodedata.normalize("NFKC", level).casefold().rstrip(".")


def _parse_survival(times: Ids, events: Ids, sample_table: SampleTable) -> Survival:
    if not times.size:
        raise InputError(f"{sample_table.label}: no sample has both a survival time and an event.")
    numbers = parse_numbers(times)
    for sample, time, number, event in zip(
        sample_table.samples, times, numbers, events, strict=True
    ):
        if not 0 <= number < np.inf:
            raise InputError(
                f"{sample_table.label}: the time of {sample!r} is {time!r}, not a non-negative "
                "number."
            )
        if event.lower() not in _EVENT_INDICATORS:
            raise InputError(
                f"{sample_table.label}: the event of {sample!r} is {event!r}. Write 1 for an "
                "event, and 0 for a censored time."
            )
    return Survival(numbers, np.array([_EVENT_INDICATORS[event.lower()] for event in events]))


def _is_missing(values: Ids) -> Mask:
    return np.array([value in MISSING_VALUE_MARKERS for value in values], dtype=bool)
