"""Format the values of settings and tags for tables and reports."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd


def format_setting(value: Any) -> str:
    """Format a setting identically whether it comes from a config or a table; NA gives `""`."""
    value = normalise_tag_value(value.item() if isinstance(value, np.generic) else value)
    if value is None or value != value or value == str(pd.NA):
        return ""
    return f"{value:.12g}" if isinstance(value, float) else format_tag(value)


def format_settings(settings: Mapping[str, Any], missing_text: str = "") -> str:
    """Return `a = 1; b = 2`, with `missing_text` for a missing value."""
    return "; ".join(
        f"{key} = {format_setting(value) or missing_text}" for key, value in settings.items()
    )


def normalise_tag_value(value: Any) -> Any:
    """Convert a tag's value to None, a bool, a number or a string."""
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return value if value is None or isinstance(value, bool | int | float | str) else str(value)


def format_tag(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
