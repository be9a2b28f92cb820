"""Marks that look like a sentence's end and are not. Quotes here are all straight ones."""

import re

from redraft_aligner.abbreviations import (
    BEFORE_NUMBER,
    NEVER_LAST,
    SUBJECT_WORDS,
    ends_sentence,
    last_word,
    may_be_last,
)

_PLAIN_END = re.compile(r"[a-z]{7}\.")
_LIST_NUMBER = re.compile(
    r"(?:\W*|.*: +)(?:\d{1,2}|[A-Za-z]|[IVXivx]{1,4})\.|(?:[^(]*\s)?(?:\d{1,2}|[A-Za-z])\.\)"
)
_SOFT_END = re.compile(r"""(?:[.?!]["')\]]+|\.\s?\.|\d\.|\beds?\.)$""")
_OMISSION = re.compile(r"[^.\s] +\. ?\. ?\.$")
_EXCLAIMING_NAME = re.compile(r"\b[A-Z][a-z]+!$")
_SAID = (
    r"(?:ask|answer|call|demand|exclaim|laugh|mutter|respond|scream|shout|sigh|whisper|wonder"
    r"|yell)(?:s|ed)|said|says|replie[sd]|crie[sd]"
)
_SPEAKER = r"(?:(?:My|The|Her|His|Our) [a-z]+|(?:[A-Z]\w*\.? ){0,2}[A-Z]\w*)"
# `She asked.` cannot stand alone.
_BARE_TAG = re.compile(rf"{_SPEAKER} (?:{_SAID})(?: \w+ly)?\.|(?:Said|Asked) ")
# A name has its capital anywhere, so it opens a sentence only if what was said follows its verb.
_NAMED_TAG = re.compile(
    rf"(?!(?:He|She|They|We|It|You|This|That|The|Then|Some|Many|People)\b){_SPEAKER} (?:{_SAID})\b"
    r"(?! (?:that|this|these|it|if|what|whether|why|how|we|they|he|she|I|you|there)\b)"
)


def is_false_end(before: str, after: str) -> bool:
    """Whether the sentence that has got as far as `before` goes on with `after`."""
    first = after[0]
    if first in ",;:)":
        return True
    # Most sentences end so, and need no other rule.
    if _PLAIN_END.fullmatch(before[-8:]):
        return False
    if _LIST_NUMBER.fullmatch(before):
        return True
    word = last_word(before)
    if may_be_last(word):
        return not ends_sentence(before, after)
    if word.lower() in NEVER_LAST or before.lower().endswith("(ex."):
        return True
    if word.lower() in BEFORE_NUMBER and first.isdigit():
        return True
    ending = before[-16:]
    if first.islower():
        opens_clause = re.split(r"\W", after, maxsplit=1)[0] in SUBJECT_WORDS
        return bool(
            _SOFT_END.search(ending) or (_EXCLAIMING_NAME.search(ending) and not opens_clause)
        )
    if before.endswith(('"', "'")):
        is_outcry = before.rstrip("\"' ").endswith(("?", "!"))
        return bool(_BARE_TAG.match(after) or (is_outcry and _NAMED_TAG.match(after)))
    # `I` is a capital anywhere, so it does not show that an omission ends its sentence.
    return after.startswith(("I ", "I'")) and bool(_OMISSION.search(ending))
