"""What a method is told: its options, and a model of which classes a linguist would write.

A model is boosted trees, whose sum is the log odds of that.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from math import isfinite, tanh
from typing import Any, TypeAlias

from typeind.core import Path
from typeind.errors import InputError, Place, Source

FORMAT, VERSION = "typeind-model", 1

Tree: TypeAlias = "float | tuple[int, float, Tree, Tree]"
"""A leaf's value, or (feature, threshold, the tree up to the threshold, the tree above it)."""


@dataclass(frozen=True)
class Model:
    features: tuple[str, ...] = field(repr=False)
    bias: float = field(repr=False)
    trees: tuple[Tree, ...] = field(repr=False)
    trained_on: tuple[str, ...]

    def probabilities(self, evidence: Sequence[Mapping[str, float]]) -> list[float]:
        if evidence and (unknown := [name for name in self.features if name not in evidence[0]]):
            raise InputError(f"the model uses '{unknown[0]}', which this typeind does not know")
        result = []
        for known in evidence:
            values, odds = [known[name] for name in self.features], self.bias
            for node in self.trees:
                while isinstance(node, tuple):
                    node = node[2] if values[node[0]] <= node[1] else node[3]
                odds += node
            result.append((1 + tanh(odds / 2)) / 2)
        return result

    def to_json(self) -> str:
        """Plain data, a tree to a line."""
        head = {"format": FORMAT, "version": VERSION, "trained_on": self.trained_on}
        fields = head | {"features": self.features, "bias": self.bias}
        lines = [f"{json.dumps(key)}: {json.dumps(value)}," for key, value in fields.items()]
        trees = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in self.trees)
        return "\n".join(["{", *lines, '"trees": [', trees, "]}\n"])


def read_model(source: Source) -> Model:
    try:
        data = json.loads(source.text)
        if data["format"] != FORMAT:
            raise ValueError
        if data["version"] != VERSION:
            message = f"the model has version {data['version']}; this typeind reads {VERSION}"
            raise InputError(message, Place(source.name))
        features = tuple(map(str, data["features"]))
        trees = tuple(_tree(tree, len(features)) for tree in data["trees"])
        return Model(features, _number(data["bias"]), trees, tuple(map(str, data["trained_on"])))
    except json.JSONDecodeError as error:
        raise InputError(f"the model is not JSON: {error.msg}", source.place(error.pos)) from None
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError):
        raise InputError(
            "this is no model that 'typeind train' wrote", Place(source.name)
        ) from None


def _tree(data: Any, width: int) -> Tree:
    if not isinstance(data, list):
        return _number(data)
    feature, threshold, low, high = data
    return range(width).index(feature), _number(threshold), _tree(low, width), _tree(high, width)


def _number(data: Any) -> float:
    if not isfinite(data):
        raise ValueError
    return float(data)


@cache
def shipped_model() -> Model:
    text = files("typeind.induction.selection").joinpath("model.json").read_text("utf-8")
    return read_model(Source("model.json", text))


Selection = dict[int, str]
"""The extent of each chosen class, with the reason for it."""
Selector = Callable[[float], Selection]
"""Selects at a given price, in statements, for each glb."""


@dataclass(frozen=True)
class SelectionOptions:
    detail: int = 0
    """From -5, a few large classes, to 5, many small ones."""
    model: Model | None = None
    defaults: bool = False
    """Let subtypes and entries override atoms."""
    min_entries: int = 0
    max_types: int | None = None
    order: tuple[Path, ...] = ()
    """The features that a tree splits on first."""
