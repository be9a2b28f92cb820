"""Characters that Word takes from its Symbol and Wingdings fonts, which number their own."""

import re
from string import ascii_lowercase, ascii_uppercase

from redraft_documents.readers.document import UNKNOWN

# Where a document keeps those numbers in its text, it moves them into this private range.
PRIVATE_SYMBOL = re.compile("[\uf020-\uf0ff]")

_SYMBOL = {
    **{character: character for character in " !#%&()+,./0123456789:;<=>?[]_{|}°±"},
    **dict(zip(ascii_lowercase, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)),
    **dict(zip(ascii_uppercase, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
    **dict(zip("-\\¢£¥©«¬®³´·¸¹º»¼¾ÒÓÔÖÛÜÞâãäå", "−∴′≤∞♥↔←→≥×•÷≠≡≈…—®©™√⇔⇐⇒®©™∑", strict=True)),
}
# What AutoCorrect makes of :) and -->, and the ticks.
_WINGDINGS = dict(zip("JKLßàáâçèóûüýþ", "☺😐☹←→↑↓⬅➔⇔✗✓☒☑", strict=True))
_FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS, "": _SYMBOL | _WINGDINGS}


def symbol(code: int, font: str = "") -> str:
    """Without a font's name, the likelier of the two is taken."""
    is_private = 0xF000 <= code <= 0xF0FF
    table = _FONTS.get(font.lower())
    if table is None:
        is_pictures = is_private or "ding" in font.lower()
        return UNKNOWN if is_pictures else chr(code)
    return table.get(chr(code & 0xFF), UNKNOWN)
