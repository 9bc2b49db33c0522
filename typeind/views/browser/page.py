"""Put template, style, script and data together. A diff's data is read by `script/diff.js`."""

from __future__ import annotations

import hashlib
import html
import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Mapping
from importlib.resources import files
from string import Template

from typeind.comparison import Diff, report_of
from typeind.core import Grammar
from typeind.errors import UsageError
from typeind.induction import Induction
from typeind.views.browser.grammar_data import grammar_data

_STYLES = ("theme", "frame", "content", "avm", "graph", "diff")
# The scripts share one scope. A file may use what a later one defines, but not while it loads.
_SCRIPTS = (
    "dom",
    "route",
    "grammar",
    "structures",
    "origins",
    "docstrings",
    "avm",
    "layout",
    "graph",
    "definitions",
    "facets",
    "words",
    "overview",
    "diff",
    "search",
    "sidebar",
    "visits",
    "theme",
    "main",
)


def hierarchy_page(hierarchies: Mapping[str, Grammar | Induction], title: str) -> str:
    """A page that browses each of the grammars, with a switch that shows their names."""
    if not hierarchies:
        raise UsageError("a page needs at least one hierarchy")
    return _page(title, {"names": list(hierarchies)}, hierarchies.values())


def diff_page(
    a: Grammar | Induction, b: Grammar | Induction, diff: Diff, names: tuple[str, str]
) -> str:
    """A page that shows the findings of `diff` side by side, and browses both grammars."""
    labels = [f"A: {names[0]}", f"B: {names[1]}"]
    return _page(" vs ".join(names), {"names": labels, "diff": _diff_data(diff)}, (a, b))


def _page(
    title: str, contents: Mapping[str, object], grammars: Iterable[Grammar | Induction]
) -> str:
    style = "\n".join(_asset(f"style/{name}.css") for name in _STYLES)
    script = "\n".join(_asset(f"script/{name}.js") for name in _SCRIPTS)
    blocks = [_block("contents", contents)]
    blocks += [_block(f"grammar-{n}", grammar_data(grammar)) for n, grammar in enumerate(grammars)]
    return Template(_asset("template.html")).substitute(
        title=html.escape(title),
        style=style,
        style_hash=_digest(style),
        script=script,
        script_hash=_digest(script),
        data="\n".join(blocks),
    )


def _asset(name: str) -> str:
    return files("typeind.views.browser").joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _block(name: str, data: object) -> str:
    """Base 64 has no character that HTML could take for markup."""
    packed = b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode())).decode()
    return f'<script type="application/octet-stream" id="{name}">{packed}</script>'


def _diff_data(diff: Diff) -> dict[str, object]:
    report = report_of(diff)
    matches = {
        "type": (*diff.renamed, *diff.nearly_same),
        "entry": diff.entries.renamed,
        "rule": diff.rules.renamed,
        "feature": diff.features.renamed,
    }
    return {
        "sections": [
            {**vars(section), "findings": list(map(vars, section.findings))}
            for section in report.sections
        ],
        "summary": report.summary,
        "scopeNote": diff.scope_note,
        "differs": diff.differs,
        "renamed": {
            kind: [[match.a, match.b] for match in own if match.a != match.b]
            for kind, own in matches.items()
        },
    }
