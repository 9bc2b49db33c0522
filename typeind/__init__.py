"""Induce TDL type hierarchies from untyped lexicons with Formal Concept Analysis.

Whatever a command does, the function of the same name does too. Names are imported on first use,
so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typeind.api.add import add as add
    from typeind.api.check import Check as Check
    from typeind.api.check import check as check
    from typeind.api.concepts import concepts as concepts
    from typeind.api.convert import Conversion as Conversion
    from typeind.api.convert import convert as convert
    from typeind.api.diff import Diff as Diff
    from typeind.api.diff import diff as diff
    from typeind.api.draw import draw as draw
    from typeind.api.evaluate import evaluate as evaluate
    from typeind.api.explore import explore as explore
    from typeind.api.induce import induce as induce
    from typeind.api.inputs import load_grammar as load_grammar
    from typeind.api.inputs import read_lexicon as read_lexicon
    from typeind.api.lint import lint as lint
    from typeind.api.refactor import refactor as refactor
    from typeind.api.rules import rules as rules
    from typeind.api.train import train as train
    from typeind.avm.lexicon import Entry as Entry
    from typeind.avm.lexicon import Lexicon as Lexicon
    from typeind.avm.structure import Structure as Structure
    from typeind.errors import InputError as InputError
    from typeind.errors import LimitError as LimitError
    from typeind.errors import OutputError as OutputError
    from typeind.errors import Problem as Problem
    from typeind.errors import TypeindError as TypeindError
    from typeind.errors import UsageError as UsageError
    from typeind.errors import VerificationError as VerificationError
    from typeind.fca.context import Context as Context
    from typeind.fca.order import ConceptOrder as ConceptOrder
    from typeind.formats.paradigms.rebuild import Paradigm as Paradigm
    from typeind.formats.paradigms.rebuild import word_forms as word_forms
    from typeind.induction.explanation import Explanation as Explanation
    from typeind.induction.methods.model import Model as Model
    from typeind.induction.result import InducedType as InducedType
    from typeind.induction.result import Induction as Induction
    from typeind.review.evaluation import Evaluation as Evaluation
    from typeind.review.evaluation import Measurement as Measurement
    from typeind.tfs.grammar import Grammar as Grammar

_EXPORTS = {
    "api.check": "Check check",
    "api.concepts": "concepts",
    "api.convert": "Conversion convert",
    "api.diff": "Diff diff",
    "api.evaluate": "evaluate",
    "api.train": "train",
    "induction.explanation": "Explanation",
    "induction.methods.model": "Model",
    "review.evaluation": "Evaluation Measurement",
    "api.add": "add",
    "api.lint": "lint",
    "api.refactor": "refactor",
    "api.explore": "explore",
    "api.rules": "rules",
    "api.draw": "draw",
    "formats.paradigms.rebuild": "Paradigm word_forms",
    "api.induce": "induce",
    "api.inputs": "load_grammar read_lexicon",
    "avm.lexicon": "Entry Lexicon",
    "avm.structure": "Structure",
    "errors": "InputError LimitError OutputError Problem TypeindError UsageError VerificationError",
    "fca.context": "Context",
    "fca.order": "ConceptOrder",
    "induction.result": "InducedType Induction",
    "tfs.grammar": "Grammar",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'typeind' has no attribute '{name}'")
        return getattr(import_module(f"typeind.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
