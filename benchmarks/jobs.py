"""The timed jobs, their target speedups, and the comparison of results with a peer's."""

from dataclasses import dataclass, field

import numpy as np

import benchbench as bb
from benchbench.genewise import deseq, edger
from benchbench.genewise.normalise import compute_library_sizes, compute_size_factors
from benchbench.genewise.voom import compute_voom_log_cpm, compute_voom_weights
from benchbench.kernels.threads import use_threads

# CPU seconds of packages that Debian lacks, on GSE5281_HIP with 300 GO-BP sets and 1,000
# permutations, from a machine on which limma's mroast took RECORDED_MROAST.
RECORDED_MROAST_SECONDS = 1.06
# The default of limma before 3.66, which the installed peers use.
PEER_VOOM_SPAN = 0.5


@dataclass(frozen=True)
class Job:
    """A method to time, with its target speedup over the fastest peer.

    column: the result column that is compared; None for scores.
    axis: the axis along which the workload is subset for a slow peer.
    recorded: maps a peer to (recorded seconds, target speedup).
    """

    name: str
    target: float = 2
    column: str | None = "p_value"
    r_peer: str = ""
    axis: str = "sets"
    scales: tuple = ("log",)
    method: str = ""
    options: dict = field(default_factory=dict)
    recorded: dict = field(default_factory=dict)
    is_random: bool = False
    shapes: tuple = ("small", "HIP 300", "HIP all", "LUAD", "leukemia", "large")

    def run(self, workload, jobs=1, **overrides):
        if self.name in _GENE_LEVEL_RUNNERS:
            with use_threads(jobs):
                return _GENE_LEVEL_RUNNERS[self.name](
                    np.ascontiguousarray(workload.expr), workload.design
                )
        settings = {"method": self.method or self.name, "jobs": jobs, **self.options, **overrides}
        settings |= {"filter": "none"}  # the peers are given every gene too
        if self.name == "gsva":  # the peers use a kernel for any number of samples
            settings["kernel"] = "poisson" if workload.scale == "counts" else "gaussian"
        if self.column is None:
            return bb.score(workload.expr, workload.sets, scale=workload.scale, **settings)
        settings = {"permutations": workload.permutations, **settings}
        if self.name == "gsea_preranked":
            return bb.enrich(ranking=workload.ranking, sets=workload.sets, **settings)[self.column]
        groups = (
            {"group": "group", "case": "case"} if "fm" in self.name else workload.design_settings
        )
        settings |= {"shuffles": 0, "voom_span": PEER_VOOM_SPAN, "scale": workload.scale, **groups}
        sets = workload.weighted_sets if self.name.endswith("_weighted") else workload.sets
        return bb.enrich(workload.expr, workload.samples, sets, **settings)[self.column]

    def is_in_agreement(self, actual, expected, workload):
        """Require Monte Carlo p-values within 4 standard errors, or else correlation > 0.999."""
        actual = np.asarray(actual, dtype=float)
        expected = np.asarray(expected, dtype=float).reshape(actual.shape)
        if self.is_random:
            pooled_p, n_resamples = (actual + expected) / 2, workload.permutations
            bound = 4 * np.sqrt(2 * pooled_p * (1 - pooled_p) / n_resamples) + 2 / n_resamples
            return np.mean(abs(actual - expected) <= bound) > 0.99
        if self.name == "plage":
            expected = expected * np.sign((actual * expected).sum(axis=1, keepdims=True))
        return (
            np.allclose(actual, expected)
            or np.corrcoef(actual.ravel(), expected.ravel())[0, 1] > 0.999
        )


def _run_voom(counts, design):
    sizes = compute_library_sizes(counts)
    return compute_voom_weights(compute_voom_log_cpm(counts, sizes), sizes, design, PEER_VOOM_SPAN)


def _run_edger(counts, design):
    sizes = compute_library_sizes(counts)
    dispersions = edger.estimate_tagwise_dispersions(counts, design.case, sizes)
    return edger.compute_exact_p_values(counts, design.case, sizes, dispersions)


def _run_deseq(counts, design):
    factors = compute_size_factors(counts)
    dispersions = deseq.estimate_pooled_dispersions(counts, design.case, factors)
    return deseq.compute_exact_p_values(counts, design.case, factors, dispersions)


_GENE_LEVEL_RUNNERS = {"voom": _run_voom, "edger": _run_edger, "deseq": _run_deseq}
_BOTH_SCALES, _COUNTS = ("log", "counts"), ("counts",)
_CHI_SQUARE = {"reference": "chi_square"}

JOBS = [
    Job(
        "gsva",
        20,
        None,
        "GSVA",
        "genes",
        _BOTH_SCALES,
        options={"input": "counts"},
        recorded={"GSVA 2": (1.25, 10)},
    ),
    Job(
        "ssgsea",
        20,
        None,
        "GSVA",
        "samples",
        _BOTH_SCALES,
        options={"normalise": True},
        recorded={"GSVA 2": (0.297, 10)},
    ),
    Job("plage", 2, None, "GSVA", recorded={"GSVA 2": (0.259, 2)}),
    Job("zscore", 2, None, "GSVA"),
    Job("aucell", 2, None, axis="samples"),
    Job("ucell", 2, None, axis="samples"),
    Job("mean_score", 2, None, axis="samples", recorded={"plaid": (0.033, 2)}),
    Job("singscore", 2, None),
    Job("ulm", 10, None, axis="samples", shapes=("small", "1000 sets")),
    Job("mlm", 10, None, axis="samples", shapes=("small", "1000 sets")),
    Job("ora", r_peer="limma", scales=_BOTH_SCALES),
    Job("camera", r_peer="limma", scales=_BOTH_SCALES, options={"correlation": 0.01}),
    Job(
        "camera_estimated",
        r_peer="limma",
        scales=_BOTH_SCALES,
        method="camera",
        options={"correlation": "estimate"},
    ),
    Job("fry", r_peer="limma", scales=_BOTH_SCALES),
    Job("roast", 10, r_peer="limma", scales=_BOTH_SCALES, is_random=True),
    Job("romer", 20, "p_up", "limma", "permutations", is_random=True),
    Job("gsea", 20, "statistic", axis="permutations", recorded={"EnrichmentBrowser": (118, 20)}),
    Job("gsea_preranked", 2, "statistic", recorded={"fgsea": (0.435, 2)}),
    Job("omnibus"),
    Job("gsea_avg"),
    Job("globaltest", recorded={"globaltest": (0.511, 2)}),
    Job(
        "globaltest_permuted",
        method="globaltest",
        options={"reference": "permutation"},
        recorded={"globaltest": (0.405, 2)},
    ),
    Job("safe", recorded={"safe": (17, 20)}),
    Job("gsa", recorded={"GSA": (13.7, 20)}),
    Job("samgs", recorded={"EnrichmentBrowser": (11.8, 20)}),
    Job("padog", recorded={"PADOG": (66.6, 20)}),
    Job("mst_ks", recorded={"GSAR": (22.8, 20)}),
    Job("n_statistic"),
    Job("irizarry_z"),
    Job("irizarry_chi2"),
    Job("cerno"),
    Job("seqgsea", scales=_COUNTS),
    Job("ebayes_fm", scales=_BOTH_SCALES, options=_CHI_SQUARE),
    Job("edger_fm", scales=_COUNTS, options=_CHI_SQUARE),
    Job("deseq_fm", scales=_COUNTS, options=_CHI_SQUARE),
    Job("voom", r_peer="limma", axis="genes", scales=_COUNTS),
    Job("edger", r_peer="edgeR", axis="genes", scales=_COUNTS),
    Job("deseq", scales=_COUNTS),
]

DESIGN_JOBS = [
    Job(
        name,
        column="p_up" if name == "romer" else "p_value",
        r_peer="limma",
        method=name.split("_")[0],
        is_random="ro" in name,
    )
    for name in ["camera_estimated", "fry", "fry_weighted", "roast", "roast_weighted", "romer"]
]
