"""The latent method's study of rank, window and hardening on the N³ corpora. Redraws the plots in docs/.

python -m benchmarks.coref_latent [SHARED]

It needs no Neo4j: under this method the entities are the connected components of the pairs.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from scipy.stats import wilcoxon

from benchmarks.coref_corpora import CORPORA, authors_f, b_cubed, load, shared_folder
from entres_neo4j.graph.components import component_labels
from entres_neo4j.mentions import Document, match_mentions
from entres_neo4j.mentions.latent import Factorisation, Hardening, Latent
from entres_neo4j.mentions.latent.factors import automatic_rank, closed_form, context_matrix, descend, error
from entres_neo4j.mentions.latent.method import similarity_graph

DOCS = Path(__file__).parent.parent / "docs"
MEASURES = ("authors' F", "B³ F1")
RANKS = (2, 5, 10, 20, 50, 100, 200)
WINDOWS = (1, 2, 3, 4, 6, 8, 12)
BASELINE = Latent(factorisation=Factorisation.NONE)
RANK_100 = Latent(rank=100)

Scores = Callable[[str, Latent], tuple[float, float]]


def plot(scores: Scores, setting: str, values: tuple[Any, ...], lines: dict[str, Latent]) -> None:
    figure = Figure(figsize=(10, 5), layout="constrained")
    for measure, row in enumerate(figure.subplots(len(MEASURES), len(CORPORA), sharey=True, sharex=True)):
        for corpus, axes in zip(CORPORA, row, strict=True):
            for label, base in lines.items():
                ignored = setting == "rank" and base == BASELINE
                points = [scores(corpus, base if ignored else replace(base, **{setting: v}))[measure] for v in values]
                axes.plot(list(map(str, values)), points, "o" if setting == "hardening" else "o-", label=label)
            axes.set(title="" if measure else corpus, xlabel=setting if measure else "")
            axes.grid(alpha=0.3)
        row[0].set_ylabel(MEASURES[measure])
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(lines))
    figure.savefig(DOCS / f"latent-{setting}.png", dpi=80)


def compare_graphs(documents: list[Document]) -> None:
    """Why the scores differ: how many edges each kind of features gives, and how near its optimum the descent ends."""
    matrix, labels = context_matrix(documents, 4), [m.text for document in documents for m in document.mentions]
    print("\n| features | objective | edges |\n|---|---|---|")
    print(f"| baseline | | {similarity_graph(matrix, labels, BASELINE).nnz // 2:,} |")
    for factorise, rank in ((closed_form, 10), (closed_form, 100), (descend, 100)):
        left, right = factorise(matrix, rank, BASELINE.regularisation)
        objective, graph = error(matrix, left, right, BASELINE.regularisation), similarity_graph(left, labels, BASELINE)
        print(f"| {factorise.__name__}, rank {rank} | {objective:,.0f} | {graph.nnz // 2:,} |")


def main() -> None:
    shared = shared_folder(__doc__)
    corpora = {name: load(shared, name) for name in CORPORA}

    @cache
    def scores(corpus: str, settings: Latent) -> tuple[float, float]:
        documents, truth = corpora[corpus]
        matched = match_mentions(documents, settings)
        ends = (matched.pairs[end].to_numpy() for end in ("left", "right"))
        found = dict(zip(matched.mentions["id"], component_labels(len(matched.mentions), *ends), strict=True))
        return authors_f(truth, found), b_cubed(truth, found)

    print("Automatic ranks:", {name: automatic_rank(context_matrix(d, 4)) for name, (d, _) in corpora.items()})
    print("\n| authors' F / B³ F1 |", " | ".join(CORPORA), "|\n|---|---|---|---|")
    for title, settings in {
        "defaults": Latent(),
        "baseline": BASELINE,
        "baseline, no hardening": replace(BASELINE, hardening=Hardening.NONE),
        "rank 10": Latent(rank=10),
        "rank 100, no hardening": replace(RANK_100, hardening=Hardening.NONE),
        "rank 100, gradient descent": replace(RANK_100, factorisation=Factorisation.DESCENT),
        "no label similarity": Latent(labels=False),
    }.items():
        print(f"| {title} |", " | ".join("{:.3f} / {:.3f}".format(*scores(name, settings)) for name in CORPORA), "|")

    compare_graphs(corpora["Reuters-128"][0])

    lines = {"baseline": BASELINE, "rank 10": Latent(rank=10), "rank 100": RANK_100}
    plot(scores, "rank", RANKS, {"baseline": BASELINE, "factorised": Latent()})
    plot(scores, "window", WINDOWS, lines)
    plot(scores, "hardening", tuple(Hardening), lines)

    print(
        "\n| against the baseline | measure | pairs | better in | mean gain | Wilcoxon p |\n|---|---|---|---|---|---|"
    )
    for title in ("rank 10", "rank 100"):
        for at, measure in enumerate(MEASURES):
            gains = [
                scores(name, replace(lines[title], window=window))[at]
                - scores(name, replace(BASELINE, window=window))[at]
                for name in CORPORA
                for window in WINDOWS
            ]
            counted = f"{len(gains)} | {sum(gain > 0 for gain in gains)} | {sum(gains) / len(gains):+.3f}"
            print(f"| {title} | {measure} | {counted} | {wilcoxon(gains).pvalue:.2g} |")


if __name__ == "__main__":
    main()
