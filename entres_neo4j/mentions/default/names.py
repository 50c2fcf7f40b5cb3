"""A mention's text read as a name, and the ways in which one name can stand for another."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA

from entres_neo4j.mentions.default import vocabulary as listed
from entres_neo4j.mentions.words import Lexicon, normal, unaccented

Words = tuple[str, ...]

NAME_WORD = re.compile(r"[^\s!-/:-@\[-`{-~«»‘-‟‐-―]+[+#]*")  # "C++" and "C#" keep their signs
POSSESSIVE = re.compile(r"\s?['’]s\b")
DOTTED = re.compile(r"\b(?:[^\W\d]\.){1,}[^\W\d]\b")  # U.S, N.V
BRACKETED_ACRONYM = re.compile(r"(?<=\S)\s*\(([A-ZÄÖÜ]{2,8})\)\s*$")
SHORTEST_SLIP = 5  # letters; shorter words one letter apart are mostly different words
SHORTEST_STEM = 3
LONGEST_ACRONYM = 8


@dataclass(frozen=True, slots=True)
class Name:
    words: Words  # folded, without article, title, possessive or legal form
    key: Words  # also without a person's middle initials and "Jr", which only some mentions give
    initials: str = ""
    generation: str = ""
    address: str = ""  # the title that stood before it
    acronym: str = ""  # the name itself when it is in capitals, or what followed it in brackets
    personal: bool = False  # a given name and a surname
    company: bool = False  # came with a legal form
    anaphor: bool = False  # "he", "the company": means nothing outside its document

    @property
    def is_acronym(self) -> bool:
        return self.words == (self.acronym,)


@lru_cache(maxsize=1 << 17)
def read_name(text: str) -> Name:
    bracketed = BRACKETED_ACRONYM.search(text)
    bare = POSSESSIVE.sub("", text[: bracketed.start()] if bracketed else text)
    bare = DOTTED.sub(lambda letters: letters[0].replace(".", ""), bare).replace("&", " and ")
    written = NAME_WORD.findall(bare) or [text]
    words = tuple(unaccented(normal(word)) for word in written)
    described = len(words) > 1 and words[0] in listed.ARTICLES and " ".join(written[1:]).islower()
    if described or (len(words) == 1 and words[0] in listed.PRONOUNS and not _in_capitals(written[0])):
        return Name(words, words, anaphor=True)

    spelling = dict(zip(words, written, strict=True))
    if len(words) > 1 and words[0] in listed.ARTICLES:
        words = words[1:]
    words, company = _without_legal_form(words)
    words, address = (words, "") if company or spelling[words[0]] == "MS" else _without_title(words)  # a ship
    acronym = normal(bracketed[1]) if bracketed else ""
    if len(words) == 1 and _in_capitals(spelling[words[0]]) and len(words[0]) <= LONGEST_ACRONYM:
        acronym = words[0]
    if company or not _is_personal(words):
        return Name(words, words, address=address, acronym=acronym, company=company)
    generation = listed.GENERATIONS.get(words[-1], "") if len(words) > 2 else ""
    first, *middle, last = words[:-1] if generation else words
    initials = [word for word in middle if len(word) == 1 or (len(word) == 2 and spelling[word].isupper())]
    key = (first, *(word for word in middle if word not in initials), last)
    return Name(words, key, "".join(initials), generation, address, acronym, personal=True)


def _in_capitals(word: str) -> bool:
    return len(word) > 1 and word.isupper()


def _without_legal_form(words: Words) -> tuple[Words, bool]:
    end = len(words)
    while end > 1 and (words[end - 1] in listed.LEGAL_FORMS or (end < len(words) and words[end - 1] == "and")):
        end -= 1
    return words[:end], end < len(words)


def _without_title(words: Words) -> tuple[Words, str]:
    for at in reversed(range(len(words) - 1)):
        title, rest = words[at], words[at + 1 :]
        addresses = title in listed.ADDRESS and rest[0] not in listed.FUNCTION_WORDS
        if addresses or (title in listed.OFFICES and _is_personal(rest)):
            return rest, title
    return words, ""


def _is_personal(words: Words) -> bool:
    return 2 <= len(words) <= 5 and words[0] in listed.given_names()


def shortens(short: Words, long: Words) -> bool:
    """Whether `short` is `long` with words left out or cut to initials, and still names the same thing."""
    if short == long or len(short) > len(long) or all(w in listed.FUNCTION_WORDS or len(w) == 1 for w in short):
        return False
    if any(word.isdigit() and word not in short for word in long):  # Apollo is not Apollo 11
        return False
    places, at = [], 0
    for position, word in enumerate(short):
        is_last = position == len(short) - 1
        while at < len(long) and not (word == long[at] or (not is_last and _abbreviates(word, long[at]))):
            at += 1
        if at == len(long):
            return False
        places.append(at)
        at += 1
    return _is_personal(long) or not listed.QUALIFIERS.intersection(long[1 : places[0]])


def _abbreviates(short: str, word: str) -> bool:
    return short == word[0] or word in listed.nicknames().get(short, ())


def acronyms(name: Name) -> set[str]:
    """The acronyms that a name can go by."""
    if name.is_acronym:
        return set()
    content = [word for word in name.words if word not in listed.FUNCTION_WORDS]
    forms = {"".join(word[0] for word in words) for words in (name.words, content)}
    if name.company:
        forms |= {form + "c" for form in forms}  # Corp, Co
    return {form for form in forms | {name.acronym} if len(form) > 1}


def loosely_abbreviates(short: Name, words: Words) -> bool:
    """As in VW for Volkswagen, SEC for the U.S. Securities and Exchange Commission, and Fed for Federal Reserve."""
    word, initials = short.words[0], "".join(w[0] for w in words if w not in listed.FUNCTION_WORDS)
    if not short.is_acronym:
        return short.words == (word,) and len(word) == SHORTEST_STEM and len(words) > 1 and words[0].startswith(word)
    if len(word) > 2 and initials.endswith(word):
        return True
    letters = iter(words[0])
    return len(words) == 1 and word[0] == words[0][0] and all(letter in letters for letter in word)


def inflection_bases(key: Words) -> list[Words]:
    """What the name would be if its last s were a genitive or a plural."""
    last = key[-1]
    return [(*key[:-1], last[:-1])] if last.endswith("s") and len(last) > SHORTEST_STEM else []


def undeclined(key: Words) -> Words:
    """A German name without the case endings of its adjectives: Persischer Golf, Persischen Golf."""
    return (*(_stem(word) for word in key[:-1]), key[-1])


def _stem(word: str) -> str:
    for ending in listed.ADJECTIVE_ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) > SHORTEST_STEM:
            return word.removesuffix(ending)
    return word


def is_slip(one: Words, other: Words, lexicon: Lexicon) -> bool:
    """Whether two names differ by one typing slip. Two known words, such as Mario and Maria, are no slip."""
    differing = [(a, b) for a, b in zip(one, other, strict=False) if a != b]
    if len(one) != len(other) or len(differing) != 1:
        return False
    a, b = differing[0]
    plausible = a.isalpha() and b.isalpha() and min(len(a), len(b)) >= SHORTEST_SLIP
    return plausible and not (a in lexicon and b in lexicon) and OSA.distance(a, b, score_cutoff=1) == 1
