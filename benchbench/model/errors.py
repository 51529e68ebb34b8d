"""Exceptions for invalid input, and formatting functions for their messages."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


class InputError(ValueError):
    """Invalid input: a file, an argument or a config value.

    It is a `ValueError`. The command line prints the message without a traceback and exits with
    status 2. A plugin raises it to reject its options.

    Examples
    --------
    >>> from benchbench import Design, InputError
    >>> try:
    ...     Design([True, True])
    ... except InputError as error:
    ...     print(type(error).__name__)
    InputError
    """


class NotApplicableError(InputError):
    """A method does not support this data. The message gives the reason.

    It is an `InputError`. A method raises it for valid data that it cannot analyse.

    Examples
    --------
    >>> from benchbench import NotApplicableError
    >>> def check_set_count(sets):
    ...     if len(sets) < 3:
    ...         raise NotApplicableError(f"needs at least 3 sets, got {len(sets)}.")
    """


class TooFewSamplesError(NotApplicableError):
    """A method supports this design, but only with more samples.

    It is a `NotApplicableError`. In a run, every set of the trial counts as untested, so the
    method has zero power there.

    Examples
    --------
    >>> from benchbench import TooFewSamplesError
    >>> def check_sample_count(design):
    ...     if design.n_samples < 6:
    ...         raise TooFewSamplesError(f"needs at least 6 samples, got {design.n_samples}.")
    """


class UnavailableError(InputError):
    """A public file could not be downloaded."""


class AbsentFileError(UnavailableError):
    """The server or mirror reports that the file does not exist. Only this triggers a fallback."""


class BusyServerError(InputError):
    """A transient server error. Unlike `UnavailableError`, it does not allow substitute data."""


class PluginError(InputError):
    """A plugin failed to load or violated its contract. The message gives its file and line."""


def format_suggestion(name: object, valid_names: Iterable[str]) -> str:
    """Return a sentence that suggests the closest valid name, or lists all if none is close."""
    choices = sorted(valid_names)
    query = str(name).lower()
    # Check anagrams first: difflib matches `gsav` to `gsa` rather than to `gsva`.
    anagrams = [choice for choice in choices if sorted(choice) == sorted(query)]
    if matches := anagrams or get_close_matches(query, choices, n=1):
        return f"Did you mean {matches[0]!r}?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none."


def format_examples(items: Iterable[object], max_count: int = 5) -> str:
    """Join the first `max_count` items with commas, adding an ellipsis if there are more."""
    labels = [str(item) for item in islice(items, max_count + 1)]
    return ", ".join(labels[:max_count]) + (", ..." if len(labels) > max_count else "")
