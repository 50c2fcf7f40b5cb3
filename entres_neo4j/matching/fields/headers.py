"""What a column's header says that it holds."""

import re
from functools import cache

from entres_neo4j.matching.fields.folding import words_of

# The first concept that matches wins, so "company phone" is a phone and "city name" a city. A space in a
# pattern is optional: "first name" also matches "firstname".
_PATTERNS = {
    "audit": "created|updated|modified|loaded|load|imported|ingested|ingestion|exported|inserted|extracted|synced|etl",
    "email": "e mail|e mail address|mail|courriel|correo",
    "url": "url|web site|web|home page|link",
    "fax": "fax|telefax",
    "phone": "(?:tele|cell|mobile)?phone(?:number|no)?|tel|mobile|cell|telefon[eo]?|telefonnummer|handy",
    "postcode": "post code|postal code|postal|zip|zip code|plz|postleitzahl|cep|cp|pin code|codigo postal|indeks",
    "latitude": "lat|latitude|breite|breitengrad|latitud|shirota",
    "longitude": "lon|lng|long|longitude|langengrad|longitud|dolgota",
    "coordinates": "coordinates?|coords?|lat lo?ng?|geo|geometry",
    "birth_year": "birth year|year of birth|yob|geburtsjahr",
    "birth_month": "birth month|month of birth",
    "birth_day": "day of birth",
    "city": "city|town|suburb|locality|municipality|ort|stadt|wohnort|ville|ciudad|cidade|citta|gorod",
    "place": "place|birthplace|geburtsort",
    "birth_date": "dob|birth date|birth day|birth|born|geburtsdatum|geburtstag|naissance|nacimiento|rozhdeniya",
    "year": "year|yr|jahr|annee|ano|anno",
    "month": "month|monat|mois|mes",
    "day": "^day$|^tag$|jour|dia",
    "date": "date|datum|fecha",
    "duration": "duration|length|runtime|dauer",
    "gender": "gender|sex|geschlecht|sexe|sexo",
    "middle_name": "middle name|middle|midl|mname|patronymic|otchestvo",
    "given_name": "first name|given names?|fore names?|fname|^first$|^given$|vorname|prenom|voornaam|imya|imie",
    "surname": "sur name|last name|family name|maiden name|lname|^last$|nachname|familienname|apellidos?|cognome"
    "|sobrenome|achternaam|familiya|nazwisko|nom de famille",
    "house_number": "(?:house|street|building) (?:number|no|num|nr)|hausnummer|hausnr",
    "address": "address|addr|street|strasse|adresse|anschrift|direccion|endereco|indirizzo|rue|calle|adres",
    "state": "state|province|region|county|bundesland",
    "country": "country|land|pays|pais",
    "model_number": "model|model no|mpn|sku|part (?:number|no)",
    "amount": "amount|price|cost|total|salary|balance|revenue|population|weight|height|area|elevation|betrag|preis"
    "|prix|precio|montant",
    "row": "^(?:row|line|record|rec)? (?:row|index|idx|unnamed|line|seq|rownum|rowid)(?: (?:number|num|no|id|0))?$",
    "code": "id|ssn|isbn|ean|upc|gtin|vat|iban|passport|account|licen[cs]e",
    "company": "company|organi[sz]ation|org|business|employer|firma?|vendor|supplier|manufacturer|agency|institution"
    "|affiliation|unternehmen|entreprise|empresa",
    "list": "authors|tags|keywords|categories|genres",
    "person": "full name|person|contact|author|director|owner|fio",
    "text": "description|notes?|comments?|abstract|summary|beschreibung",
    "name": "name|title|nom|nombre|nome|naam|titel|label|nazvanie",
}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")


def header_words(header: str) -> str:
    return " ".join(words_of(_CAMEL_HUMP.sub(" ", header)))


@cache
def _concepts() -> dict[str, re.Pattern[str]]:
    return {name: re.compile(rf"\b(?:{pattern.replace(' ', ' ?')})\b") for name, pattern in _PATTERNS.items()}


def concept_of(header: str) -> str:
    """The concept that a header names, in any of several languages; empty when it names none."""
    words = header_words(header)
    return next((name for name, pattern in _concepts().items() if pattern.search(words)), "")
