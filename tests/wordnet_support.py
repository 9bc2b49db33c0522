"""Tiny wordnets. A line is `id: word, word < hypernym hypernym > part part | gloss`."""

import re
from xml.sax.saxutils import escape, quoteattr

_LINE = re.compile(r"(\S+):([^<>|]*)(?:<([^>|]*))?(?:>([^|]*))?(?:\|(.*))?")


def lmf(text):
    senses, synsets = {}, []
    for line in text.strip().splitlines():
        id_, words, above, parts, gloss = _LINE.fullmatch(line.strip()).groups("")
        pos = "v" if id_.endswith("-v") else "n"
        for word in filter(None, map(str.strip, words.split(","))):
            senses.setdefault((word, pos), []).append(id_)
        inner = f"<Definition>{escape(gloss.strip())}</Definition>" * bool(gloss) + "".join(
            f'<SynsetRelation relType="{kind}" target="x-{target}"/>'
            for kind, targets in (("hypernym", above), ("mero_part", parts))
            for target in targets.split()
        )
        synsets.append(f'<Synset id="x-{id_}" ili="" partOfSpeech="{pos}">{inner}</Synset>')
    entries = [
        f'<LexicalEntry id="w{n}"><Lemma writtenForm={quoteattr(word)} partOfSpeech="{pos}"/>'
        + "".join(f'<Sense id="w{n}-{id_}" synset="x-{id_}"/>' for id_ in own)
        + "</LexicalEntry>"
        for n, ((word, pos), own) in enumerate(senses.items())
    ]
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            "<!DOCTYPE LexicalResource SYSTEM "
            '"https://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">',
            "<LexicalResource>",
            '<Lexicon id="x" label="Tiny" language="en" email="" license="MIT" version="1">',
            *entries,
            *synsets,
            "</Lexicon>",
            "</LexicalResource>\n",
        ]
    )


def written(folder, text):
    (file := folder / "tiny.xml").write_text(lmf(text), encoding="utf-8")
    return file
