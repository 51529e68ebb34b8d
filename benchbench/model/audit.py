"""The log of what was read, selected and dropped while building a trial from files."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from benchbench.model.errors import format_examples

AuditSubject = Literal["genes", "samples", "sets", "values"]
AuditKind = Literal["note", "comparison"]


class AuditEntry(NamedTuple):
    """One message of an audit.

    ids: the genes, samples or sets that the message refers to.
    kind: lets code find an entry without parsing `text`. A `comparison` states what is tested,
        and its direction.
    """

    subject: AuditSubject
    text: str
    ids: list[str]
    kind: AuditKind = "note"


@dataclass
class Audit:
    """An ordered list of `AuditEntry` records."""

    entries: list[AuditEntry] = field(default_factory=list)

    def add_note(
        self, subject: AuditSubject, text: str, ids: Iterable[str] = (), kind: AuditKind = "note"
    ) -> None:
        self.entries.append(AuditEntry(subject, text, list(ids), kind))

    def record_dropped(self, subject: AuditSubject, ids: Iterable[str], reason: str) -> None:
        if names := list(ids):
            self.add_note(subject, f"{len(names):,} dropped: {reason}", names)

    def to_rows(self) -> list[tuple[str, str, str]]:
        """Return one `(subject, note, id)` row per id."""
        return [
            (entry.subject, entry.text, id_) for entry in self.entries for id_ in entry.ids or [""]
        ]

    def __str__(self) -> str:
        return "\n".join(
            f"{subject:<8}{text}" + (f" ({format_examples(ids, 3)})" if ids else "")
            for subject, text, ids, _ in self.entries
        )
