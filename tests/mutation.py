"""Seeded damage to sample files."""

import re

_WORDS = re.compile(rb"[\w\x80-\xff]+|\s+|.", re.DOTALL)
_ODD = [
    *"\"'\\<>[](){}#&|,;:.=/!^$%*?@+-_\t\n\r\0 ",
    *["", '""', "[ ]", "< >", "<! !>", "...", "#1", ":=", "->", "-1", "0", "9" * 5000, "1e999"],
    *["FIRST", "REST", "STEM", "LIST", "null", "*top*", "list", "string", "cons", "true", "{}"],
    *["ß", "İ", "²", "\u0301", "\u2028", "\x85", "\x1c", "\ufeff", "\u200b", "😀", "\\ud800"],
]


def mutate(data, random):
    """The bytes with a few words or lines dropped, repeated, exchanged or replaced."""
    for _ in range(random.choice((1, 1, 1, 2, 3, 6))):
        by_line = random.random() < 0.25
        parts = (data.splitlines(keepends=True) if by_line else _WORDS.findall(data)) or [b""]
        here, there = random.randrange(len(parts)), random.randrange(len(parts))
        odd = random.choice(_ODD).encode()
        match random.randrange(12):
            case 0 | 1:
                del parts[here : here + random.choice((1, 1, 2, 5))]
            case 2:
                parts.insert(here, parts[there])
            case 3 | 4 | 5:
                alike = [p for p in parts if p[:1].isalnum() == parts[here][:1].isalnum()]
                parts[here] = random.choice(alike)
            case 6:
                parts[here], parts[there] = parts[there], parts[here]
            case 7 | 8:
                parts[here] = odd
            case 9:
                parts.insert(here, odd)
            case 10:
                parts[here] = parts[here].swapcase()
            case _:
                parts = random.choice((parts[:here], [*parts[:here], b"\xe9", *parts[here:]]))
        data = b"".join(parts)
    return data
