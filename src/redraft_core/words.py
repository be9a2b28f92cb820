"""Words and punctuation marks, spelled so that typography alone makes no difference."""

import re
import unicodedata

_INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufeff"
# `a-z` is in `\w`, but is quicker to test.
_LETTER = r"a-z\w\u0300-\u036f"
_WORD = rf"[{_LETTER}][{_LETTER}{_INVISIBLE}]*+"
_TOKEN = re.compile(
    rf"\d\d*(?:[.,]\d+)+|{_WORD}(?:['’‘ʼ`´]{_WORD})*|\.\.+|''|``|[^\s{_INVISIBLE}\x00-\x1f]"
)
LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_RESPELL = {
    **dict.fromkeys(map(ord, '"“”„‟«»‘’‚‛‹›ʼ`´'), "'"),
    **dict.fromkeys(map(ord, "‐‑"), "-"),
    **dict.fromkeys([0xAD, *range(0x200B, 0x2010), 0x2060, 0xFEFF], ""),
}
_ASCII_QUOTES = dict.fromkeys(['"', "`", "''", "``"], "'")


def tokens(text: str) -> list[str]:
    """Equal for two texts that differ only in white space, quote style or Unicode form."""
    found = _TOKEN.findall(text)
    if text.isascii() and '"' not in text and "`" not in text and "''" not in text:
        return found
    return [
        _ASCII_QUOTES.get(token, token) if token.isascii() else _respell(token) for token in found
    ]


def token_spans(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Where each of `tokens(text[start:end])` lies in `text`."""
    return [token.span() for token in _TOKEN.finditer(text, start, end)]


def _respell(token: str) -> str:
    return unicodedata.normalize("NFKC", token.translate(_RESPELL))


def words(tokens: list[str]) -> list[str]:
    """In lower case, without the punctuation."""
    return [token.lower() for token in tokens if token[0].isalnum()]


def stems(words: list[str]) -> list[str]:
    """The first five letters of each word that carries meaning: crude, but blind to endings."""
    return [word[:5] for word in words if word not in FUNCTION_WORDS]


def stems_in(text: str) -> set[str]:
    return set(stems(words(tokens(text))))


FUNCTION_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being both but by can
    could did do does each even for from had has have he her here him his how i if in into is it
    it's its just many may me might more most much must my no not of on one only or other our out
    over shall she should so some such than that the their them then there these they this those
    through to too up us very was we were what when where which while who whom why will with would
    you your""".split()  # noqa: SIM905
)
