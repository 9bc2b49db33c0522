"""What is timed. Inputs go by their names in `inputs.py`."""

from typing import NamedTuple


class Case(NamedTuple):
    """One piece of work, which a command and the function of the same name both do."""

    command: str
    source: str
    output: str | None = None
    method: str | None = None
    to: str | None = None
    file: str | None = None
    defaults: bool = False

    @property
    def work(self) -> str:
        ending = self.output and self.command in ("convert", "draw") and self.output.split(".")[1]
        return " ".join(
            filter(None, (self.command, self.method, self.defaults and "defaults", ending))
        )

    @property
    def inputs(self) -> str:
        if self.file:
            return f"{self.source} on {self.file}"
        return f"{self.source} to {self.to}" if self.to else self.source


def every_command(lexicon: str, table: str, grammar: str, words: str, paradigms: str) -> list[Case]:
    return [
        Case("induce", lexicon, "grammar"),
        Case("induce", table, "grammar"),
        Case("induce", table, "grammar", defaults=True),
        Case("induce", paradigms, "grammar"),
        Case("concepts", table),
        Case("convert", lexicon, "flat.jsonl"),
        Case("convert", table, "flat.avm"),
        Case("convert", grammar, "flat.avm"),
        Case("check", grammar),
        Case("diff", grammar),
        Case("evaluate", grammar),
        Case("train", grammar, "model.json"),
        Case("lint", grammar),
        Case("refactor", grammar, "copy"),
        Case("add", words, "new.tdl", to=grammar),
        Case("rules", table),
        Case("explore", table),
        Case("draw", table, "types.dot"),
        Case("draw", grammar, "page.html"),
    ]


def on_variety(table: str, larger_table: str) -> list[Case]:
    """The work that grows with distinct shapes rather than with entries."""
    return [
        *(
            Case("induce", own, "grammar", defaults=defaults)
            for own in (table, larger_table)
            for defaults in (False, True)
        ),
        Case("induce", table, "grammar", method="compact"),
        Case("diff", f"grammar of {table}"),
    ]


SMALL = every_command("english", "eight nouns", "garden", "10 words", "English paradigms")
SMALL += [Case("parse", "garden", file="garden sentences")]
USUAL = every_command("flat ERG", "nouns", "ERG", "100 words", "Faroese paradigms")
USUAL += [Case("parse", "Abui", file="Abui sentences")]
USUAL += [
    Case("concepts", context, method=method)
    for context in ("celex-like", "mushroom")
    for method in ("lattice", "aoc")
]
TENTH = every_command("flat ERG 30k", "nouns 100k", "ERG 30k", "100 words", "200 paradigms")
TENTH += [Case("parse", "Abui", file="100 sentences"), *on_variety("1k shapes", "3k shapes")]
TENFOLD = every_command("flat ERG 300k", "nouns 1M", "ERG 300k", "1000 words", "Faroese paradigms")
TENFOLD += [Case("parse", "Abui", file="1000 sentences"), *on_variety("10k shapes", "30k shapes")]

# A whole command, and the peer that does the nearest thing with the same input.
COMMAND_PEERS = [
    (Case("induce", "flat ERG", "grammar"), "PyDelphin"),
    (Case("convert", "flat ERG", "flat.jsonl"), "PyDelphin"),
    (Case("check", "ERG script"), "LKB"),
]
# The contexts of each algorithm in `programs.py`. No program finishes celex-like's basis.
ALGORITHM_INPUTS = {
    "lattice": ("random 100×50", "nouns", "celex-like", "mushroom"),
    "aoc": ("random 100×50", "nouns", "celex-like", "mushroom"),
    "basis": ("random 100×50", "nouns", "mushroom"),
    "supported basis": ("random 100×50", "nouns", "mushroom"),
}
