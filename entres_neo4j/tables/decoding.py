"""Bytes to UTF-8."""

import codecs

from entres_neo4j.errors import InputError

SAMPLE_BYTES = 100_000  # thousands of words
USUAL_CODE_PAGE = "cp1252"  # what Excel writes in the Americas and Western Europe
# Any other code page must score this much, and this many times the next reading; closer calls often go wrong.
LEAST_CONFIDENCE = 0.02
LEAST_LEAD = 2

# What spreadsheets and databases export. Every rarer candidate is one more way to misread.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32", "mac-roman", "cp850", "cp874", "cp932", "cp949", "gb18030", "big5"),
    *(f"cp{number}" for number in range(1250, 1258)),
)
_BETWEEN_WORDS = bytes.maketrans(bytes(range(ord("@"))), b" " * ord("@"))


def to_utf8(data: bytes, name: str, encoding: str | None) -> tuple[bytes, list[str]]:
    """The file as UTF-8 without a byte-order mark, and a note when its code page was inferred."""
    chosen = encoding or _detected(data, name)
    try:
        text = data.decode(chosen)
        utf8 = data if chosen == "utf-8" else text.encode()
    except LookupError:
        raise InputError(f"Unknown encoding {chosen!r}. Use a name such as utf-8, utf-16 or cp1252.") from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].decode(chosen, "replace").count("\n") + 1
        raise InputError(
            f"{name}, line {line}: not valid {chosen}. Save it as UTF-8, or give its --encoding."
        ) from None
    if utf8[:8].count(0) > 1:
        raise InputError(f"{name} is not text, or is UTF-16 with no byte-order mark. If so, give --encoding utf-16-le.")
    notes = [] if encoding or chosen.startswith("utf") else [f"{name} was read as {chosen}; --encoding overrides this."]
    return utf8.removeprefix(codecs.BOM_UTF8), notes


def _detected(data: bytes, name: str) -> str:
    import chardet

    words = _telling_words(data)
    sample = b" ".join([*words, b""])
    best, *others = chardet.detect_all(
        sample if words else b"", ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False
    )
    chosen = best["encoding"] or "utf-8"
    if chosen.startswith("utf"):
        return chosen
    if 2 * sum(word.decode(errors="ignore").encode() == word for word in words) > len(words):
        raise InputError(f"{name} mixes UTF-8 with another encoding. Save all of it as UTF-8.")
    for other in others:
        rival = other["encoding"] or chosen
        if word := next((w for w in words if w.decode(chosen, "replace") != w.decode(rival, "replace")), None):
            clear = best["confidence"] >= max(LEAST_CONFIDENCE, LEAST_LEAD * other["confidence"])
            if clear or chosen == USUAL_CODE_PAGE:
                break
            raise InputError(
                f"The encoding of {name} is unclear: {word.decode(chosen, 'replace')!r} in {chosen} is "
                f"{word.decode(rival, 'replace')!r} in {rival}. Save it as UTF-8, or give its --encoding."
            )
    return chosen


def _telling_words(data: bytes) -> list[bytes]:
    """The first words that are not ASCII. Ids, numbers and addresses would drown them in a table."""
    starts = (start for start in range(0, len(data), SAMPLE_BYTES) if not data[start : start + SAMPLE_BYTES].isascii())
    start = next(starts, 0)
    words = data[start : start + 2 * SAMPLE_BYTES].translate(_BETWEEN_WORDS).split()
    if start + 2 * SAMPLE_BYTES < len(data) and len(words) > 1:
        words.pop()  # it may end inside a character
    return [word for word in words if not word.isascii()]
