"""Names of companies and other organisations."""

import re
from functools import cache

from entres_neo4j.matching.fields.folding import abbreviations, fold, informative, is_placeholder, words_of
from entres_neo4j.matching.fields.kind import Kind
from entres_neo4j.matching.fields.names import NAME_LEVELS, compare_names

_SHORT = abbreviations("""
    intl international, natl national, univ university, dept department, inst institute, assn association assoc,
    bros brothers, mfg manufacturing, svc services service svcs, tech technology technologies, ctr center centre cntr,
    lab laboratory laboratories labs, grp group, hldg holdings holding hldgs, mgmt management, st saint, sys systems,
    hosp hospital, acad academy, ind industries
""")
_FILLERS = frozenset({"the", "and"})
# Legal forms that stand before the name, in Russian, Ukrainian, Lithuanian, Latvian and Indonesian.
_LEADING_FORMS = frozenset({"ooo", "oao", "zao", "pao", "ao", "tov", "uab", "sia", "pt"})
_MORE_FORMS = ("se", "pty", "pvt", "bv", "kk", "aktiengesellschaft", "you xian gong si", "gu fen you xian gong si")
# These forms are more often a part of the name.
_NOT_FORMS = frozenset({"uk", "ok", "at", "et", "private", "unlimited"})
_LONGEST_FORM = 6  # words
_DOTTED = re.compile(r"(?<=\b\w)[./](?=\w\b)")


def company_words(value: str) -> list[str]:
    """Words, with "S.A." and "A/S" each read as one."""
    return words_of(_DOTTED.sub("", value) if "." in value or "/" in value else value)


@cache
def legal_forms() -> frozenset[str]:
    from cleanco.termdata import terms_by_country, terms_by_type

    terms = {term for table in (terms_by_country, terms_by_type) for group in table.values() for term in group}
    return frozenset(" ".join(company_words(term)) for term in (*terms, *_MORE_FORMS)) - _NOT_FORMS


@cache
def _form_endings() -> frozenset[str]:
    return frozenset(form.rpartition(" ")[2] for form in legal_forms())


def without_legal_form(words: list[str]) -> list[str]:
    while len(words) > 1 and words[-1] in _form_endings():
        sizes = range(min(_LONGEST_FORM, len(words) - 1), 0, -1)
        size = next((size for size in sizes if " ".join(words[-size:]) in legal_forms()), 0)
        if not size:
            break
        words = words[:-size]
    return words[1:] if len(words) > 1 and words[0] in _LEADING_FORMS else words


def clean_company(value: str) -> str | None:
    words = company_words(value)
    if is_placeholder(" ".join(words)):
        return fold(value)
    kept = without_legal_form([word for word in words if word not in _FILLERS] or words)
    return informative(" ".join([_SHORT.get(word, word) for word in kept])) or informative(" ".join(words))


COMPANY = Kind("company", clean_company, NAME_LEVELS, compare_names)
