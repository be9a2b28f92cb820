"""Each comment with what it asks, and what became of it."""

from functools import cache

from redraft_classifier.comments.anchored import follow_anchored
from redraft_classifier.comments.drafts import IndexedDrafts
from redraft_classifier.comments.general import follow_general
from redraft_classifier.comments.passages import anchor_of, fate_of
from redraft_classifier.comments.requests import offers_wording, requests_in
from redraft_classifier.comments.subjects import subjects_of
from redraft_core.handoff import Labelled
from redraft_core.records import Comment, CommentOutcome, Result


def follow_comments(item: Labelled, result: Result) -> list[CommentOutcome]:
    if not item.pair.comments:
        return []
    drafts = IndexedDrafts(result, item.old, item.new)
    general = cache(lambda *subjects: follow_general(drafts, [*subjects]))

    def follow(comment: Comment) -> CommentOutcome:
        text, start, end = comment.text, comment.start, comment.end
        requests = requests_in(text)
        # What a request praises on its way is not what it asks about.
        asks, subjects, passage = bool(requests), subjects_of(" ".join(requests) or text), None
        if start is None or end is None:
            response, revisions = general(*subjects)
        else:
            anchor = anchor_of(drafts, start, end)
            fate = fate_of(drafts, anchor)
            first, last = (item.old[anchor.sentences[k]] for k in (0, -1))
            asks |= offers_wording(text, result.old[first.start : last.end])
            passage = fate.passage
            response, revisions = follow_anchored(drafts, text, subjects, anchor, fate)
        return CommentOutcome(
            text, start, end, comment.author, asks, subjects, passage, response, revisions
        )

    return [*map(follow, item.pair.comments)]
