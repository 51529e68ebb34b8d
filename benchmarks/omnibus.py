"""Measure omnibus's full-size runtime, and its type I error in a partly changed module.

python -m benchmarks.omnibus [a run of configs/omnibus_set_aside.yaml, for its ratios of power]
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.stats import sem

import benchbench as bb


def run_omnibus(values, rows):
    expr = pd.DataFrame(values).add_prefix("s").add_prefix("g", axis=0)
    is_case = np.arange(values.shape[1]) >= values.shape[1] // 2
    samples = pd.DataFrame({"group": np.where(is_case, "b", "a")}, expr.columns)
    sets = {f"set{k}": list(expr.index[members]) for k, members in enumerate(rows)}
    start_time = time.process_time()
    table = bb.enrich(expr, samples, sets, group="group", case="b", scale="log", jobs=1)
    return table, time.process_time() - start_time


def estimate_error_in_changed_module(changed_set_count, rng):
    """Return the rejection rate of the null sets in a module whose other sets rise by 1 sd.

    There are 5 modules of 20 sets, each with an inter-gene correlation of 0.3.
    """
    module_factors = np.repeat(rng.standard_normal((5, 20)), 400, axis=0)
    values = 0.7**0.5 * rng.standard_normal((2000, 20)) + 0.3**0.5 * module_factors
    values[: 20 * changed_set_count, 10:] += 1
    table = run_omnibus(values, np.arange(2000).reshape(-1, 20))[0]
    return (table["p_value"].iloc[changed_set_count:20] < 0.05).mean()


def measure_full_size(changed_set_count, rng):
    values = rng.standard_normal((20_000, 24))
    sizes = np.geomspace(10, 500, 5000).astype(int)
    rows = [rng.choice(20_000, size, replace=False) for size in rng.permutation(sizes)]
    for members in rows[:changed_set_count]:
        values[members[:30], 12:] += 1
    table, seconds = run_omnibus(values, rows)
    return f"{seconds:.1f} s of CPU time, up to {table['permutations'].max():,} rotations"


def iter_power_ratios(directory):
    """Yield power ratios over replicates or studies, with delta-method standard errors."""
    values = pd.read_parquet(f"{directory}/tables/values.parquet").query(
        "metric == 'planted_power'"
    )
    for is_real, part in values.groupby(values["experiment"].str.contains("real")):
        by_unit = part.groupby(["experiment", "unit", "method"], observed=True)["value"]
        units = (by_unit.mean() if is_real else by_unit.sum()).unstack()
        for competitor in ("padog", "gsea"):
            ratio = units["omnibus"].sum() / units[competitor].sum()
            error = sem(units["omnibus"] - ratio * units[competitor]) / units[competitor].mean()
            source = "real" if is_real else "simulated"
            yield f"{source}: {ratio:.2f} ± {error:.2f} times {competitor}"


if __name__ == "__main__":
    for directory in sys.argv[1:]:
        print(*iter_power_ratios(directory), sep="\n")
    rng = np.random.default_rng(0)
    for count in (2, 5, 10, 15):
        rates = [estimate_error_in_changed_module(count, rng) for _ in range(100)]
        print(f"{count} of 20 sets change: {np.mean(rates):.3f} ± {sem(rates):.3f} of the rest")
    for count in (0, 8, 200):
        print(f"{count} of 5,000 sets change: {measure_full_size(count, rng)}")
