"""The result of `explore`: one method's results on one study, with gene statistics and plots."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from benchbench.inference.gene_statistics import GeneStatistics
from benchbench.inference.method import Method
from benchbench.io.read_options import ReadOptions
from benchbench.model.errors import InputError, format_suggestion
from benchbench.model.results import DEFAULT_ALPHA

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MIN_SHARED_FRACTION = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Enrichment:
    """The results of one method on one study, with gene-level statistics and plots.

    `explore` returns it. Each plotting method returns a new matplotlib figure.

    Attributes
    ----------
    table : pandas.DataFrame
        One row per gene set, as returned by `enrich`.
    genes : pandas.DataFrame
        One row per gene, in decreasing order of the absolute gene statistic.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> import benchbench as bb
    >>> genes = [f"g{index}" for index in range(200)]
    >>> ranking = pd.Series(np.linspace(3, -3, 200), genes)
    >>> sets = {"top": genes[:20], "scattered": genes[5::10]}
    >>> result = bb.explore(ranking=ranking, sets=sets, method="gsea_preranked")
    >>> list(result.groups())
    ['top', 'scattered']
    >>> figure = result.barcode("top")
    """

    table: pd.DataFrame
    method: Method
    gene_statistics: GeneStatistics | None
    read_options: ReadOptions
    has_method_genes: bool = False

    def __repr__(self) -> str:
        return repr(self.table)

    @cached_property
    def genes(self) -> pd.DataFrame:
        """One row per gene, in decreasing order of the absolute gene statistic."""
        statistics = self._require_gene_statistics()
        return statistics.to_table().iloc[np.argsort(-abs(statistics.statistic), kind="stable")]

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """The tested sets by increasing p-value; ties are broken by the absolute statistic."""
        if "p_value" not in self.table or "set" not in self.table:
            raise InputError(
                f"ranking the sets needs one p-value per set, which {self.method.label} does "
                f"not return for this design."
            )
        if self.read_options.within is not None:
            raise InputError(
                f"a plot shows one comparison, but `within={self.read_options.within!r}` gives "
                f"one per level. Pass the samples of one level, without `within`."
            )
        table = self.table[self.table["p_value"].notna()]
        magnitude = table["nes" if "nes" in table else "statistic"].abs().fillna(0)
        return table.iloc[np.lexsort((-magnitude, table.get("log_p", table["p_value"])))]

    def groups(self, top: int = 20) -> dict[str, list[str]]:
        """Group the most significant sets by their shared contributing genes.

        A set with FDR < 0.05 joins the first higher-ranked group whose representative shares at
        least half of the set's contributing genes (the column `genes`).

        Parameters
        ----------
        top : int, default 20
            The maximum number of groups.

        Returns
        -------
        dict of str to list of str
            Each representative set, in rank order, with the other sets of its group.
        """
        representatives: dict[str, set[str]] = {}
        groups: dict[str, list[str]] = {}
        for row in self.ranked.to_dict("records"):
            genes = set(row.get("genes", ()))
            is_significant = row["fdr"] < DEFAULT_ALPHA
            min_shared_count = max(_MIN_SHARED_FRACTION * len(genes), 1)
            similar_sets = (
                name
                for name, other_genes in representatives.items()
                if len(genes & other_genes) >= min_shared_count
            )
            if is_significant and (representative := next(similar_sets, None)) is not None:
                groups[representative].append(row["set"])
            elif len(groups) < top:
                representatives[row["set"]], groups[row["set"]] = genes, []
        return groups

    def dot_plot(self, top: int = 20, grouped: bool = True) -> Figure:
        """Plot the FDR of the most significant sets.

        Parameters
        ----------
        top : int, default 20
            The maximum number of sets.
        grouped : bool, default True
            Whether to draw only the representative of each of the `groups`.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from benchbench.report.study_plots import draw_dot_plot

        groups = self.groups(top) if grouped else {name: [] for name in self.ranked["set"][:top]}
        rows = self.ranked[self.ranked["set"].isin(groups)]
        return draw_dot_plot(rows, [len(others) for others in groups.values()])

    def barcode(self, name: str) -> Figure:
        """Plot the ranks of a set's members among all genes, with the running sum for GSEA.

        It needs an expression matrix or a ranking.

        Parameters
        ----------
        name : str
            The name of a tested set.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from benchbench.report.study_plots import draw_barcode

        statistics = self._require_gene_statistics()
        if statistics.is_gene_list:
            raise InputError(
                "`barcode` needs `expr` or `ranking`, but the input was a gene list (`genes`)."
            )
        has_running_sum = "ranking" in statistics.method_columns
        values = statistics.method_columns["ranking"] if has_running_sum else statistics.statistic
        is_moderated_t = statistics.inputs.data.design is not None and np.array_equal(
            values, statistics.statistic
        )
        ranking = pd.Series(values, statistics.inputs.data.genes).dropna()
        label = "Moderated t" if is_moderated_t else "Ranking statistic"
        return draw_barcode(
            ranking,
            self._get_member_signs(name),
            self._get_contributing_genes(name),
            has_running_sum,
            label,
        )

    def heat_map(self, name: str, top: int = 30) -> Figure:
        """Plot the z-scores of a set's contributing genes in each sample.

        If the set has no contributing genes, its most changed members are drawn. It needs an
        expression matrix.

        Parameters
        ----------
        name : str
            The name of a tested set.
        top : int, default 30
            The maximum number of genes, in decreasing order of the absolute gene statistic.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from benchbench.report.study_plots import draw_z_score_heat_map

        data = self._require_gene_statistics().inputs.data
        members = self._get_member_signs(name)
        if data.design is None:
            raise InputError(
                "`heat_map` needs an expression matrix (`expr`), but the input was `ranking` or "
                "`genes`."
            )
        genes = self._get_contributing_genes(name) or list(
            self.genes.index.intersection(members.index)
        )
        values = pd.DataFrame(data.values, data.genes, data.samples, copy=False)
        top_values = values.loc[[gene for gene in genes if gene in values.index][:top]]
        groups = self._infer_sample_groups()
        is_crossed = data.design.kind == "term" or ", " in str(groups.name)
        order = np.lexsort([groups.to_numpy(str)] if is_crossed else data.design.tested.T)
        return draw_z_score_heat_map(top_values.iloc[:, order], groups.iloc[order], "gene")

    def _require_gene_statistics(self) -> GeneStatistics:
        if self.gene_statistics is None:
            raise InputError(
                f"{self.method.label} has no gene statistics for this input. They need a "
                f"`ranking`, or a design with replicates and a test of that design."
            )
        return self.gene_statistics

    def _get_member_signs(self, name: str) -> pd.Series:
        """Return the sign of each member's weight, indexed by gene."""
        inputs = self._require_gene_statistics().inputs
        if name not in inputs.sets.names:
            raise InputError(
                f"no set {name!r} was tested. {format_suggestion(name, inputs.sets.names)}"
            )
        gene_set = inputs.sets.take(inputs.sets.names == name)
        signs = 1.0 if gene_set.weights is None else np.sign(gene_set.weights)
        return pd.Series(signs, inputs.data.genes[gene_set.members], dtype=float)

    def _get_contributing_genes(self, name: str) -> list[str]:
        return next(iter(self.table[self.table["set"] == name].get("genes", [])), [])

    def _infer_sample_groups(self) -> pd.Series:
        """Label the samples by the fewest sample table columns that determine the tested term."""
        data, options = self._require_gene_statistics().inputs.data, self.read_options
        assert data.sample_table is not None and data.design is not None
        sample_table = data.sample_table
        tested_columns = data.design.tested.round(9) + 0.0
        design_text = f"{options.group} {options.contrast} {options.design}"
        candidates = sorted(
            (column for column in sample_table if column in design_text), key=design_text.index
        ) or list(sample_table)
        row_codes = np.unique(tested_columns, axis=0, return_inverse=True)[1].ravel()
        for columns in (
            subset for count in (1, 2, 3) for subset in combinations(candidates, count)
        ):
            labels = sample_table[list(columns)].agg(", ".join, axis=1)
            if len(set(zip(labels, row_codes, strict=True))) == labels.nunique():
                return labels.rename(", ".join(columns))
        return pd.Series("", data.samples)
