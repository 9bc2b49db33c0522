"""The source keeps to one vocabulary."""

import ast
import inspect
import re
from collections import Counter
from pathlib import Path

import pytest

import typeind

SOURCES = {
    path: ast.parse(path.read_text(encoding="utf-8"))
    for path in Path(typeind.__file__).parent.rglob("*.py")
}
FUNCTIONS = [name for name in typeind.__all__ if inspect.isfunction(getattr(typeind, name))]


def test_no_two_classes_share_a_name():
    classes = (
        n for tree in SOURCES.values() for n in ast.walk(tree) if isinstance(n, ast.ClassDef)
    )
    names = Counter(node.name.lstrip("_") for node in classes)
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_command_spells_flags():
    """Comments in files that are written for the command's users are exempt."""
    texts = (
        line
        for path, tree in SOURCES.items()
        if path.parent.name != "cli"
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for line in node.value.splitlines()
    )
    assert [t for t in texts if re.search(r"(?<![\w-])--[a-z]", t) and not t.startswith("#")] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_documents_its_parameters(name):
    function = getattr(typeind, name)
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^ +(.+?):", function.__doc__))))
    assert inspect.signature(function).parameters.keys() - documented <= {"options"}
