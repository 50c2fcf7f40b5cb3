"""Finds the mentions in unmarked text with a pretrained named-entity model. Needs the `ner` extra."""

from dataclasses import replace
from typing import Any

from entres_neo4j.errors import InputError
from entres_neo4j.mentions.documents import MAX_MENTION_CHARACTERS, Document, mark
from entres_neo4j.progress import Progress

DEFAULT_MODEL = "dslim/bert-base-NER"  # English, MIT licence
OVERLAP = 64  # tokens that neighbouring windows of a long text share, so that no name is cut in two
LEAST_CONFIDENCE = 0.5


def find_mentions(documents: list[Document], model: str, progress: Progress) -> list[Document]:
    recognise = _load(model)
    found = []
    with progress.task("Finding mentions", len(documents)) as advance:
        for document in documents:
            spans = {
                _trimmed(document.text, int(entity["start"]), int(entity["end"]))
                for entity in (recognise(document.text) if document.text.strip() else [])
                if entity["score"] >= LEAST_CONFIDENCE
            }
            kept = sorted((start, end) for start, end in spans if 0 < end - start <= MAX_MENTION_CHARACTERS)
            found.append(replace(document, mentions=tuple(mark(document, *span) for span in kept)))
            advance(1)
    return found


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Some tokenisers count the space before a word as part of it."""
    return end - len(text[start:end].lstrip()), end


def _load(model: str) -> Any:
    try:
        import torch  # noqa: F401  (transformers imports without it, and fails later)
        from transformers import logging, pipeline
    except ImportError:
        raise InputError(
            "These documents mark no mentions, and finding them needs a model. "
            "Run `pip install '.[ner]'` in entres's folder, or give JSON Lines or NIF with marked mentions."
        ) from None
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return pipeline("token-classification", model=model, aggregation_strategy="first", stride=OVERLAP)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(
            f"The model {model!r} could not be loaded: {cause} "
            "Its first use needs the network. --ner-model takes a name on the Hugging Face Hub, or a folder."
        ) from None
