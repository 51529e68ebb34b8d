"""Signs and weights of gene set members."""

import numpy as np
import pytest

from benchbench.io.study.sets import join_up_down_sets, read_sets
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from tests.io.example import load_example, write_file


@pytest.mark.parametrize(
    ("name", "text", "weights"),
    [
        ("n.csv", "source,target,weight\nT,A,0.5\nT,B,-2\n", [0.5, -2]),
        ("n.tsv", "tf\tconfidence\ttarget\tmor\nT\tA\tA\t1\nT\tA\tB\t-1\n", [1, -1]),
        ("n.csv", "gene;pathway;weight\nA;T;0,5\nB;T;-2\n", [0.5, -2]),
        ("n.txt", "gene\tset name\tweight\nA\tT cell\t0.5\nB\tT cell\t-2\n", [0.5, -2]),
        ("n.gmt", "T\t\tA+\tB-\n", [1, -1]),
        ("n.gmt", "T\t\tA\tB-\n", [1, -1]),
        ("n.txt", "T\t\tA,0.5\tB,-2e0\n", [0.5, -2]),
        ("n.json", '{"T": {"A": 0.5, "B": -2}}', [0.5, -2]),
    ],
)
def test_weights_are_read_from_each_format(tmp_path, name, text, weights):
    sets = read_sets(write_file(tmp_path, name, text))
    assert (len(sets), list(sets.ids), list(sets.weights)) == (1, ["A", "B"], weights)


def test_weights_propagate_to_trial():
    assert list(load_example(sets={"T": {"EGFR": -2, 7157: 0.5}})[0].sets.weights) == [0.5, -2]


def test_measured_id_with_trailing_dash_is_not_a_sign():
    sets = read_sets({"T": ["A-", "B+"]}, genes=np.array(["A-", "B"], dtype=object))
    assert (list(sets.ids), sets.weights) == (["A-", "B"], None)


@pytest.mark.parametrize("rows", ["T,A,1\nT,A,-1\n", "T,B,1\nT,A,\n"])
def test_conflicting_or_missing_weight_is_rejected(tmp_path, rows):
    with pytest.raises(InputError, match=r"n.csv:3: .*weight"):
        read_sets(write_file(tmp_path, "n.csv", "source,target,weight\n" + rows))


def test_up_and_down_are_joined_only_on_request():
    paired_sets = {"X_UP": ["TP53", "007"], "Y_UP": ["NA"], "X_DN": ["EGFR", "007"]}
    assert load_example(sets=paired_sets)[0].sets.weights is None
    sets = load_example(sets=paired_sets, join_up_down=True)[0].sets
    assert (list(sets.names), list(sets.members)) == (["X", "Y_UP"], [0, 5, 3])
    assert list(sets.weights) == [1, -1, 1]
    with pytest.raises(InputError, match="--join-up-down"):
        join_up_down_sets(read_sets({"Y_UP": ["A"]}), Audit())
