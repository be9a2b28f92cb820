"""A class's marked-up files reach their own students, and nobody else."""

from contextlib import ExitStack

import pytest

from redraft_core.errors import InputError
from redraft_core.records import Pair
from redraft_documents.files import Upload
from redraft_documents.origin import Origin
from redraft_documents.pairing.classmates import without_classmates
from redraft_documents.pairing.downloads import open_download
from redraft_documents.pairing.marked_files import hand_out_marked
from redraft_documents.pairing.pairs import roster_pairs
from redraft_documents.pairing.preview import mapping_csv, preview
from redraft_documents.pairing.roster import build_roster
from redraft_evaluation.benchmarks.documents_samples import zip_of
from tests.documents.exports import LAYOUTS, canvas, class_zip, moodle
from tests.documents.marked_up import shown, word_file

ESSAYS = {
    "Ana Lund": "Our town needs a night bus. Nurses finish work long after the last one has left, "
    "and a taxi home costs them an hour of pay.",
    "Ben Roy": "School should start later. Teenagers cannot fall asleep early, so they doze in "
    "algebra and forget whatever was taught before nine.",
    "Cy Tran": "Libraries ought to drop fines. Poor families stop borrowing once they owe money, "
    "while the books come back no sooner than before.",
}
ADDED = ("", " Several cities tried this with good results.", " Critics worry about the price.")


def essays(draft):
    return {name: text + "".join(ADDED[:draft]) for name, text in ESSAYS.items()}


def opening(name):
    return ESSAYS[name].partition(". ")[0] + "."


def marked(name, draft=1, comment=None):
    note = f"[{opening(name)}|{comment or 'For ' + name}]"
    return word_file(essays(draft)[name].replace(opening(name), note))


def gather(drafts, *comments, mapping=None):
    """The roster, and its pairs."""
    with ExitStack() as stack:
        zips = [each if isinstance(each, bytes) else zip_of(each) for each in (*drafts, *comments)]
        opened = [open_download(Upload("a.zip", each), stack) for each in zips]
        roster = build_roster(opened[: len(drafts)], mapping and Upload("m.csv", mapping.encode()))
        hand_out_marked(roster, opened[len(drafts) :])
        return roster, list(roster_pairs(roster))


def plain(count=2):
    return [{f"{n}.txt": text for n, text in essays(d).items()} for d in range(1, count + 1)]


def texts(pairs):
    return [[each.text for each in pair.comments] for pair in pairs if isinstance(pair, Pair)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_copies_with_nobodys_names_go_by_their_text(layout):
    copies = {f"annotated-essay ({n}).docx": marked(name) for n, name in enumerate(ESSAYS)}
    roster, pairs = gather([class_zip(layout, draft, essays(draft)) for draft in (1, 2)], copies)
    assert not roster.unmatched
    assert {pair.old: shown(pair) for pair in pairs} == {
        text: [(opening(name), f"For {name}")] for name, text in ESSAYS.items()
    }


def test_moodles_feedback_files_go_to_the_student_and_the_draft_that_they_number():
    drafts = [class_zip(moodle, draft, essays(draft)) for draft in (1, 2, 3)]
    files = {
        "Ana Lund_530_assignsubmission_file_essay.docx": marked("Ana Lund"),
        "Ben Roy_561_assignfeedback_file_notes.txt": "Cite a study.",
    }
    assert texts(gather(drafts, files)[1]) == [["For Ana Lund"], [], [], ["Cite a study."], [], []]


def test_with_three_drafts_a_copy_finds_its_draft_and_a_letter_goes_by_its_zips_place():
    first = {"x.docx": marked("Ana Lund", 2, "Second"), "Ben Roy feedback.txt": "Say more."}
    second = {"x.docx": marked("Ana Lund", 1, "First"), "roy, ben.txt": "Say less."}
    assert texts(gather(plain(3), first, second)[1])[:4] == [
        *(["First"], ["Second"]),
        *(["Say more."], ["Say less."]),
    ]


STRANGER = word_file("[Cats make the best pets.|Why?] They wash themselves and need no walking.")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("Di Webb.docx", STRANGER, "fits no student"),
        ("Ana Lund.docx", STRANGER, "whose essay it does not hold"),
        ("Ana.txt", "Good work.", "fits no student"),
        ("Ana Lund and Ben Roy.txt", "Good work.", "several students"),
        ("Ana Lund.docx", word_file("[All|Hm] " + " ".join(ESSAYS.values())), "several students"),
        ("Ana Lund.pdf", b"not a PDF", "is damaged"),
    ],
)
def test_a_file_in_doubt_reaches_nobody_and_is_named(name, content, cause):
    roster, pairs = gather(plain(), {name: content})
    (warning,) = preview(roster, pairs).warnings
    assert texts(pairs) == [[], [], []]
    assert name in warning.message and cause in warning.message


def test_an_lmss_id_is_never_overruled_but_a_plain_name_is():
    drafts = [class_zip(canvas, draft, essays(draft)) for draft in (1, 2)]
    for name in ("lundana_4100_77_essay.docx", "webbdi_4999_77_essay.docx"):
        assert texts(gather(drafts, {name: marked("Ben Roy")})[1]) == [[], [], []]
    assert texts(gather(drafts, {"Ben Roy.txt": "Good."})[1]) == [[], ["Good."], []]
    roster, pairs = gather(plain(), {"Ana Lund.docx": word_file(ESSAYS["Ben Roy"])})
    assert "Ana Lund" in str(pairs[1]) and "Ana" not in str(
        list(without_classmates(roster, pairs))[1]
    )


def test_a_shared_template_does_not_give_an_absent_students_comments_to_a_classmate():
    template = " ".join(f"Answer question {n} in full{n} sentences{n}." for n in range(40))
    drafts = [{name: f"{template} {text}" for name, text in each.items()} for each in plain()]
    copy = word_file(f"{template} [Cats make the best pets.|Why?]")
    assert texts(gather(drafts, {"essay.docx": copy})[1]) == [[], [], []]


def test_a_mapping_says_whose_a_file_is_and_the_preview_writes_that_down():
    files = {"notes/1.txt": "Cite a study.\nAdd an ending.", "Ana Lund.docx": marked("Ana Lund")}
    row = "student,draft1,draft2,Period,comment_files\nCy,Cy Tran.txt,Cy Tran.txt,3,{}".format
    roster, pairs = gather(plain(), files, mapping=row("1.txt"))
    pairing = preview(roster, pairs)
    assert [(each.comments, each.comment_files, each.section) for each in pairing.students] == [
        (1, ["Ana Lund.docx"], ""),
        (0, [], ""),
        (2, ["notes/1.txt"], "3"),
    ]
    assert gather(plain(), files, mapping="".join(mapping_csv(pairing)))[1] == pairs
    with pytest.raises(InputError, match=r"'2\.txt'"):
        gather(plain(), files, mapping=row("2.txt"))


def test_comments_on_a_draft_whose_sequel_is_missing_are_not_moved_back():
    drafts = plain(3)
    del drafts[1]["Ana Lund.txt"], drafts[2]["Ana Lund.txt"]
    drafts[1]["Ana Lund.docx"] = marked("Ana Lund", 2)
    assert gather(drafts)[1][0].comments == []


def test_of_an_essay_that_is_there_twice_the_copy_with_comments_counts():
    drafts = plain()
    drafts[0] |= {"Ana Lund.md": ESSAYS["Ana Lund"], "Ana Lund.odt": marked("Ana Lund")}
    assert texts(gather(drafts)[1])[0] == ["For Ana Lund"]


@pytest.mark.parametrize(
    "path",
    ["{section}/{name}.txt", "{section}/late/{name}/essay.txt", "{section}/x{n}_41{n}_90{n}_a.txt"],
)
def test_a_sections_folder_names_it(path):
    sections = ["Period 2", "Period 2", "Block B"]
    drafts = [
        {
            path.format(section=sections[n], name=name, n=n): text
            for n, (name, text) in enumerate(essays(draft).items())
        }
        for draft in (1, 2)
    ]
    found = {pair.old: Origin.of(pair).section for pair in gather(drafts)[1]}
    assert found == dict(zip(ESSAYS.values(), sections, strict=True))
