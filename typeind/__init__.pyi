from .api.add import add as add
from .api.check import Check as Check, check as check
from .api.concepts import concepts as concepts
from .api.convert import Conversion as Conversion, convert as convert
from .api.diff import Diff as Diff, diff as diff
from .api.draw import Drawing as Drawing, draw as draw
from .api.evaluate import evaluate as evaluate
from .api.explore import Exploration as Exploration, explore as explore
from .api.induce import induce as induce
from .api.inputs import load_grammar as load_grammar, read_lexicon as read_lexicon
from .api.lint import Finding as Finding, Lint as Lint, lint as lint
from .api.onto import Extension as Extension, induce_onto as induce_onto
from .api.refactor import (
    GrammarSize as GrammarSize,
    NewType as NewType,
    Refactoring as Refactoring,
    refactor as refactor,
)
from .api.rules import rules as rules
from .api.train import train as train
from .api.views import View as View, Viewed as Viewed, viewed as viewed
from .avm.lexicon import Entry as Entry, Lexicon as Lexicon
from .avm.structure import Structure as Structure
from .errors import (
    InputError as InputError,
    LimitError as LimitError,
    OutputError as OutputError,
    Problem as Problem,
    TypeindError as TypeindError,
    UsageError as UsageError,
    VerificationError as VerificationError,
)
from .fca.context import Context as Context
from .fca.joint import Gap as Gap
from .fca.order import ConceptOrder as ConceptOrder
from .formats.paradigms.rebuild import Paradigm as Paradigm, word_forms as word_forms
from .induction.explanation import Explanation as Explanation
from .induction.methods.model import Model as Model
from .induction.result import InducedType as InducedType, Induction as Induction
from .review.evaluation import Evaluation as Evaluation, Measurement as Measurement
from .review.placement.results import AddedEntry as AddedEntry, Addition as Addition
from .review.theories.checking import TheoryCheck as TheoryCheck
from .review.theories.exploring import Counterexample as Counterexample, Question as Question
from .review.theories.rules import Rule as Rule, Rules as Rules
from .tfs.grammar import Grammar as Grammar
