"""A few Spanish verbs, one of whose cells has two words."""

VERBS = ["amar", "cantar", "hablar", "mirar", "tomar", "pasar", "tocar", "sacar", "buscar"]
VERBS += ["beber", "comer", "correr", "temer"]
_ENDINGS = {
    "ar": "o as a amos áis an e es e emos éis en",
    "er": "o es e emos éis en a as a amos áis an",
}
_CELLS = [f"V;{m};PRS;{p};{n}" for m in ("IND", "SBJV") for n in ("SG", "PL") for p in "123"]


def verbs_file(folder):
    rows = []
    for verb in VERBS:
        stem = verb[:-2]
        forms = [
            (stem[:-1] + "qu" if stem[-1] == "c" and ending[0] in "eé" else stem) + ending
            for ending in _ENDINGS[verb[-2:]].split()
        ]
        cells = [("V;NFIN", verb), *zip(_CELLS, forms, strict=True)]
        cells.append(("V;NEG;IMP;2;SG", f"no {forms[7]}"))
        rows += [f"{verb}\t{form}\t{cell}\n" for cell, form in cells]
    (file := folder / "verbs.tsv").write_text("".join(rows), encoding="utf-8")
    return file
