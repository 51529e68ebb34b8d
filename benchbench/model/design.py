"""Sample outcomes: a linear model with its tested effect, or survival times."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from benchbench.model.arrays import Indices, Mask, Matrix, Vector, as_boolean_mask, as_readonly
from benchbench.model.errors import InputError, NotApplicableError
from benchbench.model.model_matrix import (
    NESTED_SAMPLES_HINT,
    compute_residuals,
    find_independent_columns,
    split_by_contrast,
)

DesignKind = Literal["groups", "contrast", "term"]


@dataclass(frozen=True, eq=False, init=False)
class Design:
    """A model matrix whose last columns are tested, with optional blocks of exchangeable samples.

    The constructor builds a two-group design, in which every difference is case minus control.
    Use `Design.linear` for any other model matrix and contrast.

    Parameters
    ----------
    case : array_like of bool, shape (n_samples,)
        True for a case and False for a control.
    blocks : array_like of shape (n_samples,), optional
        A block label for each sample, such as the patient of a paired design.
    covariates : array_like of shape (n_samples, n_covariates), optional
        Numeric columns to adjust for.

    Attributes
    ----------
    tested : ndarray of shape (n_samples, n_tested)
        The columns whose coefficients are tested.
    blocks : ndarray of shape (n_samples,) or None
        Block codes 0, 1, ...
    nuisance : ndarray of shape (n_samples, n_nuisance) or None
        All other columns. None for two groups without covariates.

    Examples
    --------
    >>> from benchbench import Design
    >>> design = Design([False, True, False, True], blocks=["p1", "p1", "p2", "p2"])
    >>> design.kind, design.residual_df
    ('groups', 1)
    """

    tested: Matrix
    blocks: Indices | None
    nuisance: Matrix | None

    def __init__(self, case: Any, blocks: Any = None, covariates: Any = None) -> None:
        case = as_boolean_mask(case, "a design's `case`", "For more groups, use `Design.linear`.")
        if case.all() or not case.any():
            raise InputError(
                f"a design needs at least one case and one control, but `case` is {case.any()} "
                f"for all {case.size} samples."
            )
        codes = _encode_blocks(blocks, case.size)
        if codes is not None and not np.intersect1d(codes[case], codes[~case]).size:
            raise InputError(
                "no block contains both a case and a control, so the group effect is confounded "
                "with `blocks`. "
                + (
                    NESTED_SAMPLES_HINT
                    if codes.max() + 1 < case.size
                    else "Every block has one sample, so the samples are unpaired: unset `block`."
                )
            )
        tested = as_readonly(case.astype(np.float64)[:, None])
        vars(self).update(tested=tested, blocks=codes, nuisance=None, case=case)
        if covariates is not None:
            nuisance = np.column_stack(
                [self.matrix()[:, :-1], _as_finite_matrix(covariates, case.size)]
            )
            vars(self)["nuisance"] = _validate_nuisance(nuisance, tested, None)

    @classmethod
    def linear(
        cls, matrix: Any, contrast: Any, blocks: Any = None, names: Sequence[str] | None = None
    ) -> Design:
        """Build a design that tests whether one or more contrasts of the coefficients are 0.

        Parameters
        ----------
        matrix : array_like of shape (n_samples, n_columns)
            A model matrix of full column rank.
        contrast : array_like of shape (n_columns,) or (n_columns, n_contrasts)
            The weight of each coefficient.
        blocks : array_like of shape (n_samples,), optional
            Block labels. Their indicators are added unless `matrix` already spans them.
        names : sequence of str, optional
            Column names for error messages.

        Examples
        --------
        >>> from benchbench import Design
        >>> Design.linear([[1, 20], [1, 35], [1, 50], [1, 70]], contrast=[0, 1]).kind
        'contrast'
        """
        matrix = _as_finite_matrix(matrix, len(matrix))
        nuisance, tested = split_by_contrast(
            matrix, _as_finite_matrix(contrast, matrix.shape[1]), names
        )
        return cls.from_columns(tested, nuisance, blocks)

    @classmethod
    def from_columns(cls, tested: Matrix, nuisance: Matrix, blocks: Any = None) -> Design:
        """Build a design that tests `tested`, adjusted for `nuisance` without its redundant
        columns.
        """
        codes = _encode_blocks(blocks, len(tested))
        nuisance = _validate_nuisance(nuisance, tested, codes)
        if (groups := _as_two_groups(tested, nuisance)) is not None:
            return cls(*groups)
        design = object.__new__(cls)
        vars(design).update(tested=as_readonly(tested), blocks=codes, nuisance=nuisance)
        return design

    @property
    def kind(self) -> DesignKind:
        """`groups` for two groups in optional blocks, else `contrast` (1 column) or `term`."""
        if self.nuisance is None:
            return "groups"
        return "contrast" if self.n_tested == 1 else "term"

    @property
    def has_groups(self) -> bool:
        """Whether the design compares cases with controls, with or without covariates."""
        return self.n_tested == 1 and bool(np.isin(self.tested, (0, 1)).all())

    @cached_property
    def case(self) -> Mask:
        if not self.has_groups:
            raise NotApplicableError("this needs a case and a control group; the design has none.")
        return as_readonly(self.tested[:, 0] == 1)

    @cached_property
    def n_cases(self) -> int:
        return int(np.count_nonzero(self.case))

    @property
    def n_controls(self) -> int:
        return self.n_samples - self.n_cases

    @property
    def n_samples(self) -> int:
        return self.tested.shape[0]

    @property
    def n_tested(self) -> int:
        return self.tested.shape[1]

    @cached_property
    def n_blocks(self) -> int:
        """The number of blocks, which is 1 for an unblocked design."""
        return 1 if self.blocks is None else int(self.blocks.max()) + 1

    @cached_property
    def residual_df(self) -> int:
        nuisance_count = self.n_blocks if self.nuisance is None else self.nuisance.shape[1]
        return self.n_samples - nuisance_count - self.n_tested

    @property
    def labeling(self) -> Matrix:
        """The observed labels as a batch of size 1: samples × 1, with 1.0 for a case."""
        return self.tested

    def matrix(self) -> Matrix:
        """Return the model matrix, samples × columns.

        For two groups, the columns are the intercept, an indicator for each block except the first,
        and the group.
        """
        if self.nuisance is not None:
            return np.column_stack([self.nuisance, self.tested])
        columns = np.zeros((self.n_samples, self.n_blocks + 1))
        if self.blocks is not None:
            columns[np.arange(self.n_samples), self.blocks] = 1.0
        columns[:, 0] = 1.0
        columns[:, -1] = self.case
        return columns

    @property
    def contrast(self) -> Matrix:
        """The contrast matrix, columns × `n_tested`, which selects the last coefficients."""
        return np.eye(self.n_samples - self.residual_df)[:, -self.n_tested :]

    @cached_property
    def untested_basis(self) -> Matrix:
        """An orthonormal basis of the model's columns other than the tested ones."""
        return as_readonly(np.linalg.qr(self.matrix()[:, : -self.n_tested])[0])

    def take(self, samples: Indices) -> Design:
        blocks = None if self.blocks is None else self.blocks[samples]
        if self.nuisance is None:
            return Design(self.case[samples], blocks)
        return Design.from_columns(self.tested[samples], self.nuisance[samples], blocks)

    def renumber_blocks(self) -> Design:
        """Return the design with its blocks numbered by first occurrence, not by label."""
        if self.blocks is None or self.nuisance is not None:
            return self
        return Design(self.case, np.unique(self.blocks, return_index=True)[1][self.blocks])

    def drop_blocks(self) -> Design:
        """Return the design without its blocks, keeping the covariates."""
        if self.nuisance is None or self.blocks is None:
            return Design(self.case) if self.nuisance is None else self
        varies_within_blocks = (
            abs(compute_residuals(self.nuisance, _make_indicators(self.blocks))).max(axis=0) > 1e-9
        )
        nuisance = np.column_stack(
            [np.ones(self.n_samples), self.nuisance[:, varies_within_blocks]]
        )
        return Design.from_columns(self.tested, nuisance)


def _as_finite_matrix(values: Any, row_count: int) -> Matrix:
    try:
        numbers = np.array(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"a design's columns and contrast must be numbers ({error}).") from None
    if numbers.ndim not in (1, 2) or len(numbers) != row_count or not np.isfinite(numbers).all():
        raise InputError(
            f"a design's `matrix`, `contrast` or `covariates` must have {row_count} rows of "
            f"finite numbers, got shape {numbers.shape} with "
            f"{np.count_nonzero(~np.isfinite(numbers))} missing or infinite values."
        )
    return numbers.reshape(row_count, -1)


def _encode_blocks(blocks: Any, n_samples: int) -> Indices | None:
    if blocks is None:
        return None
    labels = np.asarray(blocks)
    if labels.shape != (n_samples,):
        raise InputError(
            f"`blocks` must have {n_samples} labels, one per sample, got {labels.size}."
        )
    if labels.dtype.kind in "fO" and any(label is None or label != label for label in labels):
        raise InputError("`blocks` has a missing value. Assign every sample to a block.")
    return as_readonly(np.unique(labels, return_inverse=True)[1])


def _make_indicators(codes: Indices) -> Matrix:
    return np.eye(int(codes.max()) + 1)[codes]


def _validate_nuisance(nuisance: Matrix, tested: Matrix, blocks: Indices | None) -> Matrix:
    if blocks is not None:
        nuisance = np.column_stack([nuisance, _make_indicators(blocks)[:, 1:]])
    is_independent = find_independent_columns(np.column_stack([nuisance, tested]))
    if not is_independent[nuisance.shape[1] :].all():
        raise InputError(
            "the tested effect is confounded: it is a linear combination of the `blocks` and "
            f"`covariates` of these samples. {NESTED_SAMPLES_HINT} Otherwise remove the collinear "
            "covariate."
        )
    nuisance = nuisance[:, is_independent[: nuisance.shape[1]]]
    if abs(compute_residuals(np.ones((len(tested), 1)), nuisance)).max() > 1e-8:
        raise InputError(
            "`contrast` tests whether mean expression is 0, not a difference. Keep the intercept "
            "in the design, or use group weights that sum to 0, as in `b - a`."
        )
    return as_readonly(nuisance)


def _as_two_groups(tested: Matrix, nuisance: Matrix) -> tuple[Mask, Indices | None] | None:
    """Return `(case, blocks)` if the model is two groups in blocks that each contain both."""
    shifted_column = np.round(tested - tested.min(), 9)
    if (
        tested.shape[1] > 1
        or not np.isin(shifted_column, (0, 1)).all()
        or np.ptp(nuisance[:, 0]) > 1e-9
    ):
        return None
    # Sorting from the last column numbers the blocks in the order of their indicators.
    rows, codes = np.unique(np.round(nuisance[:, ::-1], 9) + 0.0, axis=0, return_inverse=True)
    case = shifted_column[:, 0] == 1
    codes = codes.ravel()
    if not len(rows) == nuisance.shape[1] == len(set(codes[case]) & set(codes[~case])):
        return None
    return case, codes if len(rows) > 1 else None


@dataclass(frozen=True, eq=False)
class Survival:
    """Right-censored survival outcomes.

    Parameters
    ----------
    time : array_like of shape (n_samples,)
        Non-negative follow-up times.
    event : array_like of bool, shape (n_samples,)
        True if the event was observed, False if the sample was censored.

    Examples
    --------
    >>> from benchbench import Survival
    >>> Survival(time=[12.0, 30.5, 8.0], event=[1, 0, 1]).event.tolist()
    [True, False, True]
    """

    time: Vector
    event: Mask

    def __post_init__(self) -> None:
        time = np.asarray(self.time, dtype=np.float64)
        event = as_boolean_mask(self.event, "`event`")
        if time.shape != event.shape or not (np.isfinite(time) & (time >= 0)).all():
            raise InputError(
                f"`time` must have one finite value of 0 or more for each of the {event.size} "
                f"values of `event`, got {time.size} values with minimum "
                f"{time.min(initial=np.inf):g}."
            )
        vars(self).update(time=as_readonly(time), event=event)

    def take(self, samples: Indices) -> Survival:
        return Survival(self.time[samples], self.event[samples])
