"""Records in, scored pairs out, with no labels and no settings. Nothing here knows of Neo4j."""

from entres_neo4j.matching.explanation import explain_pair
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.pipeline import candidate_keys, match_all, match_new
from entres_neo4j.matching.records import Matches, Records, Stored, Term
from entres_neo4j.matching.searching import search
from entres_neo4j.matching.settings import Settings

__all__ = [
    "Matches",
    "Model",
    "Records",
    "Settings",
    "Stored",
    "Term",
    "candidate_keys",
    "explain_pair",
    "match_all",
    "match_new",
    "search",
]
