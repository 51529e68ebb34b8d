"""Number citations, and add the DOIs of the works that built-in plugins and catalogues cite."""

import re
from collections.abc import Sequence

# Keyed by first author, volume and first page. A citation may also contain its own DOI.
_DOIS = {
    "Aibar 14:1083": "10.1038/nmeth.4463",
    "Anders 11:R106": "10.1186/gb-2010-11-10-r106",
    "Ashburner 25:25": "10.1038/75556",
    "Badia-i-Mompel 2:vbac016": "10.1093/bioadv/vbac016",
    "Barbie 462:108": "10.1038/nature08460",
    "Barry 21:1943": "10.1093/bioinformatics/bti260",
    "Benjamini 57:289": "10.1111/j.2517-6161.1995.tb02031.x",
    "Dinu 8:242": "10.1186/1471-2105-8-242",
    "Efron 1:107": "10.1214/07-AOAS101",
    "Foroutan 19:404": "10.1186/s12859-018-2435-4",
    "Geistlinger 22:545": "10.1093/bib/bbz158",
    "Goeman 20:93": "10.1093/bioinformatics/btg382",
    "Goeman 23:980": "10.1093/bioinformatics/btm051",
    "Hänzelmann 14:7": "10.1186/1471-2105-14-7",
    "Kanehisa 28:27": "10.1093/nar/28.1.27",
    "Korotkevich 060012": "10.1101/060012",
    "Lee 4:e1000217": "10.1371/journal.pcbi.1000217",
    "Liberzon 1:417": "10.1016/j.cels.2015.12.004",
    "Rahmatallah 17:393": "10.1093/bib/bbv069",
    "Rappaport 45:D877": "10.1093/nar/gkw1012",
    "Robinson 9:321": "10.1093/biostatistics/kxm030",
    "Smyth 3:3": "10.2202/1544-6115.1027",
    "Subramanian 102:15545": "10.1073/pnas.0506580102",
    "Tarca 13:136": "10.1186/1471-2105-13-136",
    "Tomfohr 6:225": "10.1186/1471-2105-6-225",
    "Welch 34:28": "10.1093/biomet/34.1-2.28",
    "Wu 26:2176": "10.1093/bioinformatics/btq401",
    "Wu 40:e133": "10.1093/nar/gks461",
    "Zyla 35:5146": "10.1093/bioinformatics/btz447",
}
_WORK_SEPARATOR = re.compile(r";\s+(?=[^;]*\(\d{4}\),)")
_AUTHOR_AND_LOCATOR = re.compile(r"([^\s,]+).* (\w+(?::\w+)?)(?:-\w+)?")


def mark_citation(citation: str) -> str:
    """Return a marker for `citation`, which `resolve_citations` replaces with its number."""
    return f" \0{citation}\0" if citation else ""


def resolve_citations(texts: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the texts with citations numbered in reading order, and the unique references."""
    references: dict[str, str] = {}

    def replace_marker(marker: re.Match[str]) -> str:
        works = _WORK_SEPARATOR.split(marker[1])
        for work in works:
            references.setdefault(_get_work_key(work), append_doi(work))
        numbers = sorted({list(references).index(_get_work_key(work)) + 1 for work in works})
        return f"[{', '.join(map(str, numbers))}]"

    return [re.sub("\0([^\0]*)\0", replace_marker, text) for text in texts], list(
        references.values()
    )


def append_doi(citation: str) -> str:
    works = ((work, _DOIS.get(_get_work_key(work))) for work in _WORK_SEPARATOR.split(citation))
    return "; ".join(f"{work}, doi:{doi}" if doi else work for work, doi in works)


def _get_work_key(work: str) -> str:
    match = _AUTHOR_AND_LOCATOR.fullmatch(work)
    return key if match and (key := " ".join(match.groups())) in _DOIS else work
