"""Field types: what each column holds, its canonical form, and how alike two values are."""

from entres_neo4j.matching.fields.comparison import level_names, similarity
from entres_neo4j.matching.fields.detection import detect_fields
from entres_neo4j.matching.fields.field import Field
from entres_neo4j.matching.fields.kind import NUMBER_DIFFERS
from entres_neo4j.matching.fields.kinds import KINDS
from entres_neo4j.matching.fields.normalisation import normalise

__all__ = ["KINDS", "NUMBER_DIFFERS", "Field", "detect_fields", "level_names", "normalise", "similarity"]
