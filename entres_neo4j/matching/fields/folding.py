"""Text reduced to lower-case ASCII words, and the words that stand for a missing value."""

import re
import string
import zlib
from collections.abc import Callable, Iterable

import polars as pl
from anyascii import anyascii

# Longer values keep their start and a checksum, so that comparing them takes bounded time.
LONGEST = 1000

# Blanks in most columns, yet also people's names.
NAMES_OR_BLANKS = frozenset({"na", "nan", "nil", "null"})
_BLANKS = """
    n a, n d, n k, k a, none, unk, unknown, not known, missing, blank, empty, undefined, unspecified, not specified,
    not available, unavailable, not applicable, not provided, not given, not stated, not listed, not set, no data,
    no name, noname, no email, no phone, no address, no value, tbd, tba, tbc, redacted, withheld, anonymous, fnu, lnu,
    nmn, no fixed abode, unknown unknown, unbekannt, keine angabe, inconnu, inconnue, desconocido, desconhecido,
    sconosciuto, onbekend, neizvestno, net dannykh, xx, xxx, xxxx, xxxxx, xxxxxx
"""
PLACEHOLDERS = NAMES_OR_BLANKS | {phrase.strip() for phrase in _BLANKS.split(",")}
_FILLER = re.compile(r"0{2,}|9{4,}|x{2,}")

_KEPT = (string.ascii_letters + string.digits).encode()
_TO_WORDS = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256)).lower()
_NOT_KEPT = bytes(byte for byte in range(256) if byte not in _KEPT)
# Han and Hangul are written without spaces, a syllable to a character.
SYLLABLE = "[\u3400-\u9fff\uac00-\ud7a3]"
_RUN = re.compile(f"{SYLLABLE}+")
# Marks that come and go, and that transliteration would spell out: trade marks, and Hebrew and Arabic vowels.
_MARKS = re.compile("[™®©℠\u05b0-\u05bd\u0640\u064b-\u0652]")


def _spaced(run: re.Match[str]) -> str:
    """Up to three syllables are a name, such as Beijing; in a longer run, each has to serve as a word."""
    return f" {run[0] if len(run[0]) <= 3 else ' '.join(run[0])} "


def to_ascii(value: str) -> str:
    return value if value.isascii() else anyascii(_RUN.sub(_spaced, _MARKS.sub("", value)))


def words_of(value: str) -> list[str]:
    """The words of a value, without case, accents or punctuation. An apostrophe does not end a word."""
    words = to_ascii(value).encode().translate(_TO_WORDS, b"'`").decode().split()
    if words or value.isascii():
        return words
    # Some letters have no transliteration; they still tell one value from another.
    return re.findall(r"[^\W_]+", value.casefold())


def compact(value: str) -> str:
    """The letters and digits of a value, with nothing between them."""
    return to_ascii(value).encode().translate(_TO_WORDS, _NOT_KEPT).decode() or "".join(words_of(value))


def is_placeholder(folded: str) -> bool:
    return not folded or folded in PLACEHOLDERS or (folded[0] in "09x" and _FILLER.fullmatch(folded) is not None)


def is_name(value: str, folded: str) -> bool:
    """Whether a word that is a blank as "NA" or "null" is written as a name: "Na", "Null" or in another script."""
    return folded in NAMES_OR_BLANKS and (value.istitle() or not value.isascii())


def bounded(value: str) -> str:
    if len(value) <= LONGEST:
        return value
    return f"{value[:LONGEST].rstrip()} {zlib.crc32(value.encode()):08x}"


def informative(folded: str) -> str | None:
    return None if is_placeholder(folded) else bounded(folded)


def fold(value: str) -> str | None:
    """A value's words, or None when it is a placeholder."""
    folded = " ".join(words_of(value))
    return informative(folded) or (folded if not value.isascii() and is_name(value, folded) else None)


def plain_words(special: Iterable[str] = ()) -> Callable[[pl.Expr], pl.Expr]:
    """A shortcut for values that only need lower case: words of letters, none of them special."""
    padded = [f" {word} " for word in special]

    def shortcut(raw: pl.Expr) -> pl.Expr:
        lower = raw.str.to_lowercase()
        plain = raw.str.contains("^[a-wyzA-WYZ][a-zA-Z]*(?: [a-zA-Z]+)*$") & (raw.str.len_bytes() <= LONGEST)
        plain &= ~lower.is_in(list(PLACEHOLDERS))
        if padded:
            plain &= ~(" " + lower + " ").str.contains_any(padded)
        return pl.when(plain).then(lower)

    return shortcut


def ascii_words(raw: pl.Expr) -> pl.Expr:
    """A shortcut to `fold` for ASCII values without apostrophes."""
    folded = raw.str.to_lowercase().str.replace_all("[^a-z0-9 ]", " ").str.replace_all("  +", " ").str.strip_chars()
    plain = ~raw.str.contains(r"[^\x00-\x7f]|['`]") & (raw.str.len_bytes() <= LONGEST) & raw.str.contains("[a-wA-W]")
    return pl.when(plain & ~folded.is_in(list(PLACEHOLDERS))).then(folded)


def abbreviations(table: str) -> dict[str, str]:
    """Reads "short long long, short long" as the short form of each long one."""
    return {long: short for short, *longs in map(str.split, table.split(",")) for long in longs}
