"""The apostrophe that keeps a spreadsheet from running a CSV cell as a formula."""

import polars as pl

_FORMULA_START = r"^\s*[=+\-@＝＋－＠]"
_HARMLESS = "|".join(
    (
        r"[+-][\d\s()./,-]*((x|ext\.?)\s*\d+)?",  # a phone number, a signed number, or dashes for "none"
        r"[+-]\p{Sc}?[\d.,]+(e[+-]?\d+)?\s?[%\p{Sc}]?",  # an amount, a share or an exponent
        r"-inf(inity)?",
        r"@[\w.@-]*",  # a handle
    )
)


def guarded(text: pl.Expr) -> pl.Expr:
    return pl.when(_is_formula(text)).then("'" + text).otherwise(text)


def unguarded(text: pl.Expr) -> pl.Expr:
    bare = text.str.strip_prefix("'")
    return pl.when(_is_formula(bare)).then(bare).otherwise(text)


def _is_formula(text: pl.Expr) -> pl.Expr:
    return text.str.contains(_FORMULA_START) & ~text.str.contains(rf"(?i)^\s*({_HARMLESS})\s*$")
