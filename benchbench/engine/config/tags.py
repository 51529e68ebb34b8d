"""Format trial tags, such as grid settings, as table columns and values."""

from benchbench.engine.config.experiment import Experiment

_RESERVED = {"method", "metric", "value", "se", "n", "key", "cell", "unit", "origin", "trial"}


def get_setting_names(experiment: Experiment) -> list[str]:
    first_point = experiment.grid_points[0]
    step_settings = [
        tag for step in first_point.steps for tag in step.plugin.protocol_tags.settings
    ]
    return [get_tag_column(tag) for tag in [*first_point.settings, *experiment.by, *step_settings]]


def get_tag_column(tag: str) -> str:
    return f"{tag}_setting" if tag in _RESERVED else tag
