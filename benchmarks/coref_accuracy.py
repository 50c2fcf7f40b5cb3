"""Accuracy of `entres coref` on the N³ corpora, and on corpora made from them in which one name hides several things.

python -m benchmarks.coref_accuracy [SHARED]
"""

from collections import Counter
from dataclasses import replace

from benchmarks.coref_corpora import CORPORA, authors_f, b_cubed, coref, load, shared_folder
from entres_neo4j.mentions import Document
from entres_neo4j.mentions.documents import mark

PSEUDONYM = "John Smith"
# Things from News-100 that are given the one name. A document goes to the first of them that it mentions.
CONFLATED = {
    "four things": ["Tiger_Woods", "Barack_Obama", "Volkswagen", "Golf_von_Aden"],
    "skewed": ["Winfried_Schäfer", "Boris_Becker", "Richard_Phillips", "Martin_Kaymer", "Volkswagen", "BP", "Ebay"],
    "Tiger Woods alone": ["Tiger_Woods"],
    "Martin Kaymer alone": ["Martin_Kaymer"],
    "Barack Obama alone": ["Barack_Obama"],
    "BP alone": ["BP"],
}
NAMESAKES = 35


def renamed(
    documents: list[Document], truth: dict[str, str], entities: list[str]
) -> tuple[list[Document], dict[str, str]]:
    """The documents that mention these entities, with the pseudonym for each mention and only its first use marked."""
    corpus, answers = [], {}
    for document in documents:
        present = {truth[mention.id] for mention in document.mentions}
        if entity := next((entity for entity in entities if entity in present), None):
            first, *others = (mention for mention in document.mentions if truth[mention.id] == entity)
            text = document.text
            for mention in reversed(others):
                text = text[: mention.start] + PSEUDONYM.split()[-1] + text[mention.end :]
            changed = Document(document.id, text[: first.start] + PSEUDONYM + text[first.end :])
            mention = mark(changed, first.start, first.start + len(PSEUDONYM))
            corpus.append(replace(changed, mentions=(mention,)))
            answers[mention.id] = entity
    return corpus, answers


def main() -> None:
    shared = shared_folder(__doc__)
    corpora = {name: load(shared, name) for name in CORPORA}
    print("| corpus | method | B³ F1 | authors' F |\n|---|---|---|---|")
    for name, (documents, truth) in corpora.items():
        labels = {mention.id: mention.text for document in documents for mention in document.mentions}
        results = {"same label": labels, "default": coref(documents), "latent": coref(documents, "--method", "latent")}
        parts = {name: truth, f'{name}, bare "Golf"': {id: e for id, e in truth.items() if labels[id] == "Golf"}}
        for title, part in parts.items():
            for method, found in results.items() if part else ():
                print(f"| {title} | {method} | {b_cubed(part, found):.3f} | {authors_f(part, found):.3f} |")

    uris = {uri.rpartition("/")[2]: uri for uri in corpora["News-100"][1].values()}
    cases = [(f"News-100, {title}", "News-100", [uris[name] for name in names]) for title, names in CONFLATED.items()]
    for name in ("Reuters-128", "RSS-500"):
        documents, truth = corpora[name]
        counts = Counter(truth[d.mentions[0].id] for d in documents if d.mentions)
        cases.append((f"{name}, first-named things", name, [entity for entity, _ in counts.most_common(NAMESAKES)]))
    print("\n| one name for | documents | things | found | B³ F1 | all as one |\n|---|---|---|---|---|---|")
    for title, name, entities in cases:
        documents, truth = renamed(*corpora[name], entities)
        found = coref(documents)
        counted = f"{len(documents)} | {len(set(truth.values()))} | {len(set(found.values()))}"
        print(f"| {title} | {counted} | {b_cubed(truth, found):.3f} | {b_cubed(truth, dict.fromkeys(truth)):.3f} |")


if __name__ == "__main__":
    main()
