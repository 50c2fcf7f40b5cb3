"""A pair's score as named terms."""

import numpy as np

from entres_neo4j.matching.comparison import compare
from entres_neo4j.matching.fields import level_names
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.records import Records, Term
from entres_neo4j.matching.scoring import terms

DESCRIPTIONS = {
    "prior": "the odds that any two records match",
    "words": "the words that the records share, in whichever columns",
    "identical": "the records are identical, and say enough to be one thing",
}


def explain_pair(model: Model, records: Records, left: int, right: int) -> list[Term]:
    """The terms of the score of two rows. With the pair's `context`, their bits add up to it."""
    profiles = model.profiles(records.take(np.array([left, right])))
    pair = np.array([0]), np.array([1])
    evidence = compare(profiles, *pair)
    explained = []
    for owner, bits in terms(model, profiles, *pair).items():
        if isinstance(owner, int):
            field = model.schema.fields[owner]
            level = [*level_names(field), "missing"][evidence.fields[owner].levels[0]]
            explained.append(Term(field.name, field.columns, float(bits[0]), level))
        elif bits[0]:
            explained.append(Term(owner, (), float(bits[0]), DESCRIPTIONS[owner]))
    return explained
