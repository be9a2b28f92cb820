"""What a result promises, on the shipped bundle."""

import json
import logging
import random
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import redraft
from redraft.parallel import analyze_stream
from redraft_core.records import Failure, Pair
from redraft_core.stage import run_stage
from redraft_core.words import tokens

DATA = Path(__file__).parents[1] / "data"
FIRST = "Our town should build a covered market near the river."
SECOND = "Farmers now drive two hours to sell their apples in the city."
THIRD = "Families would meet their neighbours there every Saturday morning."
FOURTH = "The council votes on the plan when the budget is ready."
ESSAY = f"{FIRST} {SECOND} {THIRD} {FOURTH}"


def changes(old, new):
    return [r for r in redraft.analyze(old, new)["revisions"] if r["operation"] != "nochange"]


def check_promises(result):
    for side in ("old", "new"):
        text = getattr(result, side)
        quotes = [quote for revision in result.revisions for quote in getattr(revision, side)]
        assert all(text[quote.start : quote.end] == quote.text for quote in quotes)
        ordered = "".join(quote.text for quote in sorted(quotes, key=lambda quote: quote.start))
        assert tokens("".join(ordered.split())) == tokens("".join(text.split()))
        staying = [r for r in result.revisions if side == "new" or r.operation != "move"]
        starts = [quote.start for revision in staying for quote in getattr(revision, side)]
        assert starts == sorted(starts)
    for revision in result.revisions:
        assert bool(revision.old) == (revision.operation != "add")
        assert bool(revision.new) == (revision.operation != "delete")
        assert (revision.purpose is None) == (revision.operation == "nochange")
        assert revision.purpose is None or 0 < revision.confidence <= 1
        if revision.old and revision.new:
            rebuilt, cursor = "", revision.old[0].start
            for edit in revision.edits:
                rebuilt += result.old[cursor : edit.old.start]
                rebuilt += result.new[edit.new.start : edit.new.end]
                cursor = edit.old.end
            rebuilt += result.old[cursor : revision.old[-1].end]
            assert tokens(rebuilt) == tokens(
                result.new[revision.new[0].start : revision.new[-1].end]
            )


def test_whole_essays_keep_every_promise(pipeline, pairs):
    for result in pipeline(pairs):
        check_promises(result)


PIECES = [
    FIRST,
    SECOND,
    THIRD,
    FOURTH,
    FIRST[:30],
    SECOND.lower(),
    "No.",
    "“Yes!”",
    "\n",
    "\r\n\r\n",
]
PIECES += ["😀", "e\u0301te\u0301", "...", "Works Cited\n", "(Lee 4)", "学校", "\u200b", "3.5%"]
DRAFTS = st.lists(st.sampled_from(PIECES), max_size=10).map(lambda found: " ".join([*found, "End"]))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(old=DRAFTS, new=DRAFTS)
def test_each_sentence_lies_in_exactly_one_revision(pipeline, old, new):
    (result,) = pipeline([Pair("p", old, new)])
    check_promises(result)


def test_a_result_is_the_same_alone_in_any_batch_and_in_another_process(pipeline, pairs):
    alone = {pair.id: pipeline([pair])[0] for pair in pairs}
    shuffled = random.Random(0).sample(pairs, len(pairs))
    assert pipeline(shuffled) == [alone[pair.id] for pair in shuffled]
    assert list(analyze_stream(pairs, workers=2)) == list(alone.values())


def test_identical_drafts_give_no_changes(pairs):
    for pair in pairs:
        assert redraft.analyze(pair.old, pair.old)["summary"]["changes"] == 0


def test_typography_alone_is_no_change():
    plain = 'The café\'s owner said "it is fine." Nobody agreed. They left early, at five.'
    fancy = "The café’s owner said “it is ﬁne.”\n\nNobody  agreed.They left\xa0early , at five.\n"
    result = redraft.analyze(plain, unicodedata.normalize("NFD", fancy))
    assert [revision["operation"] for revision in result["revisions"]] == ["nochange"] * 3


def test_an_edit_is_given_word_by_word():
    (change,) = changes("Buses are bad.", "Buses are bad as they come late.")
    assert change["edits"] == [{"old": {"start": 13, "end": 13}, "new": {"start": 13, "end": 31}}]


def test_splits_and_merges_are_one_revision():
    joined = ESSAY.replace("city. Families", "city, and families")
    (split,), (merge,) = changes(joined, ESSAY), changes(ESSAY, joined)
    assert (split["operation"], len(split["old"]), len(split["new"])) == ("modify", 1, 2)
    assert (merge["operation"], len(merge["old"]), len(merge["new"])) == ("modify", 2, 1)


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_a_sentence_that_changed_places_is_a_move(gap):
    (move,) = changes(
        f"{FIRST} {SECOND}{gap}{THIRD} {FOURTH}", f"{SECOND}{gap}{THIRD} {FOURTH} {FIRST}"
    )
    assert (move["operation"], move["purpose"]) == ("move", "organization")
    assert move["old"][0]["text"] == move["new"][0]["text"] == FIRST


def test_the_wrong_first_alignment_is_mended_by_mutation(pipeline):
    aligner, labeler, _ = pipeline.stages
    (aligned,) = aligner([Pair("p", ESSAY, ESSAY.replace("two hours", "for hours"))])
    aligned.blocks[0].path = "MDAMM"
    aligned.matches = [(i, j, odds) for i, j, odds in aligned.matches if i == j]
    (labelled,) = labeler([aligned])
    assert [unit.operation for unit in labelled.units] == [
        "nochange",
        "modify",
        "nochange",
        "nochange",
    ]


@pytest.mark.parametrize("cases", ["small_edits_seen.jsonl", "small_edits_blind.jsonl"])
def test_small_edits_that_turn_the_meaning_are_content_and_the_rest_surface(cases):
    """Both sets are model-written and never trained on. No rule was written from the blind one."""
    lines = (DATA / cases).read_text("utf-8").splitlines()
    right = {"content": [], "surface": []}
    for case in map(json.loads, lines):
        old, new = (f"{case['before']} {case[side]} {case['after']}" for side in ("old", "new"))
        found = [change["category"] for change in changes(old, new)]
        right[case["category"]].append(found == [case["category"]])
    for category, hits in right.items():
        print(f"{cases}: {sum(hits)} of {len(hits)} {category}")
        assert len(hits) >= 50
        assert sum(hits) >= 0.9 * len(hits)


def test_the_shipped_bundle_still_gives_its_stored_answers(pipeline, pairs):
    """A change to features or cues would silently spoil every bundle that users have trained."""
    stored = json.loads((DATA / "reference.json").read_text("utf-8"))
    assert stored["model"] == pipeline.stages[0].model
    found = [r for result in pipeline(pairs[:5]) for r in result.revisions if r.purpose]
    roles = [q.role for result in pipeline(pairs[:5]) for r in result.revisions for q in r.new]
    assert sum(a != b for a, b in zip(roles, stored["roles"], strict=True)) <= 1
    operations, purposes, confidences = zip(*stored["changes"], strict=True)
    assert tuple(revision.operation for revision in found) == operations
    # Another kind of CPU may round the other way.
    assert sum(r.purpose != purpose for r, purpose in zip(found, purposes, strict=True)) <= 1
    assert sum(abs(r.confidence - c) for r, c in zip(found, confidences, strict=True)) < 0.01 * len(
        found
    )


def test_bad_pairs_fail_alone_with_their_cause(tmp_path):
    records = redraft.analyze_many(
        [
            (ESSAY, " \n"),
            {"id": 7, "old": ESSAY, "new": FIRST, "student_id": "s", "metadata": {"term": 2}},
            {"old": ESSAY},
            ("gone", tmp_path / "missing.txt", ESSAY),
            (ESSAY, "word " * 60_000),
            (ESSAY, "Go. " * 5_000),
            (ESSAY, "Half \ud83d a face."),
        ]
    )
    good = records.pop(1)
    assert (good["id"], good["student_id"], good["metadata"]) == ("7", "s", {"term": 2})
    causes = ["new draft is empty", "`new`", "missing.txt", "limit", "4,000 sentences", "offset 5"]
    for record, cause in zip(records, causes, strict=True):
        assert cause in record["error"]["message"]
    with pytest.raises(redraft.InputError, match="old draft is empty"):
        redraft.analyze("", ESSAY)


def test_a_fault_in_a_stage_fails_one_pair_and_logs_no_essay(caplog):
    class Fragile:
        name = "aligner"

        def __call__(self, items):
            return [int(item.old) for item in items]

    with caplog.at_level(logging.ERROR):
        one, failed, two = run_stage(Fragile(), [Pair("p", old, "") for old in ("1", FIRST, "2")])
    assert (one, two) == (1, 2)
    assert isinstance(failed, Failure) and failed.error.code == "internal_error"
    assert "ValueError" in caplog.text
    assert "market" not in caplog.text + failed.error.message
