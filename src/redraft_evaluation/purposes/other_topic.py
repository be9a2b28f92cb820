"""Recall of reasoning and evidence in real essays on a topic that no purpose was learnt from."""

from collections.abc import Mapping, Sequence

from redraft.pipeline import Pipeline
from redraft_classifier.desirability.subject import RevisionInDrafts
from redraft_core.purposes import FIVE
from redraft_core.records import Pair, Result, Revision
from redraft_training.markdown import markdown
from redraft_training.spans import overlap


def other_topic_table(
    pipeline: Pipeline, labelled: Mapping[str, Sequence[RevisionInDrafts]]
) -> str:
    """`labelled` holds revisions by their purpose."""
    rows = []
    for purpose, subjects in labelled.items():
        outcomes = pipeline([Pair("", s.old_draft, s.new_draft) for s in subjects])
        found = sum(
            isinstance(outcome, Result)
            and any(_finds(revision, subject, purpose) for revision in outcome.revisions)
            for subject, outcome in zip(subjects, outcomes, strict=True)
        )
        rows.append([purpose, len(subjects), f"{found / len(subjects):.3f}"])
    return markdown(["Purpose", "Revisions", "Recall"], rows)


def _finds(revision: Revision, subject: RevisionInDrafts, purpose: str) -> bool:
    """It has the purpose, and each is mostly the other's text."""
    target, quotes = (
        (subject.new[0], revision.new) if subject.new else (subject.old[0], revision.old)
    )
    shared = sum(overlap(quote, target) for quote in quotes)
    longer = max(target.end - target.start, sum(q.end - q.start for q in quotes))
    return 2 * shared > longer and bool(revision.purpose and FIVE[revision.purpose] == purpose)
