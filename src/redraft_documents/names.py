"""People's names, however a file or a program spells them."""

import re
import unicodedata


def name_words(text: str) -> list[str]:
    """`AnaLee_2` has the same first words as `Ana Lée`."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
    )
    return re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", letters).casefold())
