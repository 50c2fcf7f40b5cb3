"""Brings each connected component into one part. This only places work: entities are derived in Cypher."""

from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from entres_neo4j.graph.components import component_labels
from entres_neo4j.spark.outlines import home_of
from entres_neo4j.spark.parts import Parcel, Part, Parts, spread


def by_component(homes: Parts, edges: Parts, carried: Callable[[pl.DataFrame], pl.DataFrame]) -> Parts:
    """What is `carried` of all "records", with the "edges", which wait at the homes of their left ends."""
    count = homes.count
    stars = edges.send(lambda part: _contracted(part["edges"]))
    while not all(stars.ask(_is_settled)):
        stars = stars.send(lambda part: _contracted(part["stars"]))

    def gathered(part: Part) -> Iterator[Parcel]:
        labels = part["stars"].unique()

        def places(addresses: pl.Series) -> np.ndarray:
            return spread(addresses.replace(labels["left"], labels["right"]).to_numpy(), count)

        labels = labels.filter(home_of(labels["left"]) == part.index)
        records, edges = part["records"], part["edges"]
        yield Parcel("records", carried(records), places(records["_address"]))
        yield Parcel("edges", edges, places(edges["left"]))

    return (homes + edges + stars).send(gathered)


def _contracted(edges: pl.DataFrame) -> Iterator[Parcel]:
    """Ties each end to the lowest address that these edges connect it with, and tells the homes of both."""
    addresses, ends = np.unique(np.concatenate([edges["left"], edges["right"]]), return_inverse=True)
    lowest = addresses[component_labels(len(addresses), *np.split(ends, 2))]
    stars = pl.DataFrame({"left": addresses, "right": lowest}).filter(addresses != lowest)
    yield Parcel("stars", pl.concat([stars, stars]), np.append(home_of(stars["left"]), home_of(stars["right"])))


def _is_settled(part: Part) -> bool:
    """Whether each of this home's records that is tied to a lower one is tied to nothing else."""
    stars = part["stars"].unique()
    tied = stars["left"].filter(home_of(stars["left"]) == part.index)
    return tied.n_unique() == len(tied) and not stars["right"].is_in(tied.implode()).any()
