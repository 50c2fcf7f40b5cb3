"""Whether a table that is written as (:Person) nodes and adopted resolves as its file does.

python -m benchmarks.adopt [SHARED] [--table febrl3]

It refuses a database that has Person nodes already, and removes its own.
"""

import argparse
import sys
import uuid
from contextlib import suppress
from pathlib import Path

import polars as pl

from entres_neo4j import InputError, Resolver


def outcome(resolver: Resolver, truth: Path) -> tuple[dict[str, float], set[frozenset[str]]]:
    members = resolver.export(polars=True).group_by("entity_id").agg("id")["id"]
    return resolver.evaluate(truth), set(map(frozenset, members.to_list()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--table", default="febrl3")
    arguments = parser.parse_args()
    folder, name = arguments.shared / "data/records" / arguments.table, uuid.uuid4().hex
    rows = pl.read_csv(folder / "records.csv", infer_schema=False).to_dicts()
    with Resolver(f"file-{name}") as file, Resolver(f"nodes-{name}") as nodes, nodes.database.session() as session:
        if session.run("MATCH (n:Person) RETURN n LIMIT 1").value():
            sys.exit("This database has Person nodes of its own. Use another.")
        made = session.run("UNWIND $rows AS row CREATE (n:Person) SET n = row RETURN elementId(n)", rows=rows).value()
        try:
            file.load(folder / "records.csv", source="Person")  # the same keys, by which the matcher samples
            nodes.adopt("Person", id_property="id")
            outcomes = {"file": outcome(file, folder / "truth.csv"), "nodes": outcome(nodes, folder / "truth.csv")}
        finally:
            session.run("UNWIND $made AS id MATCH (n:Person) WHERE elementId(n) = id DETACH DELETE n", made=made)
            for resolver in (file, nodes):
                with suppress(InputError):  # it was never made
                    resolver.drop()
    for way, (scores, entities) in outcomes.items():
        measures = "  ".join(f"{measure} {scores[measure]:.4f}" for measure in ("precision", "recall", "f1"))
        print(f"{way:<5}  {len(entities):,} entities  {measures}")
    if outcomes["file"][1] != outcomes["nodes"][1]:
        sys.exit("The entities differ.")
    print("The entities are the same.")


if __name__ == "__main__":
    main()
