"""E-mail and web addresses."""

import re

import polars as pl

from entres_neo4j.matching.fields.folding import PLACEHOLDERS, bounded, fold, to_ascii
from entres_neo4j.matching.fields.kind import ALIKE, NUMBER_DIFFERS, TYPO, Kind
from entres_neo4j.matching.fields.pairs import Mask, Pairs

_SAME_DOMAIN = "only the domain agrees"
_SAME_MAILBOX = "the same name at another domain"
_SAME_SITE = "another page of the same site"
_PAGE_OF = "one is a page under the other"

_NO_MAILBOX = sorted(
    {word.replace(" ", "") for word in PLACEHOLDERS - {"nan", "nil"}}
    | {"no", "nomail", "noreply", "no-reply", "donotreply", "nobody", "test", "dummy", "n/a"}
)
_IS_NO_MAILBOX = frozenset(_NO_MAILBOX)
_AROUND_EMAIL = re.compile(r"[\s<>,;:\"]+")
_AROUND_URL = re.compile(r"^(?:[a-z]{2,8}://)?(?:www\d?\.)?|[?&]utm_.*|/index\.(?:html?|php)$", re.DOTALL)


def clean_email(value: str) -> str | None:
    """The first address in the value, without a "+tag", and without the dots that Gmail ignores."""
    text = to_ascii(value).lower()
    address = next((part for part in _AROUND_EMAIL.split(text) if "@" in part), None)
    if address is None:
        return fold(value) and (bounded("".join(text.split())) or None)
    mailbox, _, domain = address.rpartition("@")
    mailbox = mailbox.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        mailbox, domain = mailbox.replace(".", ""), "gmail.com"
    return None if not mailbox or mailbox in _IS_NO_MAILBOX else bounded(f"{mailbox}@{domain}")


def _email_shortcut(raw: pl.Expr) -> pl.Expr:
    lower = raw.str.to_lowercase()
    plain = raw.str.contains("^[a-zA-Z0-9._-]{1,64}@[a-zA-Z0-9.-]{1,64}$")
    special = rf"^(?:{'|'.join(_NO_MAILBOX)})@|\..*@gmail\.com$|@googlemail"
    return pl.when(plain & ~lower.str.contains(special)).then(lower)


def clean_url(value: str) -> str | None:
    return fold(value) and (bounded(_AROUND_URL.sub("", "".join(to_ascii(value).lower().split())).rstrip("/")) or None)


def _compare_emails(pairs: Pairs) -> dict[str, Mask]:
    mailboxes, domains = map(Pairs, pairs.both.str.splitn("@", 2).struct.unnest().fill_null(""))
    close = (mailboxes.edits <= 2) & (mailboxes.edits * 4 <= mailboxes.longer)
    # A slip may move or lose the "@". With one domain, though, the whole addresses are alike whoever owns them.
    garbled = ~domains.equal & (mailboxes.prefix > 0)
    whole = pairs.levels_among(close | garbled, lambda near: {TYPO: near.edits <= 2, ALIKE: near.likeness >= 0.75})
    return {
        NUMBER_DIFFERS: mailboxes.among(
            (mailboxes.edits > 0) & (mailboxes.edits <= 4) & (mailboxes.edits < mailboxes.shorter),
            lambda near: near.numbers_conflict(near.without("[0-9]").equal, "[0-9]+"),
        ),
        TYPO: close & whole.get(TYPO, False),
        _SAME_MAILBOX: mailboxes.edits == 0,
        ALIKE: (mailboxes.likeness >= 0.7) | whole.get(ALIKE, False),
        _SAME_DOMAIN: domains.equal & (domains.shorter > 0),
    }


def _compare_urls(pairs: Pairs) -> dict[str, Mask]:
    sites = pairs.without("[/?#].*")
    return {
        _PAGE_OF: pairs.among(sites.equal, lambda pages: Pairs(pages.both + "/").begins),
        _SAME_SITE: sites.equal,
        TYPO: pairs.edits == 1,
        ALIKE: sites.among(sites.prefix > 3, lambda near: near.without(r"(?:\.co|\.com)?\.[a-z]+$").equal),
    }


EMAIL = Kind(
    "email", clean_email, (_SAME_DOMAIN, NUMBER_DIFFERS, ALIKE, _SAME_MAILBOX, TYPO), _compare_emails, _email_shortcut
)
URL = Kind("url", clean_url, (ALIKE, _SAME_SITE, TYPO, _PAGE_OF), _compare_urls)
