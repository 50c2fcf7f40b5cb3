"""The default method: names inside each document, then each name's senses, then variants of names."""

from entres_neo4j.mentions.default.chains import find_chains
from entres_neo4j.mentions.default.collection import Collection
from entres_neo4j.mentions.default.contexts import Contexts
from entres_neo4j.mentions.default.senses import find_senses
from entres_neo4j.mentions.default.variants import join_variants
from entres_neo4j.mentions.documents import Document
from entres_neo4j.mentions.forest import Forest

# Less than the commonest given name carries, so "Smith" never pulls "Mary Smith" after it.
TOLERANCE = 5.0


def grow_forest(documents: list[Document]) -> Forest:
    collection = Collection(documents)
    contexts = Contexts(collection)
    forest = Forest([collection.lexicon.name_bits(occurrence.name.words) for occurrence in collection.occurrences])
    chains = find_chains(collection, forest)
    senses = find_senses(chains, collection, contexts, forest)
    join_variants(senses, collection, contexts, forest)
    return forest
