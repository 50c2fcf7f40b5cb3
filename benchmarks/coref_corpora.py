"""What the co-reference benchmarks share: the corpora, the measures, and a run of the real command."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import uuid
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path

from entres_neo4j.mentions import Document
from entres_neo4j.mentions.reading import read_documents

CORPORA = {"News-100": "n3-news-100", "Reuters-128": "n3-reuters-128", "RSS-500": "n3-rss-500"}
ENTRES = Path(sys.executable).with_name("entres")

Labels = Mapping[str, Hashable]  # an entity for each mention id


def shared_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", type=Path, nargs="?", default=Path("../shared"))
    return parser.parse_args().shared


def load(shared: Path, corpus: str) -> tuple[list[Document], dict[str, str]]:
    folder = shared / "data" / "text" / CORPORA[corpus]
    return read_documents([folder / "documents.jsonl"]), column(folder / "truth.csv", "entity")


def column(path: Path, name: str) -> dict[str, str]:
    with path.open(encoding="utf-8", newline="") as file:
        return {row["id"]: row[name] for row in csv.DictReader(file)}


def save(documents: Iterable[Document], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for document in documents:
            mentions = [{"id": m.id, "start": m.start, "end": m.end} for m in document.mentions]
            print(json.dumps({"id": document.id, "text": document.text, "mentions": mentions}), file=file)


def coref(documents: Iterable[Document], *options: str) -> dict[str, str]:
    """The entities that `entres coref` finds, in a project made and dropped for the purpose."""
    project = ["--project", f"benchmark-{uuid.uuid4().hex[:8]}"]
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "documents.jsonl"), Path(folder, "mentions.csv")
        save(documents, given)
        try:
            subprocess.run(
                [ENTRES, "coref", given, "--out", found, *project, *options], check=True, capture_output=True
            )
        finally:
            subprocess.run([ENTRES, "drop", "--yes", *project], check=False, capture_output=True)
        return column(found, "entity_id")


def harmonic(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall)


def b_cubed(truth: Labels, found: Labels) -> float:
    """B³ F1 over the mentions of `truth`."""
    true_sizes, found_sizes = Counter(truth.values()), Counter(found[mention] for mention in truth)
    overlaps = Counter((entity, found[mention]) for mention, entity in truth.items())
    precision = sum(n * n / found_sizes[cluster] for (_, cluster), n in overlaps.items())
    recall = sum(n * n / true_sizes[entity] for (entity, _), n in overlaps.items())
    return harmonic(precision, recall) / len(truth)


def authors_f(truth: Labels, found: Labels) -> float:
    """Each entity picks the cluster with most of its mentions, and scores only if it is that cluster's commonest."""
    by_entity: defaultdict[Hashable, Counter[Hashable]] = defaultdict(Counter)
    by_cluster: defaultdict[Hashable, Counter[Hashable]] = defaultdict(Counter)
    for mention, entity in truth.items():
        by_entity[entity][found[mention]] += 1
        by_cluster[found[mention]][entity] += 1
    right = claimed = 0
    for entity, overlaps in by_entity.items():
        _, _, pick = max(((n, -by_cluster[c].total(), c) for c, n in overlaps.items()), key=lambda option: option[:2])
        if by_cluster[pick].most_common(1)[0][0] == entity:
            right += overlaps[pick]
            claimed += by_cluster[pick].total()
    return harmonic(right / claimed, right / len(truth))
