"""Roles and theses, on the shipped bundle and essays that it never saw."""

import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

import redraft
from redraft.cli import main
from redraft.pipeline import Pipeline
from redraft_classifier.argument.runners import in_batches, through_onnx, through_torch
from redraft_classifier.argument.stance import take_opposite_sides
from redraft_core import role_files
from redraft_core.bundle import SHIPPED, Bundle
from redraft_core.errors import SetupError
from redraft_core.network_input.layout import DraftInput
from redraft_core.records import Pair
from redraft_core.roles import ROLES
from redraft_training.bundles.contents import Contents
from redraft_training.corpora.gold import many_topics

FROM_PERSUADE = {*role_files.FILES, role_files.PROXY_FILE}
LEAD = "Have you ever tried to do homework with no internet? Lots of kids in our town do."
THESIS = "I think the library should stay open later."
BODY = """First, students need a quiet place to work. According to a school survey, 40 percent of \
students share a bedroom. This shows that they cannot concentrate at home.

Some people may say that longer hours would cost too much. However, volunteers could run the desk \
for free.

In conclusion, later hours would help every student in town."""


def essay(thesis=THESIS, body=BODY):
    return f"{LEAD} {thesis}\n\n{body}"


def quotes(result, side="new"):
    return [quote for revision in result["revisions"] for quote in revision[side]]


def test_a_school_essay_is_read_as_its_teacher_would():
    text = f"Ana Lee\nPeriod 3\n\n{essay()}\n\nWorks Cited\nhttps://example.org/survey"
    assert [quote["role"] for quote in quotes(redraft.analyze(text, text))] == [
        *("other", "other", "lead", "lead", "thesis", "claim", "evidence", "reasoning"),
        *("counterclaim", "rebuttal", "conclusion", "other", "other"),
    ]


@pytest.mark.parametrize(
    "shape",
    [
        lambda text: " ".join(text.split()),
        lambda text: f"Dear Mayor,\n\n{text}\n\nSincerely,\nAna",
        lambda text: text.replace("work. According", "work according").lower(),
    ],
    ids=["one block", "letter", "run-on in lower case"],
)
def test_the_thesis_is_found_whatever_the_essays_shape(shape):
    thesis = redraft.analyze(shape(essay()), shape(essay()))["thesis"]
    assert [quote["text"].lower() for quote in thesis["new"]] == [THESIS.lower()]
    assert thesis["change"] == "none"


@pytest.mark.parametrize(
    ("thesis", "change"),
    [
        ("I think the libary should stay open later", "reworded"),
        ("I think the library should stay open until ten and buy thirty laptops.", "changed"),
        ("I think the library should not stay open later.", "reversed"),
        ("I disagree that the library should stay open later.", "reversed"),
        ("In my opinion keeping the library open later is a bad idea.", "reversed"),
    ],
)
def test_how_the_thesis_changed(thesis, change):
    result = redraft.analyze(essay(), essay(thesis))
    found = result["thesis"]
    assert (found["change"], found["old"][0]["text"], found["new"][0]["text"]) == (
        change,
        THESIS,
        thesis,
    )
    if change == "reversed":
        assert {revision["purpose"] for revision in result["revisions"]} == {None, "claim"}


def test_a_thesis_that_came_or_went():
    assert redraft.analyze(essay(""), essay())["thesis"]["change"] == "added"
    assert redraft.analyze(essay(), essay(""))["thesis"]["change"] == "removed"


def test_a_comparison_turned_round_is_a_reversal():
    rest = "They never get tired. They help old people to travel."
    old, new = (
        f"The {a} of robot taxis outweigh the {b}. {rest}"
        for a, b in (("gains", "risks"), ("risks", "gains"))
    )
    assert redraft.analyze(old, new)["thesis"]["change"] == "reversed"


@pytest.mark.parametrize(
    ("old", "new", "opposite"),
    [
        ("Gum should be banned.", "Gum should not be allowed.", False),
        (
            "Gum should be banned.",
            "Although it is sticky, gum should be allowed since it helps.",
            True,
        ),
        ("City zoos are bad.", "City zoos are good for not only children.", True),
        ("Zoos should be replaced.", "Zoos should be banned.", False),
        ("We are close to having robot taxis.", "We are having robot taxis.", False),
        (
            "I find that robot taxis are not safe.",
            "I find that, due to rain, robot taxis are not safe.",
            False,
        ),
        ("Zoos are bad.", "Cities need more buses.", False),
    ],
)
def test_rewritten_theses_are_opposed_only_on_the_same_subject(old, new, opposite):
    assert take_opposite_sides(old, new) == opposite


def test_every_sentence_has_a_role_and_an_untouched_thesis_never_changes(pipeline, pairs):
    for result in pipeline(pairs):
        for side in ("old", "new"):
            found = [quote for revision in result.revisions for quote in getattr(revision, side)]
            assert all(q.role in ROLES and 0 <= q.role_confidence <= 1 for q in found)
            assert [q for q in found if q.role == "thesis"] == getattr(result.thesis, side)
        holding = [r for r in result.revisions if "thesis" in {q.role for q in r.old + r.new}]
        if not any(revision.purpose for revision in holding):
            assert result.thesis.change == "none"


def test_an_added_objection_and_its_answer_are_rebuttals():
    without = BODY.replace(BODY.split("\n\n")[1], "")
    added = [r["purpose"] for r in redraft.analyze(essay(body=without), essay())["revisions"]]
    assert [*filter(None, added)] == ["rebuttal", "rebuttal"]


def test_a_long_draft_is_read_whole():
    text = " ".join(f"Reason number {k} is good." for k in range(1_000))
    assert [quote["role"] in ROLES for quote in quotes(redraft.analyze(text, text))] == [
        True
    ] * 1_000


@pytest.mark.parametrize(("runner", "device"), [(through_onnx, None), (through_torch, "cpu")])
def test_the_gpus_batches_give_what_single_drafts_do(pipeline, runner, device):
    aligner, labeler, classifier = pipeline.stages
    reader = classifier.argument.reader
    aligned = aligner([Pair(p.id, p.old, p.new) for p in many_topics()[:30]])
    drafts = [DraftInput.of(item.drafts[1]) for item in labeler(aligned)]
    batched = in_batches(runner(Bundle().read(role_files.GRAPH_FILE), device), size=20)(drafts)
    for together, alone in zip(batched, reader.runner(drafts), strict=True):
        assert np.allclose(together.logits, alone.logits, atol=1e-3)


def test_the_permissive_bundle_holds_nothing_restricted_and_still_analyses(tmp_path):
    assert CliRunner().invoke(main, ["model", "permissive", "-o", str(tmp_path)]).exit_code == 0
    bundle, shipped = Bundle(tmp_path), Bundle()
    assert shipped.files.keys() - bundle.files.keys() == {*FROM_PERSUADE, "desirability.json"}
    assert {path.name for path in tmp_path.iterdir()} == {"manifest.json", *bundle.files}
    assert not any("NC" in s.licence or "GPL" in s.licence for s in bundle.manifest.sources)
    result = redraft.analyze(essay(), essay(THESIS.replace("should", "should not")), model=tmp_path)
    assert [r["purpose"] for r in result["revisions"] if r["purpose"]] == ["claim"]
    assert result["thesis"] is None
    assert {(quote["role"], quote["role_confidence"]) for quote in quotes(result)} == {(None, None)}


def test_what_persuade_taught_is_credited_and_may_be_deleted(tmp_path):
    (source,) = (s for s in Bundle().manifest.sources if s.name == "PERSUADE")
    assert ({*source.files}, source.licence) == (FROM_PERSUADE, "CC BY-NC-SA 4.0")
    copy = shutil.copytree(SHIPPED, tmp_path / "copy", ignore=lambda *_: [role_files.GRAPH_FILE])
    assert redraft.analyze(essay(), essay(""), model=copy)["thesis"] is None


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("classifier.json", {"input": "tagged-edits.v9"}, "tagged-edits.v9"),
        ("classifier.json", {"cues": ["rhymes"]}, "unknown cue rhymes"),
        (role_files.SETTINGS_FILE, {"architecture": "other.v1"}, "other.v1"),
    ],
)
def test_a_bundle_that_needs_a_later_release_says_so(name, change, cause):
    contents = Contents.of(Bundle())
    contents.files[name] = json.dumps(json.loads(contents.files[name]) | change).encode()
    with pytest.raises(SetupError, match=f"{cause}.*later Redraft"):
        Pipeline.load(contents)
