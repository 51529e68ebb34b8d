"""Run a benchmark: config, plan, missing results, then tables and figures."""

import sys
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from benchbench.api.cores import resolve_core_count
from benchbench.api.execution import RunPlan
from benchbench.api.settings import RUN_SETTINGS, document_parameters
from benchbench.api.stored_run import Run
from benchbench.checks.run_checks import record_checks
from benchbench.engine.config.config_file import ConfigFile, ConfigSource, open_config
from benchbench.engine.config.experiment import Config
from benchbench.engine.config.validation import check_config
from benchbench.engine.execute.cluster import check_cluster
from benchbench.engine.execute.schedule import list_pending_tasks
from benchbench.engine.plan.numbering import ExperimentPlan
from benchbench.engine.plan.preflight import run_preflight
from benchbench.engine.store.output_paths import find_option_paths, validate_output_directory
from benchbench.engine.store.provenance import collect_provenance, compute_outputs_checksum
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.io.protection import protect_inputs
from benchbench.io.writing.ownership import get_owning_command
from benchbench.io.yaml import dump_yaml
from benchbench.model.audit import Audit
from benchbench.plugins.project import PluginSpec, Project
from benchbench.report.outputs import write_outputs
from benchbench.report.pages.failures import build_audit_table
from benchbench.utils.formatting import format_settings


@document_parameters(RUN_SETTINGS)
def run(
    config: ConfigSource,
    *,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    set: Mapping[str, Any] | None = None,
    add: PluginSpec | Sequence[PluginSpec] = (),
    allow_missing: bool = False,
    quiet: bool = False,
) -> Run:
    """Run a benchmark, computing only the results that its run directory lacks.

    $parameters

    Returns
    -------
    Run
        The tables and figures of the finished run.

    Examples
    --------
    >>> import benchbench as bb
    >>> config = {
    ...     "source": "linear_additive", "replicates": 5,
    ...     "methods": ["camera", "fry"], "evaluators": ["power"], "figures": [],
    ... }
    >>> result = bb.run(config, out="runs/example", jobs=1, quiet=True)
    >>> result.metrics[["method", "metric", "n"]]
       method metric  n
    0  camera  power  5
    1     fry  power  5
    """
    file, validated_config, directory = load_config(config, out, seed, set, add)
    if file.document.data.get("claims") and not quiet:
        print("This config has claims, which `benchbench reproduce` judges.", file=sys.stderr)
    return run_config(validated_config, directory, resolve_core_count(jobs), allow_missing, quiet)


def load_config(
    config: ConfigSource,
    out: str | PathLike[str] | None,
    seed: int | None,
    overrides: Mapping[str, Any] | None,
    add: PluginSpec | Sequence[PluginSpec] = (),
) -> tuple[ConfigFile, Config, Path]:
    """Return the config file, the validated config and the path of the run directory."""
    file = open_config(config, {**(overrides or {}), **({} if seed is None else {"seed": seed})})
    if get_owning_command(file.directory) == "run" and file.name == "config":
        file.document.data.update(RunDirectory(file.directory).rebase_paths(file.document.data))
    config_data = file.document.data
    if overrides and config_data.get("description") and "description" not in overrides:
        override_text = format_settings(overrides)
        config_data["description"] = (
            f"{config_data['description']} This run changes that to: {override_text}."
        )
    # Added methods are looked up in the working directory, then in the config's project.
    working_project = Project(Path.cwd())
    added_methods = []
    for spec in add if isinstance(add, Sequence) and not isinstance(add, str) else [add]:
        added_methods += (
            working_project if spec in working_project.list_names("method") else file.plugins
        ).find_all("method", spec)
    validated_config = check_config(file, added_methods)
    return file, validated_config, Path("runs", validated_config.name) if out is None else Path(out)


@protect_inputs()
def run_config(
    config: Config,
    out: Path,
    jobs: int,
    allow_missing: bool,
    quiet: bool,
    results: Path | None = None,
    published: Sequence[Mapping[str, Any]] = (),
) -> Run:
    """Run a validated config in the directory `out`.

    `results` is a store shared by several runs, used instead of the directory's own. `published`
    holds a paper's values for the figures, each with the keys `where` and `value`.
    """
    check_cluster(config)
    # A shared store belongs to `reproduce`, which has validated the parent directory.
    directory = (
        RunDirectory(out)
        if results
        else validate_output_directory(out, "run", find_option_paths(config.resolved))
    )
    run_plan = RunPlan.create(config, allow_missing)
    plans = run_plan.experiments
    # An invalid config leaves no directory behind, and a finished run skips the preflight.
    audits = _run_preflight(plans, quiet) if directory.is_new else None
    indices = run_plan.indices
    with directory.lock(results) as store:
        is_current = directory.manifest.get("finished") == compute_outputs_checksum(
            config, indices, store
        )
        is_current &= directory.manifest.get("published", []) == list(published)
        if is_current and directory.has_all_files() and not list_pending_tasks(plans, store):
            return Run(out, plugins=config.resolved["plugins"])
        audits = _run_preflight(plans, quiet) if audits is None else audits
        files = {"config.yaml": dump_yaml(config.resolved)}
        directory.save_experiment_indices(
            indices, {**files, **({"audit.tsv": build_audit_table(audits)} if audits else {})}
        )
        directory.update_manifest(
            collect_provenance(config, plans) | {"published": list(published)}
        )
        directory.write({"failures.tsv": run_plan.execute(store, jobs, quiet, out)})
        record_checks(config, directory, jobs, quiet)
        write_outputs(directory, store, indices, config.outputs)
        directory.update_manifest({"finished": compute_outputs_checksum(config, indices, store)})
    return Run(out, plugins=config.resolved["plugins"])


def _run_preflight(plans: Sequence[ExperimentPlan], quiet: bool) -> dict[str, Audit]:
    audits = {name: audit for plan in plans for name, audit in run_preflight(plan).items()}
    if len(audits) == 1 and not quiet:
        print(*audits.values(), file=sys.stderr)
    return audits
