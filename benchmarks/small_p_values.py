"""Time gsea_preranked against pyfgsea, both run in full with no minimum p-value.

python -m benchmarks.small_p_values RANKING.rnk SETS.gmt
"""

import argparse
import logging
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import benchbench as bb
from benchmarks.timing import (
    format_duration,
    format_markdown_table,
    format_ratio,
    mark_if_missed,
    measure_best,
    measure_once,
    restart_with_threads,
)

TARGET_SPEEDUP = 50
SIZES = {"min_size": 5, "max_size": 500}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ranking", type=Path)
    parser.add_argument("sets", type=Path)
    arguments = parser.parse_args()
    restart_with_threads(1)
    logging.disable(logging.WARNING)
    import pyfgsea

    ranking = pd.read_csv(arguments.ranking, sep="\t", header=None, index_col=0)[1]
    lines = (line.split("\t") for line in arguments.sets.read_text().splitlines())
    sets = {name: genes for name, _, *genes in lines}
    settings = {"method": "gsea_preranked", "permutations": "auto", "jobs": 1, **SIZES}
    function = partial(bb.enrich, ranking=ranking, sets=sets, **settings)
    function()
    seconds, actual = measure_best(partial(measure_once, function), budget=3)
    peer_seconds, expected = measure_once(partial(pyfgsea.run_gsea, ranking, sets, eps=0, **SIZES))

    expected = expected.set_index("Pathway").loc[actual["set"]].reset_index()
    errors = np.hypot(actual["log2_error"], expected["log2err"])
    is_near = abs(np.log2(actual["p_value"] / expected["P-value"])) <= 2 * errors
    is_small = actual["p_value"] < 0.01
    row = {
        "sets": len(actual),
        "ours": format_duration(seconds),
        "pyfgsea": format_duration(peer_seconds),
        "ratio": mark_if_missed(
            format_ratio(peer_seconds / seconds), peer_seconds / seconds >= TARGET_SPEEDUP
        ),
        "within two standard errors": f"{is_near.mean():.1%}",
        "our error over theirs, for p < 0.01": (
            f"{(actual['log2_error'] / expected['log2err'])[is_small].median():.2f}"
        ),
    }
    print(format_markdown_table([row]))


if __name__ == "__main__":
    main()
