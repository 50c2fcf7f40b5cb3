"""A collection's mentions read as names, with what the whole collection shows about each name."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from entres_neo4j.mentions.default import vocabulary as listed
from entres_neo4j.mentions.default.names import Name, Words, inflection_bases, read_name, undeclined
from entres_neo4j.mentions.documents import Document, Mention
from entres_neo4j.mentions.words import Lexicon, language_of, normal, words_of

SETTING_SHARE = 0.25  # of a name's mentions; people and firms follow "in" far less often than this
LOOK_BEHIND = 24  # characters: a preposition and an article
DEFINITION = re.compile(r" ?\(([A-ZÄÖÜ]{2,8})\)")


@dataclass(frozen=True, slots=True)
class Occurrence:
    """A mention, its place in the collection, and its name."""

    row: int
    document: int
    mention: Mention
    name: Name


class Collection:
    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.languages = [language_of(document.text) for document in documents]
        self.lexicon = Lexicon(["en", *self.languages])
        self.occurrences = self._with_defined_acronyms(self._read_names())
        self.settings = self._find_settings()

    def _read_names(self) -> list[Occurrence]:
        marked = [(at, mention) for at, document in enumerate(self.documents) for mention in document.mentions]
        names = [read_name(mention.text) for _, mention in marked]
        everywhere = Counter(name.key for name in names)
        nearby = {(at, name.key) for (at, _), name in zip(marked, names, strict=True)}
        nearby |= {(at, key[-1:]) for at, key in nearby if self.languages[at] == "de"}
        # Each way of spacing or declining a name stands for the commonest one.
        usual: dict[str, Words] = {}
        for key in sorted(everywhere, key=lambda key: (-everywhere[key], key)):
            usual.setdefault("".join(key), key)
            usual.setdefault("de:" + " ".join(undeclined(key)), key)

        occurrences = []
        for row, ((at, mention), name) in enumerate(zip(marked, names, strict=True)):
            german = self.languages[at] == "de"
            key = name.key
            for base in inflection_bases(key):
                # German has a genitive s. In English, Williams is not William unless one text uses both.
                if (at, base) in nearby or (german and base in everywhere and not name.is_acronym):
                    key = base
            if german and not name.personal:
                key = usual.get("de:" + " ".join(undeclined(key)), key)
            key = usual.get("".join(key), key)
            if key != name.key and not name.anaphor:
                name = replace(name, words=key, key=key, acronym=key[0] if name.is_acronym else name.acronym)
            occurrences.append(Occurrence(row, at, mention, name))
        return occurrences

    def _with_defined_acronyms(self, occurrences: list[Occurrence]) -> list[Occurrence]:
        """An acronym in brackets after a name, inside the mention or not, holds wherever that name is used."""
        defined: dict[Words, str] = {}
        for o in occurrences:
            following = DEFINITION.match(self.documents[o.document].text, o.mention.end)
            acronym = normal(following[1]) if following and following[1][0] == o.mention.text[0] else o.name.acronym
            if acronym and not o.name.is_acronym:
                defined.setdefault(o.name.key, acronym)
        return [
            replace(o, name=replace(o.name, acronym=defined[o.name.key])) if o.name.key in defined else o
            for o in occurrences
        ]

    def _find_settings(self) -> set[Words]:
        """Names used as places or as credits. They turn up under every topic, so topics do not tell them apart."""
        votes: defaultdict[Words, list[bool]] = defaultdict(list)
        for occurrence in self.occurrences:
            votes[occurrence.name.key].append(self._is_setting(occurrence))
        return {key for key, cast in votes.items() if sum(cast) >= SETTING_SHARE * len(cast)}

    def _is_setting(self, occurrence: Occurrence) -> bool:
        text, mention = self.documents[occurrence.document].text, occurrence.mention
        before, after = text[max(mention.start - LOOK_BEHIND, 0) : mention.start], text[mention.end : mention.end + 8]
        if before.endswith(("(", "/")) and after.startswith((")", "/")):
            return True
        if not occurrence.name.personal and (
            mention.end >= len(text) - 3 and before.rstrip().endswith(".")  # signed at the end
        ):
            return True
        preceding = [word for word in words_of(before) if word not in listed.ARTICLES]
        possessive = mention.text.endswith(("'s", "’s")) or after.startswith(("'s", "’s"))
        return bool(preceding) and preceding[-1] in listed.LOCATIVES and not possessive
