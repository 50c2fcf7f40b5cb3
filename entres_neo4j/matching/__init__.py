"""Records in, scored pairs out, with no labels and no settings. Nothing here knows of Neo4j.

`match_all` is a composition of stages, each of which can run on parts of a table and give the same result:

    stage                             works on            how parts combine
    schema.sample_records             any rows            sample the union of the samples
    schema.choose_schema              that sample         (once)
    frequencies.count_tokens          rows by `content`   Frequencies.from_counts adds them up
    keys.find_keys                    any rows            union
    candidates.pairs_of_keys          postings by key     count the repeats of each pair
    sampling.sample_pairs             pairs, by hash      union, at the rates of `sampling_rates`
    learning.learn_mixture, ...       that sample         (once)
    scoring.score_pairs               any pairs           union
    rivals.context_of                 pairs by component  union
    selection.choose_matches          pairs by poorer end union
    selection.choose_near_misses      pairs by poorer end the best few of the union

Any set of records becomes `Profiles` through `table.encode` and the frequencies, and a record's profile does not
depend on the others in the set. The stages number records by rank, which is their order by `Profiles.precedence`;
any numbering in that order gives the same pairs.
"""

from entres_neo4j.matching.explanation import explain_pair
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.pipeline import candidate_keys, match_all, match_new
from entres_neo4j.matching.records import Matches, Records, Stored, Term
from entres_neo4j.matching.searching import search
from entres_neo4j.matching.settings import Settings

__all__ = [
    "Matches",
    "Model",
    "Records",
    "Settings",
    "Stored",
    "Term",
    "candidate_keys",
    "explain_pair",
    "match_all",
    "match_new",
    "search",
]
