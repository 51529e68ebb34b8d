"""Check that a method supports a dataset, and suggest alternatives if it does not."""

from collections.abc import Callable

from benchbench.inference.method import Method
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError, TooFewSamplesError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.input_kinds import InputKind
from benchbench.model.sparse import SparseValues
from benchbench.plugins.description import Description, describe_built_ins

_INPUTS_OF_ANY_DATA = {"sets", "set_weights", "data", "fold", "rng", "permutations", "adaptive"}
_SUPPORTED_DESIGN_KINDS = {"groups": {"groups"}, "contrast": {"groups", "contrast"}}


def check_applicable(method: Method, data: Dataset, sets: GeneSets, as_test: bool = True) -> None:
    """Raise `NotApplicableError` if `method` cannot test the data, or score it if not `as_test`."""
    name, tags, inputs = method.label, method.tags, method.plugin.inputs
    reads_sets = "sets" in inputs and not tags.control
    if sets.is_signed and reads_sets and not ("set_weights" in inputs or method.ignore_signs):
        alternatives = suggest_methods(lambda other: "set_weights" in other["inputs"])
        raise NotApplicableError(
            f"{name} cannot use the signs of these sets, so their repressed genes would cancel "
            f"their activated ones. {alternatives} Or set the option `ignore_signs` to true."
        )
    if not data.kind.has_samples:
        _check_gene_level_input(method, data.kind)
        return
    if tags.scale == "counts" and data.scale != "counts":
        raise NotApplicableError(f"{name} needs counts, and these are log values.")
    matrix = data.stored_matrix
    if (
        isinstance(matrix, SparseValues)
        and (as_test or not tags.sparse)
        and (reason := matrix.describe_memory_shortage())
    ):
        alternatives = suggest_methods(lambda other: other["declares"]["sparse"])
        remedy = f"Use a score that reads the cells in chunks. {alternatives}"
        raise NotApplicableError(
            f"{name} {reason} " + ("Sum the cells by `pseudobulk`." if as_test else remedy)
        )
    if not as_test:
        return
    test_inputs = inputs if method.analysis is None else method.analysis.plugin.inputs
    if "survival" in test_inputs and data.survival is None:
        raise NotApplicableError(f"{name} needs survival times, and this data has none.")
    if method.analysis is not None and "design" not in test_inputs:
        return
    if data.design is None:
        raise NotApplicableError(f"{name} needs a case and a control group; this data has none.")
    _check_design(method, data.design.drop_blocks() if method.ignore_blocks else data.design)


def _check_gene_level_input(method: Method, kind: InputKind) -> None:
    inputs, available_inputs = method.plugin.inputs, {*_INPUTS_OF_ANY_DATA, kind.plugin_input}
    if method.tags.form == "test" and inputs <= available_inputs:
        return
    requirement = ("a ranking or " if "ranking" in inputs else "") + "an expression matrix"
    alternatives = suggest_methods(
        lambda other: (
            kind.plugin_input in other["inputs"] and available_inputs >= {*other["inputs"]}
        )
    )
    raise NotApplicableError(
        f"{method.label} needs {requirement}, and this is {kind.description}. {alternatives}"
    )


def _check_design(method: Method, design: Design) -> None:
    name, tags = method.label, method.tags
    if method.analysis is not None:
        name = f"the analysis {method.analysis.name}"
    if not _supports_design(method.designs, design):
        alternatives = suggest_methods(
            lambda other: _supports_design(other["declares"]["designs"], design)
        )
        raise NotApplicableError(
            f"{name} cannot test {_describe_design(design)}. "
            + (alternatives if method.analysis is None else "The analysis moderated_t can.")
        )
    if design.blocks is not None and not tags.blocks:
        if method.plugin.method_tags.blocks:
            options = method.configured.changed_options.items()
            option_text = ", ".join(f"`{key}: {value}`" for key, value in options)
            raise NotApplicableError(
                f"{name} cannot honour pairs or blocks with {option_text}. Use its defaults or "
                f"another "
                "method, or leave the blocks out."
            )
        raise NotApplicableError(
            f"{name} cannot honour pairs or blocks. Choose another method, or leave the blocks out."
        )
    if design.residual_df < 1:
        raise TooFewSamplesError(
            f"{method.label} needs replicates: with {design.n_samples} samples, this design has "
            f"no residual degrees of freedom to estimate a variance."
        )


def _supports_design(designs: str, design: Design) -> bool:
    return designs == "any" or design.kind in _SUPPORTED_DESIGN_KINDS[designs]


def _describe_design(design: Design) -> str:
    if design.kind == "term":
        return "a term of several columns"
    return "groups with covariates" if design.has_groups else "a design beyond two groups"


def suggest_methods(is_suitable: Callable[[Description], bool]) -> str:
    """Return a sentence that lists the built-in methods for which `is_suitable` is true."""
    names = [
        method["name"]
        for method in describe_built_ins("method")
        if is_suitable(method)
        and not method["declares"]["control"]
        and method["declares"]["rows"] == "sets"
    ]
    return f"These can: {', '.join(names)}."


def is_valid_without_permutations(method: Description) -> bool:
    """Return whether the method neither permutes nor assumes independent genes."""
    tags = method["declares"]
    permutes = tags["form"] == "statistic" or "permute" in method["inputs"]
    return not (permutes or tags["independent_genes"])
