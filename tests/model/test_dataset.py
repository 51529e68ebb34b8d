from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_array

from benchbench import Dataset, Design, InputError, Survival

VALUES = np.arange(6.0).reshape(2, 3)
VALID_ARGUMENTS = {"values": VALUES, "genes": ["a", "b"], "samples": ["x", "y", "z"]}


def with_value(value):
    return np.where(VALUES == 4, value, VALUES)


@pytest.mark.parametrize(
    ("invalid_arguments", "pattern"),
    [
        ({"values": with_value(np.nan)}, "'b'.*nan.*'y'"),
        ({"values": with_value(-np.inf)}, "'b'.*-inf"),
        ({"values": with_value(1e200)}, "'b'.*1e.200"),
        ({"values": np.ma.masked_equal(VALUES, 4)}, "'b'.*nan"),
        ({"values": with_value(pd.NA)}, "'b'.*nan"),
        ({"values": with_value(-1), "scale": "counts"}, "-1 .*`counts`.* 0 "),
        ({"values": [["1", "x", "2"]] * 2}, "`values`.*'x'"),
        ({"values": VALUES + 1j}, "complex"),
        ({"values": VALUES.T}, r"shape \(3, 2\)"),
        ({"genes": ["a", "a"]}, r"genes.*\ba\."),
        ({"genes": [7, "7"]}, "genes.*7"),
        ({"samples": ["x", None, "z"]}, "samples.*None"),
        ({"scale": "count"}, "`scale`.*'count'.*'counts'"),
        ({"scale": "ranking"}, "'ranking'.*1.*3"),
        ({"scale": "significance"}, "'significance'.*2.*3"),
        ({"lengths": [1.0]}, "`lengths`.*2.*1"),
        ({"design": Design([0, 1])}, "`design`.*2.*3"),
        ({"survival": Survival([1.0], [True])}, "`survival`.*1.*3"),
        ({"sample_table": pd.DataFrame({"age": [1]})}, "`sample_table`.*1.*3"),
    ],
)
def test_invalid_arguments_raise_on_construction_and_replace(invalid_arguments, pattern):
    with pytest.raises(InputError, match=pattern):
        Dataset(**VALID_ARGUMENTS | invalid_arguments)
    with pytest.raises(InputError, match=pattern):
        replace(Dataset(**VALID_ARGUMENTS), **invalid_arguments)


def test_integer_ids_are_converted_to_strings():
    assert Dataset(**VALID_ARGUMENTS | {"genes": np.array([7157, 1956])}).genes.tolist() == [
        "7157",
        "1956",
    ]


def test_take_samples_subsets_the_sample_annotations():
    table = pd.DataFrame({"age": [30, 40, 50]})
    outcomes = {"design": Design([0, 1, 1]), "survival": Survival([1, 2, 3], [1, 0, 1])}
    subset = Dataset(**VALID_ARGUMENTS, **outcomes, sample_table=table).take_samples(
        np.array([2, 0])
    )
    assert subset.values.tolist() == [[2, 0], [5, 3]]
    assert subset.sample_table["age"].tolist() == [50, 30]
    assert (subset.design.case.tolist(), subset.survival.time.tolist()) == ([True, False], [3, 1])


def test_sparse_values_are_densified_only_by_the_values_property():
    data = Dataset(**VALID_ARGUMENTS | {"values": csc_array(VALUES)})
    assert not isinstance(data.stored_matrix, np.ndarray)
    np.testing.assert_array_equal(data.values, VALUES)
    np.testing.assert_array_equal(replace(data, values=VALUES + 1).values, VALUES + 1)
    with pytest.raises(AttributeError):
        data.values = VALUES


def test_arrays_are_read_only_after_any_subset():
    data = Dataset(**VALID_ARGUMENTS, lengths=[1, 2])
    for dataset in (data, data.take_genes(np.array([1])), data.take_samples(np.array([0]))):
        assert not any(
            array.flags.writeable for array in (dataset.values, dataset.genes, dataset.lengths)
        )
