from .findings import Finding as Finding
from .linting import Lint as Lint
from .linting import lint as lint
from .refactoring import PATCH_FILE as PATCH_FILE
from .refactoring import GrammarSize as GrammarSize
from .refactoring import Refactoring as Refactoring
from .refactoring import refactor as refactor
from .rewriting import NewType as NewType
