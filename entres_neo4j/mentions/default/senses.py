"""Whether the documents that use one name mean one thing by it and, if not, which mean the same.

Contexts alone cannot say: a country turns up under as many topics as a hundred namesakes do. So the name and its
use decide how much doubt there is, and the contexts then have to show groups that share next to nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from entres_neo4j.mentions.default import vocabulary as listed
from entres_neo4j.mentions.default.chains import Chain, fullness
from entres_neo4j.mentions.default.collection import Collection
from entres_neo4j.mentions.default.contexts import Contexts, Vector, log_odds, similarity, spread
from entres_neo4j.mentions.default.doubt import Doubt, Usage
from entres_neo4j.mentions.default.names import Name, Words
from entres_neo4j.mentions.forest import Evidence, Forest

if TYPE_CHECKING:
    from scipy.sparse import csr_array


CLUSTERED_AT_ONCE = 2_000  # chains; the rest join the nearest group, which bounds the similarity matrix
MAX_ROUNDS = 10  # of clustering those that joined none
AGAINST_A_GROUP = 2  # half the words will do where others show that texts about the thing do share words
SAME_NAME_BITS = 7.0
SHARED_NAME_BITS = 3.0  # what the name alone is worth once it is known to be shared
NEAR_MISS_SHARE = 0.6  # of the similarity at which two groups would have joined


@dataclass(slots=True)
class Sense:
    """The chains that mean one thing by one name. The first has the fullest form of it."""

    chains: list[Chain]

    @property
    def name(self) -> Name:
        return self.chains[0].head.name

    @property
    def row(self) -> int:
        return self.chains[0].head.row


def find_senses(chains: list[Chain], collection: Collection, contexts: Contexts, forest: Forest) -> list[Sense]:
    by_name: defaultdict[Words, list[Chain]] = defaultdict(list)
    for chain in chains:
        if not chain.head.name.anaphor:
            by_name[chain.head.name.key].append(chain)
    usage = Usage(chains, collection)

    senses = []
    for namesakes in by_name.values():
        doubt = usage.doubt(namesakes)
        groups = _by_context(namesakes, contexts, doubt) if doubt else [namesakes]
        for trait in TRAITS:
            groups = [part for group in groups for part in _by_trait(group, trait, contexts)]
        found = [Sense(sorted(group, key=lambda c: fullness(c.head.name), reverse=True)) for group in groups]
        for sense in found:
            _attach(sense, contexts, forest, shared=len(found) > 1)
        if doubt and len(found) > 1:
            _note_near_misses(found, contexts, doubt, forest)
        senses += found
    return senses


def _by_context(namesakes: list[Chain], contexts: Contexts, doubt: Doubt) -> list[list[Chain]]:
    sample = spread(namesakes, CLUSTERED_AT_ONCE)
    loose = _cluster(sample, contexts, doubt.whole_at)[0]
    if len(loose) >= doubt.whole_share * len(sample):
        return [namesakes]

    groups: list[list[Chain]] = []
    left = namesakes
    for _ in range(MAX_ROUNDS):
        if left:
            sample = spread(left, CLUSTERED_AT_ONCE)
            found = _cluster(sample, contexts, doubt.split_at)
            taken = {chain.head.row for chain in sample}
            left = _join_nearest([c for c in left if c.head.row not in taken], found, contexts, doubt.split_at)
            groups += found
    main, *others = [*groups, *([chain] for chain in left)]
    if any(len(group) > 1 for group in others):
        return [main, *others]
    # No second group shows that the name is shared, and a few words are too little to show it alone.
    least = doubt.least_words / (AGAINST_A_GROUP if len(main) > 1 else 1)
    thin = [chain for (chain,) in others if len(contexts.of(chain).words) < least]
    return [main + thin, *([chain] for (chain,) in others if len(contexts.of(chain).words) >= least)]


def _cluster(chains: Sequence[Chain], contexts: Contexts, least: float) -> list[list[Chain]]:
    """Average-link groups, the largest first."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(chains) == 1:
        return [list(chains)]
    (vectors,) = _matrices([contexts.of(chain) for chain in chains])
    distances = 1 - (vectors @ vectors.T).toarray()[np.triu_indices(len(chains), 1)].clip(0, 1)
    groups = defaultdict(list)
    for chain, label in zip(chains, fcluster(linkage(distances, "average"), 1 - least, "distance"), strict=True):
        groups[label].append(chain)
    return sorted(groups.values(), key=len, reverse=True)


def _join_nearest(chains: list[Chain], groups: list[list[Chain]], contexts: Contexts, least: float) -> list[Chain]:
    """Adds each chain to its most similar group, and returns those that are not similar enough to any."""
    if not chains:
        return []
    vectors, means = _matrices([contexts.of(chain) for chain in chains], [contexts.mean(group) for group in groups])
    left: list[Chain] = []
    for start in range(0, len(chains), CLUSTERED_AT_ONCE):
        block = (vectors[start : start + CLUSTERED_AT_ONCE] @ means.T).toarray()
        for chain, similar in zip(chains[start : start + CLUSTERED_AT_ONCE], block, strict=True):
            (groups[similar.argmax()] if similar.max() >= least else left).append(chain)
    return left


def _matrices(*stacks: list[Vector]) -> list["csr_array"]:
    from scipy.sparse import csr_array

    width = 1 + max((int(vector.words[-1]) for stack in stacks for vector in stack if len(vector.words)), default=0)
    return [
        csr_array(
            (
                np.concatenate([vector.weights for vector in stack]),
                np.concatenate([vector.words for vector in stack]),
                np.cumsum([0, *(len(vector.words) for vector in stack)]),
            ),
            shape=(len(stack), width),
        )
        for stack in stacks
    ]


def _sex(chain: Chain) -> str:
    address = chain.head.name.address
    return "f" if address in listed.FEMALE_ADDRESS else "m" if address in listed.MALE_ADDRESS else ""


# Chains that state different values of one of these are different things, whatever their contexts.
TRAITS: list[Callable[[Chain], str]] = [
    lambda chain: next((o.mention.uri for o in chain.occurrences if o.mention.uri), ""),
    lambda chain: chain.head.name.initials,
    lambda chain: chain.head.name.generation,
    _sex,
]


def _by_trait(group: list[Chain], trait: Callable[[Chain], str], contexts: Contexts) -> list[list[Chain]]:
    stated = defaultdict(list)
    for chain in group:
        stated[trait(chain)].append(chain)
    silent = stated.pop("", [])
    if len(stated) < 2:
        return [group]
    parts = sorted(stated.values(), key=len, reverse=True)
    _join_nearest(silent, parts[:CLUSTERED_AT_ONCE], contexts, least=0.0)
    return parts


def _attach(sense: Sense, contexts: Contexts, forest: Forest, shared: bool) -> None:
    evidence = Evidence(SAME_NAME_BITS, "the same name, with no sign that it is shared")
    mean = contexts.mean(sense.chains) if shared and len(sense.chains) > 1 else None
    for chain in sense.chains[1:]:
        if mean is not None:
            bits = SHARED_NAME_BITS + max(log_odds(similarity(contexts.of(chain), mean)), 0.0)
            evidence = Evidence(round(bits), "a name that several things share, in a similar context")
        forest.attach(chain.head.row, sense.row, evidence)


def _note_near_misses(senses: list[Sense], contexts: Contexts, doubt: Doubt, forest: Forest) -> None:
    senses = senses[:CLUSTERED_AT_ONCE]
    (means,) = _matrices([contexts.mean(sense.chains) for sense in senses])
    for sense, similar in zip(senses, np.tril((means @ means.T).toarray(), -1), strict=True):
        if NEAR_MISS_SHARE * doubt.split_at <= similar.max() < doubt.split_at:
            bits = round(log_odds(similar.max()) - log_odds(doubt.split_at), 1)
            forest.doubt(sense.row, senses[similar.argmax()].row, Evidence(bits, "the same name, in another context"))
