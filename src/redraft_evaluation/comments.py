"""What Redraft says of teachers' comments, against labels."""

import gzip
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import msgspec

from redraft.pipeline import Pipeline
from redraft_core.errors import InputError
from redraft_core.records import Comment, CommentOutcome, Pair, Result
from redraft_training.corpora.gold import GoldPair
from redraft_training.markdown import markdown

_SAYS_YES = {"revised": 1.0, "removed": 1.0, "untouched": 0.0, "unsure": 0.5}
# The gold purposes that answer a general comment on each subject.
_ANSWERS = {
    "claim": {"claim"},
    "evidence": {"evidence"},
    "reasoning": {"reasoning"},
    "other_side": {"rebuttal"},
    "organization": {"organization"},
    "wording": {"word_usage", "precision"},
    "conventions": {"conventions"},
}

T = TypeVar("T")


class LabelledComment(msgspec.Struct):
    text: str
    start: int
    end: int
    label: str


class CommentedPair(msgspec.Struct):
    id: str
    writer: str
    old: str
    new: str
    comments: list[LabelledComment]

    def pair(self) -> Pair:
        comments = [Comment(each.text, each.start, each.end) for each in self.comments]
        return Pair(self.id, self.old, self.new, comments=comments)


class InstructorFeedback(msgspec.Struct):
    writer: str
    strengths: list[str]
    to_improve: list[str]


def read_json_lines(path: Path, kind: type[T]) -> list[T]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    try:
        return msgspec.json.Decoder(kind).decode_lines(content)
    except msgspec.DecodeError as error:
        raise InputError("bad_corpus", f"{path}: {error}.") from error


def _outcomes(pipeline: Pipeline, pair: Pair) -> list[CommentOutcome]:
    (result,) = pipeline([pair])
    if not isinstance(result, Result):
        raise InputError(result.error.code, f"Pair {pair.id}: {result.error.message}")
    return result.comments


def _balanced(scores: Sequence[tuple[bool, float]]) -> str:
    """From each truth and how far the answer said yes."""
    by_truth = defaultdict(list)
    for truth, yes in scores:
        by_truth[truth].append(yes if truth else 1 - yes)
    return f"{fmean(map(fmean, by_truth.values())):.3f}" if len(by_truth) == 2 else "none"


def anchored_table(pairs: Sequence[CommentedPair], pipeline: Pipeline) -> str:
    """Every second writer's mistakes were read while the rules were written."""
    read = set(sorted({pair.writer for pair in pairs})[::2])
    found = []
    for pair in pairs:
        outcomes = _outcomes(pipeline, pair.pair())
        labels = (comment.label for comment in pair.comments)
        found += [(pair.writer, *both) for both in zip(labels, outcomes, strict=True)]

    def row(name: str, chosen: list[tuple[str, str, CommentOutcome]]) -> list[object]:
        known = [(label, each) for _, label, each in chosen if label != "cannot_tell"]
        asked = [(label, each) for label, each in known if label.endswith("responded")]
        listed = [label == "not_responded" for label, each in asked if each.response == "untouched"]
        return [
            name,
            len(chosen),
            _balanced([(label != "remark", each.asks) for label, each in known]),
            _balanced([(label == "responded", _SAYS_YES[each.response]) for label, each in asked]),
            f"{sum(listed)} of {len(listed)}",
        ]

    rows = [row("All", found), row("Never read", [each for each in found if each[0] not in read])]
    return markdown(["Writers", "Comments", "`asks`", "`response`", "`untouched` is right"], rows)


def general_table(
    feedback: Sequence[InstructorFeedback], pairs: Sequence[GoldPair], folds: Sequence[Pipeline]
) -> str:
    """The feedback is on each writer's first draft."""
    firsts = {pair.writer: pair for pair in sorted(pairs, key=lambda pair: pair.id, reverse=True)}
    asks, named, responses = [], [], []
    for given in (each for each in feedback if each.writer in firsts):
        # A row of stars stands for no request.
        wanted = [text for text in given.to_improve if text.strip("* ")]
        pair, texts = firsts[given.writer], given.strengths + wanted
        made = {purpose for revision in pair.revisions for purpose in revision.purposes}
        commented = Pair(pair.id, pair.old, pair.new, comments=[*map(Comment, texts)])
        outcomes = _outcomes(folds[pair.fold % len(folds)], commented)
        asks += [(k >= len(given.strengths), 1.0 * each.asks) for k, each in enumerate(outcomes)]
        for each in outcomes[len(given.strengths) :]:
            named.append(bool(each.subjects))
            if each.subjects and _ANSWERS.keys() >= {*each.subjects}:
                is_made = any(made & _ANSWERS[subject] for subject in each.subjects)
                responses.append((is_made, _SAYS_YES[each.response]))
    row = [
        len(asks),
        _balanced(asks),
        f"{sum(named)} of {len(named)}",
        len(responses),
        _balanced(responses),
    ]
    heads = [
        "Statements",
        "`asks`",
        "Requests given a subject",
        "With a gold purpose",
        "`response`",
    ]
    return markdown(heads, [row])
