from .adding import add as add
from .onto.results import Extension as Extension
from .onto.run import MAPPING_FILE as MAPPING_FILE
from .onto.run import induce_onto as induce_onto
from .placement.results import AddedEntry as AddedEntry
from .placement.results import Addition as Addition
