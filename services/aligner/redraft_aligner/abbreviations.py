"""Whether the full stop of an abbreviation, or of a lone capital, also ends its sentence."""

import re

# The lists' entries are in lower case, without their last full stop.
TITLES = frozenset("capt col dr gen gov lt mr mrs ms mt mx prof rep rev sen sgt".split())  # noqa: SIM905
NEVER_LAST = TITLES | {"cf", "e.g", "eg", "i.e", "ie", "qtd", "v", "vs"}
BEFORE_NUMBER = frozenset("art ch ed fig figs mar n° no nos p par para pg pgs pp sec vol".split())  # noqa: SIM905
# No name follows these, unless it is a day's or a time zone's.
_TRAILING = frozenset(
    """a.d a.m al apr aug b.c b.c.e c.e dec etc feb jan jul jun lb lbs m.p.h mph nov oct oz p.m sep
    sept""".split()  # noqa: SIM905
)
# These may stand inside a name: `U.S. Army`, `King Jr. Day`.
_IN_NAMES = frozenset(
    """assn ave blvd co corp d.c dept e.u inc jr l.a ltd n.y ph.d sr u.k u.n u.s u.s.a
    univ""".split()  # noqa: SIM905
)
# A name follows these as a rule, as it follows initials: `St. Louis`, `J.K. Rowling`.
_BEFORE_NAMES = frozenset({"approx", "ft", "n.d", "n.p", "st"})
MAY_BE_LAST = _TRAILING | _IN_NAMES | _BEFORE_NAMES

SUBJECT_WORDS = frozenset(
    """a all an another both each every everyone he her here his how i it its many most my no not
    one our people she some such that the their there these they this those we what when where who
    why you your""".split()  # noqa: SIM905
)
_PREPOSITIONS = frozenset(
    """according after around as at before by despite during for from in of on since to until with
    without""".split()  # noqa: SIM905
)
_FIRST_WORDS = (SUBJECT_WORDS | _PREPOSITIONS).union(
    """additionally also although and are because but can could did does even finally first
    furthermore however if instead is lastly moreover now overall second should so sometimes then
    therefore though thus today was were while would yet""".split()  # noqa: SIM905
)
_WHEN = re.compile(
    r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Eastern|Central|Mountain|Pacific"
    r"|[A-Z]{1,2}T)\b(?! (?:is|was)\b)"
)
# What a name goes on with: another capital, a comma, or a word for an office or an institution.
_NAME = re.compile(
    r"[A-Z]{2}|[\w-]+(?:[.;:)\"]|(?<!ly),|$|(?:(?<!s) (?:of|for)(?: the)?)? [A-Z][A-Za-z])"
    r"|(?:Army|Bureau|Capitol|Census|Chamber|Charter|Congress|Constitution|Day|Department|Dollars?"
    r"|Economy|Embassy|Government|History|House|Marines|Military|Navy|News|Open|Parliament"
    r"|Presidents?|Senate|Senators?|Treasury)\b"
)
# A lone capital after one of these is a grade or a label, and not an initial.
_LABELLED = frozenset(
    """a act an appendix article category chapter class exhibit figure gen generation grade group
    hepatitis level malcolm model option part phase plan point section source table title type
    vitamin war""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W\d_]+")
_LAST_WORD = re.compile(r"(?<![A-Za-z.°'])[A-Za-z.°]+(?=\.$)")
_INITIALS = re.compile(r"(?:[A-Z]\.)*[A-Z]")
_LONGEST_OPENING = 5


def last_word(text: str) -> str:
    """The letters before the full stop that ends a text, if one does."""
    found = _LAST_WORD.search(text[-12:])
    return found[0] if found else ""


def may_be_last(word: str) -> bool:
    return word.lower() in MAY_BE_LAST or _INITIALS.fullmatch(word) is not None


def ends_sentence(before: str, after: str) -> bool:
    """`before` is a sentence as far as a word that `may_be_last`; `after` is what follows."""
    if after.startswith('"'):
        return not after[1:2].islower()
    if not (after[0].isalpha() and after[0].isupper()):
        return False
    word, earlier = last_word(before).lower(), before.split()[:-1]
    previous = earlier[-1].strip("(\"'") if earlier else ""
    next_word = _WORD.findall(after)[0].lower()
    is_initial = after[1:2] == "."
    is_first_word = next_word in _FIRST_WORDS and not is_initial
    if word not in _TRAILING and word not in _IN_NAMES:
        is_pronoun = word == "i" and previous.islower()
        is_label = len(word) == 1 and previous.lower() in _LABELLED
        return is_first_word or ((is_pronoun or is_label) and not is_initial)
    # `At 5 a.m.` and `The U.S.` are no sentences.
    if len(earlier) < _LONGEST_OPENING and _is_opening(earlier):
        return False
    if word in _TRAILING:
        return not _WHEN.match(after)
    # With no article, as in `many U.S. Schools`, a country's letters describe what follows.
    describes = word.startswith(("u.", "e.u")) and previous.lower() not in ("the", "in", "of")
    return is_first_word or next_word in TITLES or not (describes or _NAME.match(after))


def _is_opening(words: list[str]) -> bool:
    """Whether these words, before an abbreviation, only set the time or the place."""
    lower = [word.lower().strip("\"'(") for word in words]
    rest = [word for word in lower if word not in _PREPOSITIONS | {"the", "about"}]
    return not any(word[:1].isalpha() for word in rest)
