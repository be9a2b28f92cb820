"""Where a student stands after revising: what the argument lacks, and which requests remain."""

from redraft_core.records import CommentOutcome, Result
from redraft_core.roles import OTHER_SIDE

# Below this, the likeliest sentence is no clear thesis.
_LEAST_THESIS = 0.15


def lacks_a_thesis(result: Result) -> bool:
    """False where the model finds no roles, as in the next."""
    thesis = result.thesis
    return thesis is not None and all((q.role_confidence or 0) < _LEAST_THESIS for q in thesis.new)


def lacks_the_other_side(result: Result) -> bool:
    quotes = [quote for revision in result.revisions for quote in revision.new]
    is_hers = any(r.purpose == "rebuttal" and r.confidence == 1 and r.new for r in result.revisions)
    has_roles = any(quote.role not in (None, "thesis") for quote in quotes)
    return has_roles and not is_hers and all(quote.role not in OTHER_SIDE for quote in quotes)


def requests(result: Result) -> list[CommentOutcome]:
    return [comment for comment in result.comments if comment.asks]


def untouched_requests(result: Result) -> list[CommentOutcome]:
    return [comment for comment in requests(result) if comment.response == "untouched"]
