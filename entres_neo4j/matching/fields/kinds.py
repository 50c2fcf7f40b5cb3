"""Every field type, by name."""

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.matching.fields.addresses import ADDRESS
from entres_neo4j.matching.fields.codes import CODE, MODEL_NUMBER, POSTCODE
from entres_neo4j.matching.fields.companies import COMPANY
from entres_neo4j.matching.fields.coordinates import COORDINATES
from entres_neo4j.matching.fields.dates import DATE, EVENT_DATE, YEAR
from entres_neo4j.matching.fields.durations import DURATION
from entres_neo4j.matching.fields.internet import EMAIL, URL
from entres_neo4j.matching.fields.kind import Kind
from entres_neo4j.matching.fields.names import NAME
from entres_neo4j.matching.fields.numbers import AMOUNT, INTEGER
from entres_neo4j.matching.fields.people import GENDER, GIVEN_NAME, PERSON, SURNAME
from entres_neo4j.matching.fields.phones import PHONE
from entres_neo4j.matching.fields.texts import LIST, TEXT

KINDS = {
    kind.name: kind
    for kind in (
        *(GIVEN_NAME, SURNAME, PERSON, GENDER, COMPANY, NAME, TEXT, LIST),
        *(ADDRESS, POSTCODE, COORDINATES, PHONE, EMAIL, URL, CODE, MODEL_NUMBER),
        *(DATE, EVENT_DATE, YEAR, DURATION, AMOUNT, INTEGER),
    )
}


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise InputError(f"There is no field type {name!r}.{suggestion(name, KINDS)}\nThe types: {', '.join(KINDS)}.")
    return KINDS[name]
