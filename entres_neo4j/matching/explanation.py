"""A pair's score as named terms."""

import numpy as np

from entres_neo4j.matching import refinement, scoring
from entres_neo4j.matching.comparison import FieldEvidence, compare
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.records import Records, Term
from entres_neo4j.matching.table import Column

DESCRIPTIONS = {
    scoring.PRIOR: "the odds that any two records match",
    scoring.RELATIVES: "different things in this table, such as neighbours, often share as much",
    refinement.CALIBRATION: "what rival candidates and labelled pairs showed such scores to be worth",
    refinement.WORDS: "how much of their words the records share, in whichever columns",
    scoring.NOTHING_SHARED: "the records agree in nothing",
    scoring.CONFLICTS: "records that conflict in three fields match only if the rest makes it sure",
    scoring.MOVED: "the name and personal details agree, whatever the address",
    scoring.NAME: "the names are of different things, which limits what the rest can show",
    scoring.IDENTICAL: "the records are identical, and say enough to be one thing",
    scoring.IDENTIFIER: "a hard identifier decides",
}
NEGLIGIBLE = 0.005  # bits; smaller terms are shown as part of the prior


def explain_pair(model: Model, records: Records, left: int, right: int) -> list[Term]:
    """The terms of the score of two rows. With the pair's `context`, their bits add up to it."""
    profiles = model.profiles(records.take(np.array([left, right])))
    poorer, richer = profiles.order[1:], profiles.order[:1]
    evidence = compare(profiles, poorer, richer)
    terms = {
        owner: float(bits[0]) for owner, bits in scoring.terms_of(model, profiles, evidence, poorer, richer).items()
    }
    for name in DESCRIPTIONS:
        if name != scoring.PRIOR and abs(terms.get(name, 1)) < NEGLIGIBLE:
            terms[scoring.PRIOR] += terms.pop(name)
    explained = []
    for owner, bits in terms.items():
        if isinstance(owner, int):
            field = model.schema.fields[owner]
            explained.append(
                Term(
                    field.name,
                    field.columns,
                    bits,
                    _describe(model, field.name, evidence.fields[owner], profiles.table.columns[owner]),
                )
            )
        else:
            explained.append(Term(owner, (), bits, DESCRIPTIONS[owner]))
    return explained


def _describe(model: Model, name: str, found: FieldEvidence, column: Column) -> str:
    grade = int(found.grades[0])
    text = [*found.scale.names, "missing" if column.missing in column.codes else "counted in another column"][grade]
    if grade == found.scale.equal:
        text += f", and held by about 1 record in {2 ** float(found.bits[0]):,.0f}"
    if name in model.schema.parts:
        text += f" (beyond {' and '.join(model.schema.parts[name])})"
    return text
