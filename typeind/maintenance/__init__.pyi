from .linting.run import Finding as Finding
from .linting.run import Lint as Lint
from .linting.run import lint as lint
from .refactoring.run import PATCH_FILE as PATCH_FILE
from .refactoring.run import GrammarSize as GrammarSize
from .refactoring.run import NewType as NewType
from .refactoring.run import Refactoring as Refactoring
from .refactoring.run import refactor as refactor
