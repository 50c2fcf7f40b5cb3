"""How much reason there is, before any context is read, to think that a name hides several things."""

from collections import Counter
from dataclasses import dataclass, replace

from entres_neo4j.mentions.default.chains import Chain
from entres_neo4j.mentions.default.collection import Collection
from entres_neo4j.mentions.default.vocabulary import given_names


@dataclass(frozen=True)
class Doubt:
    """How readily a name is split. Similarities are average cosines between two groups' contexts."""

    whole_at: float  # the name is one thing if, grouped down to this similarity,
    whole_share: float  # one group holds this share of its documents;
    split_at: float  # otherwise groups less similar than this are different things,
    least_words: int  # though one document needs this many telling words to show that by itself


# Unrelated texts are about 0.005 alike, and texts about one thing mostly over 0.1. Less doubt asks for more proof.
GIVEN_NAME = Doubt(whole_at=0.065, whole_share=1.0, split_at=0.065, least_words=0)
STRONG = Doubt(whole_at=0.05, whole_share=0.85, split_at=0.065, least_words=10)
MODERATE = Doubt(whole_at=0.035, whole_share=0.8, split_at=0.06, least_words=20)
MILD = Doubt(whole_at=0.025, whole_share=0.7, split_at=0.035, least_words=30)
SLIGHT = Doubt(whole_at=0.012, whole_share=0.85, split_at=0.012, least_words=30)

COMMON_NAME_BITS = 28.0  # "John Smith" has 25, "Barack Obama" 31
FOCUS_SHARE = 0.5  # a name in this share of the documents is probably what they were gathered by
FOCUS_DOCUMENTS = 20  # even a rare name is tested, once there are this many to test it on


class Usage:
    """How a collection uses its names."""

    def __init__(self, chains: list[Chain], collection: Collection) -> None:
        names = {chain.head.name.key: chain.head.name for chain in chains}
        self._collection = collection
        self._chains = len(chains)
        self._documents = len({chain.head.document for chain in chains})
        self._in_longer_names = Counter(word for key in names if len(key) > 1 for word in set(key))
        self._surnames = Counter(key[-1] for key, name in names.items() if name.personal)

    def doubt(self, namesakes: list[Chain]) -> Doubt | None:
        """None for a name that is taken to mean one thing."""
        name, count = namesakes[0].head.name, len(namesakes)
        if count == 1:
            return None
        word = name.key[0] if len(name.key) == 1 else None
        common = name.personal and self._collection.lexicon.name_bits(name.key) <= COMMON_NAME_BITS
        in_focus = count >= FOCUS_SHARE * self._documents
        if in_focus and common:
            # Two sides of one life can miss each other in a handful of documents.
            return STRONG if count >= FOCUS_DOCUMENTS else replace(STRONG, whole_at=MILD.whole_at)
        if name.key in self._collection.settings or name.is_acronym or any(c.head.name.company for c in namesakes):
            # A country or a news agency can be in every document, but is not then most of what is marked.
            return MODERATE if count >= max(FOCUS_DOCUMENTS, FOCUS_SHARE * self._chains) else None
        if word in given_names() and not in_focus:
            return GIVEN_NAME
        if in_focus and (word or count >= FOCUS_DOCUMENTS):
            return MODERATE
        if common or (word and self._surnames[word] > 1):
            return MILD
        return SLIGHT if word and self._in_longer_names[word] > 1 else None
