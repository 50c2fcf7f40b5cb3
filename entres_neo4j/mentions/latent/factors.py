"""The context matrix M, and its factorisation M ≈ LRᵀ that minimises ‖M − LRᵀ‖² + (λ/2)(‖L‖² + ‖R‖²)."""

from bisect import bisect_left, bisect_right

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.linalg import svds

from entres_neo4j.mentions.documents import Document
from entres_neo4j.mentions.words import WORD, language_of, normal, stop_words

HIGHEST_AUTOMATIC_RANK = 100  # the highest that the method's authors tried
MAX_STEPS = 2_000
SETTLED = 1e-6  # the descent stops when a step lowers the error by less than this share


def context_matrix(documents: list[Document], window: int) -> csr_array:
    """Mentions by words: counts within `window` tokens, once stop words and punctuation are dropped."""
    columns: dict[str, int] = {}
    cells, row = [], 0
    for document in documents:
        dropped = stop_words(language_of(document.text))
        tokens = [token for token in WORD.finditer(document.text) if normal(token[0]) not in dropped]
        for mention in document.mentions:
            before = bisect_right(tokens, mention.start, key=lambda token: token.end())
            after = bisect_left(tokens, mention.end, key=lambda token: token.start())
            for token in tokens[max(before - window, 0) : before] + tokens[after : after + window]:
                cells.append((row, columns.setdefault(normal(token[0]), len(columns))))
            row += 1
    places = np.array(cells, np.int64).reshape(-1, 2).T
    return coo_array((np.ones(len(cells)), tuple(places)), shape=(row, max(len(columns), 1))).tocsr()


def closed_form(matrix: csr_array, rank: int, regularisation: float) -> tuple[np.ndarray, np.ndarray]:
    """The optimum: the truncated SVD with each singular value lowered by λ/2, shared equally by L and R."""
    left, values, right = _svd(matrix, rank)
    scale = np.sqrt(np.maximum(values - regularisation / 2, 0))
    return left * scale, right.T * scale


def descend(matrix: csr_array, rank: int, regularisation: float) -> tuple[np.ndarray, np.ndarray]:
    """Gradient descent from random entries in [0, max M]. Each step is as long as the curvature safely allows."""
    random = np.random.default_rng(0)
    left, right = (random.uniform(0, matrix.max(), (size, rank)) for size in matrix.shape)
    last = np.inf
    for _ in range(MAX_STEPS):
        left = _step(matrix, left, right, regularisation)
        right = _step(matrix.T, right, left, regularisation)
        now = error(matrix, left, right, regularisation)
        if last - now <= SETTLED * now:
            break
        last = now
    return left, right


def _step(matrix: csr_array, moving: np.ndarray, fixed: np.ndarray, regularisation: float) -> np.ndarray:
    gram = fixed.T @ fixed
    gradient = 2 * (moving @ gram - matrix @ fixed) + regularisation * moving
    return moving - gradient / (2 * np.linalg.eigvalsh(gram)[-1] + regularisation or 1.0)


def error(matrix: csr_array, left: np.ndarray, right: np.ndarray, regularisation: float) -> float:
    """The objective, without ever forming LRᵀ."""
    residue = (matrix.data**2).sum() - 2 * np.vdot(left, matrix @ right) + np.vdot(left.T @ left, right.T @ right)
    return float(residue + regularisation / 2 * (np.vdot(left, left) + np.vdot(right, right)))


def automatic_rank(matrix: csr_array) -> int:
    """Parallel analysis: how many singular values exceed those of the same words dealt to mentions at random."""
    counted = matrix.tocoo()
    rows, columns = (np.repeat(axis, counted.data.astype(int)) for axis in counted.coords)
    dealt = coo_array((np.ones(len(rows)), (np.random.default_rng(0).permutation(rows), columns)), matrix.shape)
    real, chance = (_svd(m, HIGHEST_AUTOMATIC_RANK)[1] for m in (matrix, dealt.tocsr()))
    return max(int((real > chance).sum()), 2)  # at rank 1 every cosine is 1


def _svd(matrix: csr_array, rank: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if min(matrix.shape) <= 2 * rank or not matrix.nnz:  # too narrow for the iterative solver
        left, values, right = np.linalg.svd(matrix.toarray(), full_matrices=False)
    else:
        left, values, right = svds(matrix, rank, v0=np.random.default_rng(0).random(min(matrix.shape)))
    order = np.argsort(-values, kind="stable")[:rank]
    return left[:, order], values[order], right[order]
