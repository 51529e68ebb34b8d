"""Repeat a test within each level of a column, such as cell type, with one FDR over all."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from benchbench.genewise.adjust import adjust_benjamini_hochberg
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, PluginError
from benchbench.model.trial import Trial
from benchbench.resampling.p_values import pool_families


def enrich_within_levels(
    column: str,
    levels: Mapping[str, Callable[[Audit], Trial]],
    run_test: Callable[[Trial, Audit], pd.DataFrame],
    audit: Audit,
) -> pd.DataFrame:
    """Test each level and concatenate the tables. An untestable level gets a row with a `note`."""
    tables, errors = {}, []
    for level, load_trial in levels.items():
        level_audit = Audit()
        try:
            with pool_families(len(levels)):
                tables[level] = run_test(load_trial(level_audit), level_audit)
        except PluginError:
            raise
        except InputError as error:
            errors.append(f"in {level!r}: {error}")
            tables[level] = pd.DataFrame({"set": [""], "note": [str(error)]})
            level_audit.add_note("sets", f"none was tested: {error}")
        audit.entries.extend(
            entry._replace(text=f"{level}: {entry.text}") for entry in level_audit.entries
        )
    if len(errors) == len(levels):
        raise InputError(f"no level of {column!r} can be tested; {errors[0]}")
    widest_table = max(tables.values(), key=lambda level_table: level_table.shape[1])
    table = pd.concat(tables.values(), ignore_index=True)
    table = table[list(dict.fromkeys([*widest_table, *table]))]
    table = table.fillna({name: "" for name in ("direction", "note") if name in table})
    if "size" in table:
        table["size"] = table["size"].fillna(0).astype(int)
    if "p_value" in table:
        table["fdr"] = adjust_benjamini_hochberg(table["p_value"].to_numpy())
    labels = np.repeat(np.array(list(tables), dtype=object), list(map(len, tables.values())))
    table.insert(0, "within" if column in table else column, labels)
    table.attrs.update(widest_table.attrs, audit=str(audit))
    return table
