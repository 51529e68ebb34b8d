"""Simulate a small study with weighted sets, and record the scores of decoupler and pyUCell.

Run it in an environment with the versions of benchmarks/requirements.txt.
"""

from pathlib import Path

import anndata
import decoupler
import numpy as np
import pandas as pd
import pyucell

rng = np.random.default_rng(0)
genes, samples = [f"g{i}" for i in range(80)], [f"s{j}" for j in range(4)]
expr = pd.DataFrame(rng.normal(6, 2, (80, 4)).round(3), genes, samples)
weights = {
    "plain": np.ones(10),
    "signed": np.resize([1.0, 1.0, -1.0], 15),
    "weighted": rng.normal(size=30).round(2),
    "positive": rng.uniform(0.2, 3, 6).round(2),
    "repressed": -np.ones(8),
}
net = pd.concat(
    pd.DataFrame({"source": name, "target": rng.choice(genes, w.size, replace=False), "weight": w})
    for name, w in weights.items()
)
active = net[net["source"] == "signed"]
expr.loc[active["target"], "s0"] += 3 * active["weight"].to_numpy()
expr = expr.round(3)

cells = anndata.AnnData(expr.T)
members = net["target"] + np.where(net["weight"] > 0, "+", "-")
signatures = {name: list(members[net["source"] == name]) for name in weights}
pyucell.compute_ucell_scores(cells, signatures, max_rank=80, suffix="", n_jobs=1)

directory = Path(__file__).parent
net.to_csv(directory / "sets.tsv", sep="\t", index=False)
expr.to_csv(directory / "expr.tsv", sep="\t", index_label="gene")
for name, scores in {
    "ulm": decoupler.mt.ulm(expr.T, net)[0],
    "mlm": decoupler.mt.mlm(expr.T, net)[0],
    "ucell": cells.obs,
}.items():
    scores.T.to_csv(directory / f"{name}.tsv", sep="\t", index_label="set", float_format="%.10g")
