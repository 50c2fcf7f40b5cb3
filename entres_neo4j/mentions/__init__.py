"""Documents to mentions and scored pairs. Nothing here knows of Neo4j."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from entres_neo4j.mentions import default
from entres_neo4j.mentions.documents import Document, Mention, in_fixed_order, mention_frame
from entres_neo4j.mentions.latent import Latent

__all__ = ["Document", "Latent", "MatchedMentions", "Mention", "match_mentions"]


@dataclass(frozen=True)
class MatchedMentions:
    mentions: pl.DataFrame  # id, document, start, end, text, uri
    information: np.ndarray  # bits, for each row of `mentions`
    pairs: pl.DataFrame  # left, right (rows of `mentions`), score (log2 odds), match, reason
    tolerance: float


def match_mentions(documents: Iterable[Document], method: Latent | None = None) -> MatchedMentions:
    """Finds which mentions stand for one thing: by the default method or, given its settings, the latent one."""
    ordered = in_fixed_order(documents)
    mentions = mention_frame(ordered)
    if method:
        from entres_neo4j.mentions.latent.method import grow_forest  # imports SciPy, which is slow

        forest = grow_forest(ordered, method)
    else:
        forest = default.grow_forest(ordered)
    forest.follow_links(mentions["uri"].to_list())
    tolerance = math.inf if method else default.TOLERANCE
    return MatchedMentions(mentions, np.array(forest.information()), forest.pairs(), tolerance)
