"""Each shortcut saves work, and changes no result."""

import math

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_aligner import sentences
from redraft_aligner.notices import draft_notices
from redraft_core.bundle import Bundle
from redraft_core.handoff import Labelled
from redraft_core.records import Pair
from redraft_core.tokenized import split_sentence
from redraft_core.word_cache import WordCache
from redraft_core.words import stems, tokens, words
from redraft_labeler.search import BlockSearch
from redraft_labeler.stage import Labeler
from redraft_training.bundles.permissive import permissive_contents
from redraft_training.corpora.messy import messy_essays

PIECES = [
    "Dr",
    "U.S",
    "etc",
    "so",
    "We",
    "3",
    "A",
    ".",
    ". ",
    ".  ",
    "...",
    "? ",
    "!",
    " ",
    '"',
    ")",
]
WORD_PARTS = [*PIECES, *"’`'-,1é\u0301\u00ad\u200b\u00a0\x1c\x00\nﬁ¨", "the", "walking", "xq"]


@pytest.fixture(scope="module")
def aligned(pipeline):
    return pipeline.stages[0]([Pair(p.id, p.old, p.new) for p in messy_essays()[::4]])


def counted(monkeypatch, owner, name):
    """The first argument of each later call."""
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given[0]) or real(*given))
    return calls


def test_a_students_steps_share_their_drafts(pipeline, pairs, monkeypatch):
    first, second = pairs[0].old, pairs[0].new
    # The same sentences in other paragraphs are another draft.
    third = " ".join(second.split())
    steps = [Pair("1", first, second), Pair("2", second, second), Pair("3", second, third)]
    alone = [pipeline([step])[0] for step in steps]
    _, labeler, classifier = pipeline.stages
    laid_out = counted(monkeypatch, labeler.preparer.layout, "draft")
    read = counted(monkeypatch, classifier.argument.reader, "runner")
    assert pipeline(steps) == alone
    assert (len(laid_out), sum(map(len, read))) == (3, 3)


def test_the_prepared_input_crosses_between_processes(pipeline, aligned):
    _, labeler, classifier = pipeline.stages
    items = labeler(aligned[:2])
    sent = msgspec.msgpack.decode(msgspec.msgpack.encode(items), type=list[Labelled])
    assert classifier(sent) == classifier(items)


def test_the_labeler_gives_only_what_its_bundle_reads(pipeline, aligned):
    labelers = pipeline.stages[1], Labeler(permissive_contents(Bundle())), Labeler(Bundle(), True)
    outputs = [labeler(aligned) for labeler in labelers]
    given = [(bool(items[0].marginals), bool(items[0].drafts)) for items in outputs]
    assert given == [(False, True), (True, False), (True, True)]
    shipped, *others = ([(i.units, i.cues, i.tagged) for i in items] for items in outputs)
    assert others == [shipped, shipped]


def test_no_mutant_that_is_passed_over_would_have_won(pipeline, aligned, monkeypatch):
    labeler = pipeline.stages[1]
    # A poor first alignment leaves the search something to mend.
    broken = msgspec.msgpack.decode(msgspec.msgpack.encode(aligned), type=list[labeler.takes])
    for block in (block for item in broken for block in item.blocks):
        block.path = block.path.replace("M", "DA", 1)
    judged = counted(monkeypatch, BlockSearch, "_label")
    quick, quickly_judged = labeler(aligned + broken), len(judged)
    monkeypatch.setattr(BlockSearch, "_upper_bound", lambda *_: math.inf)
    judged.clear()
    assert labeler(aligned + broken) == quick
    assert len(judged) > quickly_judged


def test_no_forced_step_needs_its_features(aligned, monkeypatch):
    labeler = Labeler(Bundle(), for_training=True)
    scored = counted(monkeypatch, labeler.crf, "score")
    quick, quickly_scored = labeler(aligned), len(scored)
    monkeypatch.setattr(BlockSearch, "is_forced", lambda *_: False)
    monkeypatch.setattr(BlockSearch, "_step_scores", lambda search, _, at: search._scores_at(at))
    scored.clear()
    assert labeler(aligned) == quick
    assert len(scored) > quickly_scored


@settings(derandomize=True, max_examples=200, deadline=None)
@given(text=st.lists(st.sampled_from(WORD_PARTS), max_size=12).map("".join))
def test_a_sentence_splits_word_by_word_as_it_does_whole(pipeline, text):
    whole = tokens(text)
    assert split_sentence(text) == (whole, words(whole), set(stems(words(whole))))
    tagger = pipeline.stages[1].preparer.tagger
    encoded = tagger.tokenizer.encode(" ".join(text.split()), add_special_tokens=False)
    assert tagger.pieces(text) == encoded.ids


def test_a_word_cache_is_bounded_in_words_and_in_letters():
    cache = WordCache(str.upper, most_words=3)
    for word in ["a", "b", "a", "c", "d", "x" * 1000, "e"]:
        assert cache[word] == word.upper()
    assert [*cache] == ["d", "e"]


def test_drafts_may_overlap_only_after_their_openings():
    first, second, third = (" ".join(f"the {name}{k}" for k in range(50)) for name in "abc")
    assert draft_notices(f"{first} {third}", f"{second} {third}") == []
    assert [notice.code for notice in draft_notices(first, second)] == ["little_overlap"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=16).map("".join))
def test_punkt_is_spared_only_the_ends_that_are_cut_anyway(text):
    quick = sentences.split_paragraph(text.strip())
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(sentences._PUNKT, "text_contains_sentbreak")
        assert sentences.split_paragraph(text.strip()) == quick
