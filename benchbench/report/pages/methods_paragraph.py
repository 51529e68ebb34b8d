"""Describe a run as the methods section of a paper, with numbered references."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import mode
from typing import Any

from benchbench.engine.config.experiment import Evaluator, Outputs
from benchbench.engine.config.resolved import to_json_types
from benchbench.report.leaderboard.sentences import join_names
from benchbench.report.pages.references import mark_citation, resolve_citations
from benchbench.utils.formatting import format_setting, format_settings

Stage = Mapping[str, Any]


def build_methods_paragraphs(
    manifest: Mapping[str, Any], outputs: Outputs
) -> tuple[list[str], list[str]]:
    """Return a paragraph per experiment plus a general one, and the references that they cite."""

    def format_stage(stage: Stage, *extra_details: str) -> str:
        label = stage.get("label", stage["name"])
        details = [stage["name"]] if label != stage["name"] else []
        details += filter(None, [format_settings(stage["options"], "none"), *extra_details])
        text = label + (f" ({'; '.join(details)})" if details else "")
        return text + mark_citation(stage["citation"])

    def format_method(stage: Stage, common_count: int | str) -> str:
        count = stage["permutations"]
        return format_stage(
            stage, *([] if count in (None, common_count) else [_format_resample_count(count)])
        )

    paragraphs: list[str] = []
    previous_methods = None
    config = manifest["config"]
    for experiment in manifest["experiments"]:
        name = experiment["name"]
        section = config["experiments"][name] if name else config
        account = manifest["accounts"][name]
        sentences = [f"In the experiment {name}, we" if name else "We"]
        # An option may disable a method's permutations, so the most common count is stated once and
        # not per method.
        common_count = mode(
            [method["permutations"] for method in account["methods"] if method["permutations"]]
            or [0]
        )
        methods = join_names(
            (format_method(method, common_count) for method in account["methods"]),
            len(account["methods"]),
        )
        labels_by_analysis = defaultdict(list)
        for method in (method for method in account["methods"] if method["analysis"]):
            labels_by_analysis[format_stage(method["analysis"])].append(method["label"])
        is_same = (methods, labels_by_analysis) == previous_methods
        previous_methods = (methods, labels_by_analysis)
        sentences.append(f"ran {'the same methods' if is_same else methods}")
        sentences.append(
            f"on {_describe_data(account, experiment['coverage'])} "
            f"{format_stage(account['source'])}."
        )
        facts = account["source"].get("facts", {})
        sentences += [f"{fact}{mark_citation(citation)}." for fact, citation in facts.items()]
        sentences += [
            f"The scores of {join_names(labels, len(labels))} were analysed by {analysis}."
            for analysis, labels in labels_by_analysis.items()
            if not is_same
        ]
        if common_count:
            sentences.append(
                f"Tests that permute or rotate used {_format_resample_count(common_count)}."
            )
        if grid := [
            f"{key} ({', '.join(map(format_setting, values))})"
            for key, values in section["grid"].items()
        ]:
            suffix = " in every combination" if len(grid) > 1 else ""
            sentences.append(f"We varied {join_names(grid, len(grid))}{suffix}.")
        if steps := [format_stage(step) for step in account["protocol"]]:
            sentences.append(f"Trials were made by {', then '.join(steps)}.")
        if section["replicates"] > 1 or section["null_replicates"]:
            nulls = (
                f", and {section['null_replicates']:,} with no effect"
                if section["null_replicates"]
                else ""
            )
            sentences.append(f"Each setting had {section['replicates']:,} replicates{nulls}.")
        sentences.append(
            f"Sets of {section['min_size']:,} to {section['max_size']:,} "
            f"measured genes were tested."
        )
        evaluators = [
            format_stage(_convert_to_stage(evaluator)) for evaluator in outputs.evaluators[name]
        ]
        sentences.append(
            f"The results were evaluated by {join_names(evaluators, len(evaluators))}."
        )
        paragraphs.append(" ".join(sentences))
    paragraphs.append(
        "All methods saw the same trials. Standard errors are over independent units (studies, "
        "replicates or resamples), never over the sets of one dataset. We used benchbench "
        f"{manifest['versions']['benchbench']} and its own implementations of the built-in "
        f"methods, with the seed {manifest['seed']}."
    )
    return resolve_citations(paragraphs)


def _describe_data(account: Stage, coverage: str) -> str:
    if account["is_simulated"]:
        return "data simulated by"
    count = f"{account['datasets']} datasets" if account["datasets"] > 1 else "data"
    return f"{coverage or count} from the source"


def _convert_to_stage(evaluator: Evaluator) -> Stage:
    """Describe an evaluator as a stage; `alpha` and `fdr` are included even at their defaults."""
    configured_plugin = evaluator.configured
    thresholds = {
        key: value for key, value in configured_plugin.options.items() if key in ("alpha", "fdr")
    }
    stage = {
        "name": configured_plugin.name,
        "label": evaluator.label,
        "citation": configured_plugin.plugin.citation,
    }
    return stage | {"options": to_json_types(thresholds | configured_plugin.changed_options)}


def _format_resample_count(permutations: int | str) -> str:
    if permutations == "auto":
        return "1,000 resamples, and more where they could change a discovery"
    return f"up to {permutations:,} resamples"
