"""Bytes to UTF-8."""

import codecs

from entres_neo4j.errors import InputError


def to_utf8(data: bytes, name: str, encoding: str | None) -> tuple[bytes, list[str]]:
    """The file as UTF-8 without a byte-order mark, and a note when its code page was inferred."""
    import chardet

    chosen = encoding or chardet.detect(data, max_bytes=len(data), compat_names=False)["encoding"]
    if chosen is None:
        raise InputError(f"{name} is not text or any other known format. If it is text, give its --encoding.")
    try:
        utf8 = data.decode(chosen).encode().removeprefix(codecs.BOM_UTF8)
    except LookupError:
        raise InputError(f"Unknown encoding {chosen!r}. Use a name such as utf-8, utf-16 or cp1252.") from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].decode(chosen, "replace").count("\n") + 1
        raise InputError(
            f"{name}, line {line}: not valid {chosen}. Save it as UTF-8, or give its --encoding."
        ) from None
    certain = encoding or chosen.startswith(("ascii", "utf"))
    return utf8, [] if certain else [f"{name} was read as {chosen}; --encoding chooses another encoding."]
