"""Correlate the methods' simulated power with their power on weakened real perturbations.

Both are measured at equal error, so a method gains nothing from an inflated error rate. The script
runs the simulated power experiments of versions 2 and 3 of the standard suite, and reads the real
power from a finished run of `standard`:

    python -m benchmarks.suite_validation runs/standard
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import benchbench as bb
from benchbench.engine.config.config_file import open_config
from benchmarks.timing import format_markdown_table

METRIC = "power_at_equal_error"
BOOTSTRAP_COUNT = 2000
BACKGROUND = {"change_background": {"share": 0.1, "effect": 1.0}}
# The generator options of each power experiment of version 2.
VERSION_2_VARIANTS = {
    "up": {},
    "both": {"shift": "both"},
    "few": {"shift": "few"},
    "small_sets": {"set_size": 8},
    "large_sets": {"genes": 2750, "set_size": 50},
    "low_correlation": {"correlation": 0.05},
    "all_genes": {"de_fraction": 1.0},
}


def iter_version_2_experiments():
    for variant, options in VERSION_2_VARIANTS.items():
        is_weak = variant == "all_genes"
        yield (
            f"arrays_{variant}",
            {
                "source": {"standard_arrays": {"de_sets": 5, **options}},
                "protocol": [BACKGROUND],
                "grid": {"effect": [0.45, 1.0] if is_weak else [0.6, 1.4]},
            },
        )
        yield (
            f"counts_{variant}",
            {
                "source": {"standard_counts": {"de_sets": 5, **options}},
                "protocol": [{"filter_genes": {"enough_reads": True}}, BACKGROUND],
                "grid": {"fold_change": [1.2, 1.55] if is_weak else [1.3, 1.8]},
                "min_size": 2,
            },
        )


def build_config():
    """Return a config of both versions' power experiments, with 16 trials and as many null ones."""
    suite = open_config("standard_simulated").document.data
    experiments = {
        f"version2_{name}": section | {"replicates": 8, "null_replicates": 8}
        for name, section in iter_version_2_experiments()
    }
    for name, section in suite["experiments"].items():
        if "_planted_" in name:
            experiments[f"version3_{name}"] = {key: section[key] for key in ("source", "protocol")}
    return {key: suite[key] for key in ("seed", "methods", "permutations", "skip_inapplicable")} | {
        "replicates": 16,
        "null_replicates": 16,
        "experiments": experiments,
        "evaluators": [METRIC],
        "formats": ["svg"],
        "figures": [{"leaderboard": {"calibration": [], "power": METRIC}}],
    }


def read_power(run_directory):
    """Return the power at equal error of each method that is not a control, under its own null."""
    leaderboard = pd.read_csv(Path(run_directory) / "figures/leaderboard.tsv", sep="\t")
    return leaderboard.query("metric == @METRIC and kind != 'control'")


def compute_relative_power(rows):
    """Return each method's mean difference from the mean power of a setting.

    Some methods do not accept every setting, so a plain mean would favour those that accept only
    the easier ones.
    """
    differences = rows["value"] - rows.groupby("criterion")["value"].transform("mean")
    return differences.groupby(rows["method"]).mean().dropna()


def correlate_power(simulated_rows, real_rows, rng):
    """Return Spearman's correlation, with its errors from the estimates and from the methods."""

    def compute_pairs(noise_scale):
        columns = [
            compute_relative_power(
                rows.assign(value=rng.normal(rows["value"], noise_scale * rows["se"].fillna(0)))
            )
            for rows in (simulated_rows, real_rows)
        ]
        return pd.concat(columns, axis=1).dropna().to_numpy().T

    pairs = compute_pairs(0)
    perturbed = [stats.spearmanr(*compute_pairs(1)).statistic for _ in range(BOOTSTRAP_COUNT // 10)]
    samples = rng.integers(pairs.shape[1], size=(BOOTSTRAP_COUNT, pairs.shape[1]))
    resampled = [stats.spearmanr(*pairs[:, sample]).statistic for sample in samples]
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return {
        "methods": pairs.shape[1],
        "correlation": f"{stats.spearmanr(*pairs).statistic:.2f}",
        "Monte Carlo SE": f"{np.std(perturbed):.2f}",
        "95% interval over methods": f"{low:.2f} to {high:.2f}",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("standard", help="the directory of a run of `standard`")
    parser.add_argument("--out", default="runs/suite_validation", help="the simulations' directory")
    arguments = parser.parse_args()
    simulated = read_power(bb.run(build_config(), out=arguments.out).folder)
    real = read_power(arguments.standard)
    rng = np.random.default_rng(0)
    records = [
        {"null": null, "version": version}
        | correlate_power(
            simulated[(simulated["null"] == null) & simulated["criterion"].str.startswith(prefix)],
            real_rows,
            rng,
        )
        for null, real_rows in real.groupby("null")
        for version, prefix in {2: "version2_", 3: "version3_"}.items()
    ]
    print(format_markdown_table(records))


if __name__ == "__main__":
    main()
