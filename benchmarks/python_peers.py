"""Peer packages from PyPI. Each runner takes a workload and a thread count.

Results are in the order of the sets. Converting the sets to a peer's format, such as decoupler's
long table, is not timed; matching the ids is.
"""

from functools import cache

import numpy as np
import pandas as pd

_ANY_SIZE = {"min_size": 1, "max_size": 10**6}


def _reorder_sets(table, workload):
    return table.loc[list(workload.sets)]


def _add_id_column(table):
    """Move the ids to a column, since GSEApy mistakes an index of Entrez ids for row numbers."""
    return table.rename_axis("gene").reset_index()


def _extract_gseapy_scores(result, column, workload):
    table = result.res2d.pivot(index="Term", columns="Name", values=column)
    return _reorder_sets(table, workload)[workload.expr.columns]


def run_gseapy_gsva(workload, thread_count):
    import gseapy

    kernel = "Poisson" if workload.scale == "counts" else "Gaussian"
    expr = _add_id_column(workload.expr)
    result = gseapy.gsva(expr, dict(workload.sets), kcdf=kernel, threads=thread_count, **_ANY_SIZE)
    return lambda: _extract_gseapy_scores(result, "ES", workload)


def run_gseapy_ssgsea(workload, thread_count):
    import gseapy

    result = gseapy.ssgsea(
        _add_id_column(workload.expr), dict(workload.sets), threads=thread_count, **_ANY_SIZE
    )
    return lambda: _extract_gseapy_scores(result, "NES", workload)


def run_gseapy_gsea(workload, thread_count):
    import gseapy

    test = gseapy.GSEA(
        _add_id_column(workload.expr),
        dict(workload.sets),
        list(workload.samples["group"]),
        outdir=None,
        no_plot=True,
        permutation_num=workload.permutations,
        threads=thread_count,
        **_ANY_SIZE,
    )
    test.pheno_pos, test.pheno_neg = "case", "control"
    test.run()
    return lambda: _reorder_sets(test.res2d.set_index("Term"), workload)["ES"]


def run_gseapy_prerank(workload, thread_count):
    import gseapy

    result = gseapy.prerank(
        _add_id_column(workload.ranking),
        dict(workload.sets),
        permutation_num=workload.permutations,
        threads=thread_count,
        no_plot=True,
        **_ANY_SIZE,
    )
    return lambda: _reorder_sets(result.res2d.set_index("Term"), workload)["ES"]


def run_pyfgsea_prerank(workload, _):
    import pyfgsea

    # With `eps=1e-3`, its minimum p-value matches that of 1,000 permutations.
    table = pyfgsea.run_gsea(
        workload.ranking, workload.sets, eps=1e-3, nperm_simple=1000, **_ANY_SIZE
    )
    return lambda: _reorder_sets(table.set_index("Pathway"), workload)["ES"]


def run_blitzgsea_prerank(workload, thread_count):
    import blitzgsea

    options = {"processes": thread_count, "signature_cache": False, "center": False, **_ANY_SIZE}
    table = blitzgsea.gsea(workload.ranking.reset_index(), workload.sets, **options)
    return lambda: _reorder_sets(table, workload)["es"]


@cache
def _build_long_table(workload):
    pairs = [(name, gene) for name, genes in workload.sets.items() for gene in dict.fromkeys(genes)]
    return pd.DataFrame(pairs, columns=["source", "target"]).assign(weight=1.0)


def _create_decoupler_peer(method, **options):
    def run_peer(workload, _):
        import decoupler

        if workload.scale == "counts":
            raise NotImplementedError("its Poisson kernel takes minutes on 600 genes")
        function = getattr(decoupler.mt, method)
        scores, _ = function(workload.expr.T, _build_long_table(workload), tmin=1, **options)
        return lambda: _reorder_sets(scores.T, workload)

    run_peer.prepare = _build_long_table
    return run_peer


def _create_pygsva_peer(method):
    def run_peer(workload, thread_count):
        import pygsva

        if method == "gsva":
            kernel = "Poisson" if workload.scale == "counts" else "Gaussian"
            scores = pygsva.gsva(
                pygsva.gsvaParam(workload.expr, workload.sets, kcdf=kernel, n_jobs=thread_count)
            )
        else:
            scores = getattr(pygsva, method)(
                workload.expr, workload.sets, n_jobs=thread_count, verbose=False
            )
        return lambda: _reorder_sets(scores, workload)

    return run_peer


def run_pyucell(workload, thread_count):
    import anndata
    from pyucell import compute_ucell_scores

    cells = anndata.AnnData(workload.expr.T)
    cells.X = cells.X.copy()  # pyUCell writes to X, and pandas returns read-only arrays
    compute_ucell_scores(cells, workload.sets, missing_genes="skip", suffix="", n_jobs=thread_count)
    return lambda: _reorder_sets(cells.obs.T, workload)


def _compute_pylimma_voom(workload):
    import edgepython
    import pylimma

    counts = workload.expr.to_numpy()
    sizes = counts.sum(axis=0) * edgepython.calc_norm_factors(counts)
    return pylimma.voom(counts, workload.design.matrix(), sizes, adaptive_span=False)


def run_pylimma_voom(workload, _):
    voom_result = _compute_pylimma_voom(workload)
    return lambda: voom_result["weights"]


def _create_pylimma_peer(method, column, **options):
    def run_peer(workload, _):
        import pylimma

        values = (
            _compute_pylimma_voom(workload)
            if workload.scale == "counts"
            else workload.expr.to_numpy()
        )
        index = pylimma.ids2indices(workload.sets, workload.expr.index)
        rotations = {"nrot": workload.permutations} if method in ("mroast", "romer") else {}
        design = workload.design.matrix()
        table = getattr(pylimma, method)(values, index, design, **rotations, **options)
        return lambda: _reorder_sets(table, workload)[column]

    return run_peer


def run_edgepython_exact(workload, _):
    import edgepython as edge

    counts = edge.make_dgelist(workload.expr.to_numpy(), group=workload.design.case.astype(int))
    counts = edge.estimate_tagwise_disp(edge.estimate_common_disp(edge.calc_norm_factors(counts)))
    result = edge.exact_test(counts)
    return lambda: np.asarray(result["table"]["PValue"])


# Each runner returns a function that reads the result, so that reshaping is not timed.
PEERS = {
    "gsva": {
        "GSEApy": run_gseapy_gsva,
        "decoupler": _create_decoupler_peer("gsva"),
        "pygsva": _create_pygsva_peer("gsva"),
    },
    "ssgsea": {"GSEApy": run_gseapy_ssgsea, "pygsva": _create_pygsva_peer("ssgsea")},
    "plage": {"pygsva": _create_pygsva_peer("plage")},
    "zscore": {"pygsva": _create_pygsva_peer("zscore")},
    "aucell": {"decoupler": _create_decoupler_peer("aucell")},
    "ucell": {"pyUCell": run_pyucell},
    "mean_score": {"decoupler": _create_decoupler_peer("waggr", times=0)},
    "ulm": {"decoupler": _create_decoupler_peer("ulm")},
    "mlm": {"decoupler": _create_decoupler_peer("mlm")},
    "gsea": {"GSEApy": run_gseapy_gsea},
    "gsea_preranked": {
        "GSEApy": run_gseapy_prerank,
        "pyfgsea": run_pyfgsea_prerank,
        "blitzgsea": run_blitzgsea_prerank,
    },
    "camera": {"pylimma": _create_pylimma_peer("camera", "p_value")},
    "camera_estimated": {"pylimma": _create_pylimma_peer("camera", "p_value", inter_gene_cor=None)},
    "fry": {"pylimma": _create_pylimma_peer("fry", "p_value")},
    "roast": {"pylimma": _create_pylimma_peer("mroast", "p_value")},
    "romer": {"pylimma": _create_pylimma_peer("romer", "up")},
    "voom": {"pylimma": run_pylimma_voom},
    "edger": {"edgepython": run_edgepython_exact},
}
