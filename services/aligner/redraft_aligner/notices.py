"""Warnings about drafts whose analysis should not be trusted as it stands."""

from redraft_core.records import Notice

# Common in English and rare in its neighbours, which rules out "a", "in", "no", "so" and "was".
_ENGLISH = frozenset(
    """the and that to of it they this with are be not have has but you we because should would
    can their there or from what when more if my people were which some been than them she i
    about our your by at how who its don't think""".split()  # noqa: SIM905
)
_LEAST_ENGLISH_SHARE = 0.1
_FEWEST_WORDS = 30
_LEAST_SHARED_PHRASES = 0.06


def draft_notices(old: str, new: str) -> list[Notice]:
    old_words, new_words = old.lower().split(), new.lower().split()
    notices = [
        Notice(
            "not_english",
            f"The {name} draft does not look like English. Redraft shows what changed, "
            "but its purposes are for English only.",
        )
        for name, text, words in (("earlier", old, old_words), ("later", new, new_words))
        if _is_foreign(text, words)
    ]
    if _share_little(old_words, new_words):
        notices.append(
            Notice(
                "little_overlap",
                "The two drafts share almost nothing. Unless the essay was rewritten from "
                "scratch, check that they are the same student's and the same assignment.",
            )
        )
    return notices


def _is_foreign(text: str, words: list[str]) -> bool:
    if not text.isascii():
        letters = [letter for letter in text[:: 1 + len(text) // 200] if letter.isalpha()]
        if sum(not letter.isascii() for letter in letters) > len(letters) / 2:
            return True
    english = sum(map(_ENGLISH.__contains__, words))
    return len(words) >= _FEWEST_WORDS and english < _LEAST_ENGLISH_SHARE * len(words)


def _share_little(old: list[str], new: list[str]) -> bool:
    """Judged by three-word phrases, since two essays on one topic share most of their words."""
    shorter, longer = sorted((old, new), key=len)
    if len(shorter) < _FEWEST_WORDS:
        return False
    # As a rule the openings alone share enough.
    opening = len(shorter) // 6
    shared = _phrases(shorter[:opening]) & _phrases(longer[:opening])
    if len(shared) >= _LEAST_SHARED_PHRASES * len(shorter):
        return False
    phrases = _phrases(shorter)
    return len(phrases & _phrases(longer)) < _LEAST_SHARED_PHRASES * len(phrases)


def _phrases(words: list[str]) -> set[tuple[str, str, str]]:
    return set(zip(words, words[1:], words[2:], strict=False))
