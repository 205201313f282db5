"""Whether each clause of a passage runs, is offered, is only told, or is shown."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from scripts.bestiary.entries import SHOWN, Entry
from tracker.importers.statblock.prose import CONDITION, one_line, pattern, sentences

TARGET = 0.98  # of the entries that bear on a fight, run or are offered

# Simple on purpose, and nothing is shared with the reader: the words of a clause that bears on a fight.
_BEARS = pattern(
    rf"\bdamage\b|saving throw|\bsaves?\b|advantage|\bAC\b|\bchecks?\b|\bhit point|\b{CONDITION}\b|exhaustion"
    r"|(?<!opportunity )\battacks?\b|\breaction|\bimmun|\bresist|\bdies\b|\bcasts?\b|concentration|surprised"
)


@dataclass
class Classed:
    """One passage of the source."""

    name: str
    source: str
    left: list[str]  # the sentences that the reader did not model. Of a trait, all need an entry's word
    entry: Entry | None
    modelled: bool  # the monster has steps or elements for it

    @property
    def clauses(self) -> Counter[str]:
        kinds = Counter(map(self._of_the_clause, self.left))
        kinds["runs" if self.modelled else "shown"] += max(
            len(sentences(one_line(self.source))) - len(self.left), 0
        )
        return kinds

    def _of_the_clause(self, clause: str) -> str:
        if not self.entry or self.entry.kind in SHOWN:
            return "shown"
        return self.entry.kind if _BEARS.search(clause) or len(self.left) == 1 else "shown"

    @property
    def kind(self) -> str:
        """That of its weakest clause that bears on a fight."""
        if self.entry and self.entry.kind not in SHOWN:
            return self.entry.kind
        return "runs" if self.modelled else "shown"

    def faults(self) -> Iterator[str]:
        entry = self.entry
        if entry is None:
            yield from (f"{self.name} has no class for: {clause}" for clause in self.left[:1])
        elif entry.because:
            return
        elif entry.kind in SHOWN:
            bearing = (clause for clause in self.left if _BEARS.search(clause))
            yield from (f"{self.name} only shows: {clause}" for clause in bearing)
        elif entry.kind != "told" and not (self.modelled or entry.has_data):
            yield f"{self.name} is classed as {entry.kind}, and has no steps or elements"


@dataclass
class Shares:
    passages: list[Classed] = field(default_factory=list)

    @property
    def entries(self) -> Counter[str]:
        return Counter(passage.kind for passage in self.passages)

    @property
    def share(self) -> float:
        kinds = self.entries
        return (kinds["runs"] + kinds["offered"]) / (kinds.total() - kinds["shown"])

    def report(self) -> str:
        clauses = sum((passage.clauses for passage in self.passages), Counter[str]())
        lines = [
            f"  {what}: "
            + ", ".join(f"{kinds[kind]} {kind}" for kind in ("runs", "offered", "told", "shown"))
            for what, kinds in (("entries", self.entries), ("clauses", clauses))
        ]
        lines.append(f"  {self.share:.1%} of the entries that bear on a fight run or are offered. Only told:")
        return "\n".join([*lines, *(f"    {told.name}" for told in self.passages if told.kind == "told")])
