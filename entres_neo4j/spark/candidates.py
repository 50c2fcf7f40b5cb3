"""From records to their keys, from keys to pairs, and each pair to a part that holds both of its records."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from entres_neo4j.matching import Records
from entres_neo4j.matching.arrays import pack, unpack
from entres_neo4j.matching.candidates import Candidates, find_candidates, postings_of
from entres_neo4j.matching.pipeline import filed_postings
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.searching import word_postings
from entres_neo4j.spark.outlines import Outline, facts_of, home_of, records_of
from entres_neo4j.spark.parts import Parcel, Part, Parts


@dataclass(frozen=True)
class Found:
    homes: Parts  # the "records", with their facts and `_information`; and by key, "postings" and "words"
    neighbourhoods: Parts  # see `neighbourhood`


def find(homes: Parts, profiles_of: Callable[[Records], Profiles], columns: Sequence[str], link: bool) -> Found:
    count = homes.count

    def profiled(part: Part) -> Iterator[Parcel]:
        rows = part["records"].sort("_number")
        profiles = profiles_of(records_of(rows, columns))
        facts = facts_of(profiles, rows["_number"].to_numpy(), part.index, link)
        yield Parcel("records", rows.hstack(facts).with_columns(_information=profiles.information), part.index)
        facts = facts[profiles.order]
        for name, postings, carried in (
            ("postings", postings_of(profiles), ("_address", "_precedence", "_origin", "_copies")),
            ("words", word_postings(profiles), ("_address",)),
        ):
            keys, ranks = unpack(postings)
            yield Parcel(name, facts.select(carried)[ranks].with_columns(key=keys), keys % count)
        copies = find_candidates(profiles, np.empty(0, np.uint64), link)
        ends = {"left": facts["_address"].gather(copies.poorer), "right": facts["_address"].gather(copies.richer)}
        yield Parcel("pairs", pl.DataFrame({**ends, "shared": copies.shared}), part.index)

    def paired(part: Part) -> Iterator[Parcel]:
        holders, postings = _holders(part)
        found = find_candidates(holders.as_profiles, postings, link)
        pairs = holders.pairs(found.poorer, found.richer, shared=found.shared)
        yield Parcel("pairs", pairs, home_of(pairs["left"]))
        wanted = pairs.select(_address="right", asker=home_of(pairs["left"])).unique()
        wanted = wanted.filter(wanted["asker"].to_numpy() != home_of(wanted["_address"]))
        yield Parcel("wanted", wanted, home_of(wanted["_address"]))

    keyed = homes.send(profiled)
    pairs = keyed + keyed.send(paired)
    return Found(keyed, pairs + pairs.send(_lend))


def _lend(part: Part) -> Iterator[Parcel]:
    wanted, own = part["wanted"].unique(), Outline(part["records"])
    yield Parcel("lent", own.rows[own.ranks_of(wanted["_address"])], wanted["asker"].to_numpy())


def neighbourhood(part: Part) -> tuple[Outline, Candidates]:
    """A home's records with the richer ones that they are paired with, and those pairs."""
    outline = Outline(pl.concat([part["records"], part["lent"]]))
    return outline, outline.candidates(part["pairs"])


def filed(part: Part) -> pl.DataFrame:
    """What the candidate index keeps of a part's keys: rows of key and number."""
    holders, postings = _holders(part)
    numbers = unpack(holders["_address"])[1]
    keys, ranks = unpack(filed_postings(postings, np.empty(0, np.uint64)))
    words = part["words"]
    words = words.select("key", number=unpack(words["_address"].to_numpy())[1])
    return pl.concat([pl.DataFrame({"key": keys, "number": numbers[ranks]}), words]).unique()


def _holders(part: Part) -> tuple[Outline, np.ndarray]:
    """The holders of a part's keys, and their sorted postings. Copies were paired at home, so none is informative."""
    postings = part["postings"]
    holders = Outline(postings.with_columns(_content=0, _informative=False))
    return holders, np.sort(pack(postings["key"].to_numpy(), holders.ranks_of(postings["_address"])))
