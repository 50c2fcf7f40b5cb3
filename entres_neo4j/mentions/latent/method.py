"""The published latent-feature method, from documents to clusters."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array

from entres_neo4j.errors import InputError
from entres_neo4j.mentions.documents import Document
from entres_neo4j.mentions.forest import Evidence, Forest
from entres_neo4j.mentions.latent import factors
from entres_neo4j.mentions.latent.borderflow import border_flow, harden
from entres_neo4j.mentions.latent.labels import Labels
from entres_neo4j.mentions.latent.settings import Factorisation, Latent
from entres_neo4j.mentions.words import Lexicon, language_of, words_of

# The method weighs every pair of mentions and grows a cluster from each, so it has limits that the default has not.
MAX_MENTIONS = 20_000
MAX_EDGES = 20_000_000  # about 1 GB while the graph is built
BLOCK = 256  # rows of similarities held at once
EMPTY = 1e-9  # a row shorter than this is rounding noise, and has no direction


def grow_forest(documents: list[Document], settings: Latent) -> Forest:
    labels = [mention.text for document in documents for mention in document.mentions]
    if len(labels) > MAX_MENTIONS:
        raise InputError(
            f"--method latent takes up to {MAX_MENTIONS:,} mentions, and there are {len(labels):,}. "
            "Use --method default, which has no such limit."
        )
    lexicon = Lexicon(["en", *(language_of(document.text) for document in documents)])
    forest = Forest([lexicon.name_bits(words_of(label)) for label in labels])
    if not labels:
        return forest
    graph = similarity_graph(features(factors.context_matrix(documents, settings.window), settings), labels, settings)
    homes = harden(graph, border_flow(graph), settings.hardening)
    order = np.argsort(homes, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(homes[order])) + 1):
        pull = graph[members][:, members].sum(axis=1) / max(len(members) - 1, 1)
        hub = max(members.tolist(), key=lambda row: forest.bits[row])
        for row, weight in zip(members.tolist(), pull, strict=True):
            if row != hub:
                bits = round(math.log2(2 + weight / settings.threshold), 1)
                forest.attach(row, hub, Evidence(bits, "in one BorderFlow cluster"))
    return forest


def features(matrix: csr_array, settings: Latent) -> np.ndarray | csr_array:
    """L, or for the baseline M."""
    if settings.factorisation == Factorisation.NONE or not matrix.nnz:
        return matrix
    factorise = factors.descend if settings.factorisation == Factorisation.DESCENT else factors.closed_form
    return factorise(matrix, settings.rank or factors.automatic_rank(matrix), settings.regularisation)[0]


def similarity_graph(rows: np.ndarray | csr_array, labels: Sequence[str], settings: Latent) -> csr_array:
    """An edge wherever label similarity times the cosine of two rows reaches the threshold."""
    lengths = np.sqrt((rows * rows).sum(axis=1))
    rows = diags_array((lengths > EMPTY) / np.maximum(lengths, EMPTY)) @ rows
    distinct = sorted(set(labels))
    numbers = {label: number for number, label in enumerate(distinct)}
    label_of = np.array([numbers[label] for label in labels])
    table = Labels(distinct)
    order = np.argsort(label_of, kind="stable")  # so that a block holds few labels
    edges, count = [], 0
    for start in range(0, len(order), BLOCK):
        block = order[start : start + BLOCK]
        weights = rows[block] @ rows.T
        weights = weights if isinstance(weights, np.ndarray) else weights.toarray()
        for label in np.unique(label_of[block]) if settings.labels else ():
            weights[label_of[block] == label] *= table.similarity_to(distinct[label])[label_of]
        kept = (weights >= settings.threshold) & (block[:, None] < np.arange(len(labels)))
        at, other = np.nonzero(kept)
        edges.append((weights[kept], block[at].astype(np.int32), other.astype(np.int32)))
        count += len(at)
        if count > MAX_EDGES:
            raise InputError(
                f"The similarity graph has over {MAX_EDGES:,} edges. Raise --threshold, or use --method default."
            )
    weight, one, two = map(np.concatenate, zip(*edges, strict=True))
    upper = coo_array((weight, (one, two)), shape=(len(labels), len(labels))).tocsr()
    return upper + upper.T
