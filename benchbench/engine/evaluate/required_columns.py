"""Check that stored results have the columns that an added evaluator requires."""

from collections.abc import Sequence

from benchbench.engine.config.experiment import COST_COLUMNS, Evaluator
from benchbench.engine.plan.experiment_index import ExperimentIndex
from benchbench.engine.store.long_table import add_truth_column, read_results
from benchbench.engine.store.result_files import ResultStore
from benchbench.model.errors import InputError


def check_stored_columns(
    experiment: ExperimentIndex, evaluators: Sequence[Evaluator], store: ResultStore
) -> None:
    """Raise `InputError` if an evaluator requires columns or trial roles that were not stored."""
    for evaluator in evaluators:
        roles = sorted(set(evaluator.tags.roles).difference(experiment.trials["role"]))
        missing_inputs = [f"{role} trials" for role in roles]
        missing_inputs += [
            f"`{name}`" for name in _find_missing_columns(experiment, evaluator.tags.needs, store)
        ]
        if missing_inputs:
            subject = f"the experiment {experiment.name}" if experiment.name else "this run"
            raise InputError(
                f"{evaluator.label} needs {' and '.join(missing_inputs)}, which {subject} did "
                f"not store. "
                "Add it to the config and use `benchbench run`, which computes what is missing or "
                "says where it comes from."
            )


def _find_missing_columns(
    experiment: ExperimentIndex, required_columns: Sequence[str], store: ResultStore
) -> list[str]:
    """Return the missing columns of the method that lacks the fewest.

    The list is empty if every method run failed.
    """
    missing_by_method = []
    for method in experiment.methods:
        for results in read_results(store, method, experiment.trials, required_columns, max_rows=1):
            unmeasured_costs = [
                name for name in COST_COLUMNS if name in results and results[name].isna().all()
            ]
            columns = add_truth_column(results, method.null).columns.drop(unmeasured_costs)
            missing_by_method.append([name for name in required_columns if name not in columns])
            if not missing_by_method[-1]:
                return []
    return min(missing_by_method, key=len, default=[])
