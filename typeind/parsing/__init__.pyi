from .faults import find_faults as find_faults
from .feeding import Feeding as Feeding
from .rules import GrammarRule as GrammarRule
from .rules import RuleSet as RuleSet
from .signs import QuickCheck as QuickCheck
from .signs import Sign as Sign
from .signs import mismatch as mismatch
