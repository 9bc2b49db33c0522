"""A model of which classes a linguist would write.

It is boosted trees, whose sum is the log odds of that, and a list of familiar types.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, reduce
from importlib.resources import files
from itertools import repeat
from math import isfinite, tanh
from operator import and_
from typing import Any, NamedTuple, TypeAlias

from typeind.errors import InputError, Place, Source
from typeind.induction.selection.context import WeightedContext

FORMAT, VERSION = "typeind-model", 1
Tree: TypeAlias = "float | tuple[int, float, Tree, Tree]"
"""A leaf's value, or (feature, threshold, the tree up to the threshold, the tree above it)."""
_WORTH_LOADING_NUMPY = 800
"""Judging so many concepts one by one takes as long as importing NumPy, about 0.15 s."""
_BATCH = 2_000
"""A bound on memory, by judgement."""


class FamiliarType(NamedTuple):
    """A type that many grammars have, by the names of the facts that pick out its entries."""

    name: str
    is_typed: bool
    facts: tuple[str, ...]
    chance: float
    """How often those entries were a class."""

    def extent_in(self, context: WeightedContext) -> int:
        """Its rows, or 0 if the lexicon lacks half of its facts or they make no class there."""
        columns = list(filter(None, map(context.columns_by_name.get, self.facts)))
        if self.is_typed != context.is_typed or 2 * len(columns) <= len(self.facts):
            return 0
        extent = reduce(and_, columns)
        return extent if extent != context.everyone and context.weight(extent) > 1 else 0


@dataclass(frozen=True)
class Model:
    features: tuple[str, ...] = field(repr=False)
    bias: float = field(repr=False)
    trees: tuple[Tree, ...] = field(repr=False)
    trained_on: tuple[str, ...]
    familiar: tuple[FamiliarType, ...] = field(default=(), repr=False)

    def probabilities(self, evidence: Sequence[Mapping[str, float]]) -> list[float]:
        # A name with a space in it is about a feature of the lexicon, which few concepts have.
        measures = [name for name in self.features if " " not in name]
        if evidence and (unknown := [name for name in measures if name not in evidence[0]]):
            raise InputError(f"the model uses '{unknown[0]}', which this typeind does not know")
        if len(evidence) > _WORTH_LOADING_NUMPY:
            batches = (evidence[n : n + _BATCH] for n in range(0, len(evidence), _BATCH))
            odds = [own for batch in batches for own in self._log_odds_at_once(batch)]
        else:
            odds = list(map(self._log_odds, evidence))
        return [(1 + tanh(own / 2)) / 2 for own in odds]

    def _log_odds(self, known: Mapping[str, float]) -> float:
        values, odds = [known.get(name, 0) for name in self.features], self.bias
        for node in self.trees:
            while isinstance(node, tuple):
                node = node[2] if values[node[0]] <= node[1] else node[3]
            odds += node
        return odds

    def _log_odds_at_once(self, evidence: Sequence[Mapping[str, float]]) -> Any:
        import numpy as np

        # Whatever the model does not use goes into a spare last row.
        rows = {name: row for row, name in enumerate(self.features)}
        table = np.zeros((len(self.features) + 1, len(evidence)))
        for column, known in enumerate(evidence):
            table[list(map(rows.get, known, repeat(-1))), column] = list(known.values())

        def value(node: Tree) -> Any:
            if not isinstance(node, tuple):
                return node
            feature, threshold, low, high = node
            is_low = table[rows[self.features[feature]]] <= threshold
            return np.where(is_low, value(low), value(high))

        return sum(map(value, self.trees), np.full(len(evidence), self.bias)).tolist()

    def to_json(self) -> str:
        """Plain data, a tree to a line."""
        head = {"format": FORMAT, "version": VERSION, "trained_on": self.trained_on}
        fields = head | {"features": self.features, "familiar": self.familiar, "bias": self.bias}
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
        familiar = tuple(
            FamiliarType(str(name), bool(is_typed), tuple(map(str, facts)), _number(chance))
            for name, is_typed, facts, chance in data.get("familiar", ())
        )
        return Model(
            features, _number(data["bias"]), trees, tuple(map(str, data["trained_on"])), familiar
        )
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
