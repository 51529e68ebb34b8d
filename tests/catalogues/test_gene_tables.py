import pytest

from benchbench.catalogues.gene_tables import list_gene_tables, load_id_table
from tests.support import needs_shared

pytestmark = [needs_shared, pytest.mark.slow]


@pytest.mark.parametrize(
    ("species", "row"),
    [
        ("human", {"ensembl": "ENSG00000141510", "entrez": "7157", "symbol": "TP53"}),
        ("mouse", {"ensembl": "ENSMUSG00000059552", "entrez": "22059", "symbol": "Trp53"}),
    ],
)
def test_id_table_has_three_string_ids_per_gene(species, row):
    table = load_id_table(species)
    assert table[table["symbol"] == row["symbol"]].to_dict("records") == [row]
    assert table["entrez"].str.fullmatch(r"\d*").all()
    assert (table["entrez"] == "").any()


def test_ortholog_rows_have_both_symbols():
    table = list_gene_tables()["orthologs"].load()
    assert table[table["human_symbol"] == "TP53"].to_numpy().tolist() == [
        ["TP53", "7157", "Trp53", "22059"]
    ]
    assert (table[["human_symbol", "mouse_symbol"]] != "").all(axis=None)
