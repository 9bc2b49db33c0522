from .faceting import Facets as Facets
from .faceting import facets as facets
from .lifting import Relation as Relation
from .relating import Relations as Relations
from .relating import relations as relations
