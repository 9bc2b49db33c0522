from .adding import add as add
from .adding import supplement_for as supplement_for
from .adding import types_file_for as types_file_for
from .onto.extending import MAPPING_FILE as MAPPING_FILE
from .onto.extending import induce_onto as induce_onto
from .results import AddedEntry as AddedEntry
from .results import Addition as Addition
from .results import Extension as Extension
