"""Whether a sentence says anything: filler and strays earn no praise."""

import re

from redraft_core.words import stems

_WORD = re.compile(r"\w[\w']*")
# Words with which one can announce a point and make none.
_EMPTY = frozenset(
    stems(
        """actually again always another anything bad basically best better big clearly conclusion
        definitely essay everyone everything evidence example explains fact good great however
        huge idea important interesting issue keep know like lot lots alot main make makes matter
        matters mean means need next obviously overall paragraph people point problem problems
        prove proves quote really reason reasons right said say says see show showed showing
        shows significant something statement stuff support supports talk tell tells that's thats
        therefore thing things think topic true way well worse wrong""".split()  # noqa: SIM905
    )
)


def substance(text: str) -> set[str]:
    """Its stems. A class page asks this of every essay, so words are cut in the cheapest way."""
    words = _WORD.findall(text.lower().replace("’", "'"))
    return set(stems(words)) - _EMPTY


def is_filler(said: set[str], thesis: set[str]) -> bool:
    """From the `substance` of each. To say the thesis again is to explain nothing."""
    return len(said) < 2 or said <= thesis
