"""How large a draft and its comments may be. A 20,000-word draft fits with room to spare."""

from redraft_core.errors import InputError
from redraft_core.records import Pair
from redraft_core.words import LETTER_OR_DIGIT

MAX_DRAFT_CHARACTERS = 250_000
MAX_DRAFT_SENTENCES = 4_000
MAX_COMMENTS = 500
# Of a pair's comments together, with their authors' names.
MAX_COMMENT_CHARACTERS = 100_000
# Of their passages together, each of which is followed through the changes.
MAX_ANCHORED_CHARACTERS = 4 * MAX_DRAFT_CHARACTERS


def _half_character(text: str) -> int | None:
    """The offset of the first surrogate, if there is one."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return error.start
    return None


def check_draft(name: str, text: str) -> None:
    """Refuses a draft that cannot be analysed. `name` is how the message calls it."""
    if len(text) > MAX_DRAFT_CHARACTERS:
        raise InputError(
            "draft_too_long",
            f"{name} has {len(text):,} characters; the limit is {MAX_DRAFT_CHARACTERS:,}.",
        )
    if not LETTER_OR_DIGIT.search(text):
        raise InputError("empty_draft", f"{name} is empty: it has no words.")
    if (offset := _half_character(text)) is not None:
        raise InputError("invalid_text", f"{name} has half a Unicode character at offset {offset}.")


def check_pair(pair: Pair) -> None:
    check_draft("The old draft", pair.old)
    check_draft("The new draft", pair.new)
    size = sum(len(comment.text) + len(comment.author) for comment in pair.comments)
    if len(pair.comments) > MAX_COMMENTS or size > MAX_COMMENT_CHARACTERS:
        raise InputError(
            "too_many_comments",
            f"The pair has {len(pair.comments):,} comments with {size:,} characters; "
            f"the limits are {MAX_COMMENTS:,} and {MAX_COMMENT_CHARACTERS:,}.",
        )
    for place, comment in enumerate(pair.comments):
        start, end = comment.start, comment.end
        if _half_character(comment.text + comment.author) is not None:
            raise InputError("invalid_text", f"comments[{place}] has half a Unicode character.")
        if start is None and end is None:
            continue
        if start is None or end is None or not 0 <= start <= end <= len(pair.old):
            raise InputError(
                "invalid_comment",
                f"comments[{place}] needs both start and end or neither, in order and within "
                f"the old draft's {len(pair.old):,} characters.",
            )
    anchored = sum((comment.end or 0) - (comment.start or 0) for comment in pair.comments)
    if anchored > MAX_ANCHORED_CHARACTERS:
        raise InputError(
            "too_many_comments",
            f"The comments' passages have {anchored:,} characters together; "
            f"the limit is {MAX_ANCHORED_CHARACTERS:,}.",
        )
