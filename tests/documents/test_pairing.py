from contextlib import ExitStack

import pytest

from redraft_core.errors import InputError
from redraft_core.records import Pair
from redraft_documents import files
from redraft_documents.files import Upload
from redraft_documents.pairing import downloads
from redraft_documents.pairing.pairs import roster_pairs
from redraft_documents.pairing.preview import mapping_csv, preview, preview_lines
from redraft_documents.pairing.roster import build_roster
from redraft_evaluation.benchmarks.documents_samples import docx_of, pdf_of, zip_of
from tests.documents.exports import LAYOUTS, class_zip

NAMES = [
    f"{first} {last}"
    for first in ("Ana", "Ann", "José", "Li", "Mary-Kate", "Omar", "Zoë")
    for last in ("Lee", "Leeds", "O'Neil", "de la Cruz", "Ng", "Roy", "Diaz", "Kim", "Abe", "Late")
]


def pair_up(*drafts, mapping=None):
    uploads = [
        Upload("d.zip", zip_of(draft) if isinstance(draft, dict) else draft) for draft in drafts
    ]
    with ExitStack() as stack:
        opened = [downloads.open_download(upload, stack) for upload in uploads]
        roster = build_roster(opened, mapping and Upload("map.csv", mapping.encode()))
        items = list(roster_pairs(roster))
        return items, preview(roster, items)


def outcomes(*drafts, **options):
    items, _ = pair_up(*drafts, **options)
    return {
        item.metadata["student"]: (item.old, item.new)
        if isinstance(item, Pair)
        else item.error.code
        for item in items
    }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_class_of_seventy_pairs_without_a_mistake(layout):
    zips = [class_zip(layout, d, {name: f"{name} wrote {d}." for name in NAMES}) for d in (1, 2, 3)]
    items, pairing = pair_up(*zips)
    expected = [(f"{name} wrote {d}.", f"{name} wrote {d + 1}.") for name in NAMES for d in (1, 2)]
    assert sorted((item.old, item.new) for item in items) == sorted(expected)
    assert len({item.student_id for item in items}) == 70
    assert len({item.id for item in items}) == 140
    assert {student.status for student in pairing.students} == {"paired"}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_preview_accounts_for_every_file(layout):
    content = class_zip(layout, 1, dict.fromkeys(NAMES[:8], "Text."))
    _, pairing = pair_up(content, class_zip(layout, 2, dict.fromkeys(NAMES[:7], "Text.")))
    shown = "\n".join(preview_lines(pairing))
    with files.open_zip(Upload("d", content).open("rb"), "d", 10**9) as archive:
        assert [name for name in archive.namelist() if name not in shown] == []
    assert shown.endswith("7 paired, 1 missing")


def test_missing_unreadable_and_ambiguous_are_never_pairs():
    first = dict.fromkeys(["ana.txt", "ben.txt", "cy.txt", "di.txt"], "One.")
    second = {"ana.txt": "Two.", "cy.pages": "x", "di.txt": "Two.", "di.md": "Three."}
    assert outcomes(first, second) == {
        "ana": ("One.", "Two."),
        "ben": "missing_draft",
        "cy": "unsupported_format",
        "di": "ambiguous_file",
    }


def test_notes_pictures_and_copies_beside_an_essay_are_set_aside():
    folder = "Ana Lee_1_assignsubmission_"
    draft = {
        f"{folder}file/essay.docx": docx_of("My essay."),
        f"{folder}file/essay.pdf": pdf_of("My essay."),
        f"{folder}file/essay.pages": "x",
        f"{folder}file/chart.png": "x",
        f"{folder}onlinetext/onlinetext.html": "<p>Sorry it is late!</p>",
    }
    (item,), pairing = pair_up(draft, draft)
    assert item.old == "My essay."
    assert len(pairing.students[0].set_aside) == 8


def test_an_unreadable_last_attempt_is_not_replaced_by_an_earlier_one():
    start = "Essay_ana_attempt_2025-10-0"
    first = {f"{start}1-08-00-00_a.txt": "One."}
    second = first | {f"{start}2-08-00-00_photo.jpg": "x"}
    assert outcomes(first, second) == {"ana": "unsupported_format"}


def test_text_typed_into_blackboard_is_the_essay():
    receipt = "Name: Ana Lee (ana)\n\nSubmission Field:\n<p>Typed.</p>\n\nComments:\nNone"
    draft = {"Essay_ana_attempt_2025-10-01-08-00-00.txt": receipt}
    assert outcomes(draft, draft) == {"Ana Lee": ("Typed.", "Typed.")}


def moodle(*students):
    return {f"{who}_assignsubmission_file/essay.txt": text for who, text in students}


TWINS = (
    moodle(("Jo Kim_1", "A1."), ("Jo Kim_2", "B1.")),
    moodle(("Jo Kim_8", "B2."), ("Jo Kim_9", "A2.")),
)


def test_namesakes_and_hidden_names_are_never_guessed():
    assert outcomes(*TWINS) == {"Jo Kim": "ambiguous_student"}
    assert outcomes(TWINS[0], moodle(("Jo Kim_8", "B2."))) == {"Jo Kim": "ambiguous_student"}
    hidden = moodle(("Participant_5", "Text."))
    assert outcomes(hidden, hidden) == {"Participant 5": "ambiguous_student"}


def test_a_mapping_settles_namesakes():
    mapping = "Student,Draft 1,Draft 2\nJo A,Jo Kim_1_assignsubmission_file/essay.txt,9\nJo B,2,8\n"
    assert outcomes(*TWINS, mapping=mapping) == {
        "Jo A": ("A1.", "A2."),
        "Jo B": ("B1.", "B2."),
    }


def test_a_mapping_overrides_only_its_own_rows():
    first = {"ana.txt": "A1.", "ben.txt": "B1."}
    second = {"ana.txt": "A2.", "ben.txt": "Old.", "untitled.txt": "B2."}
    assert outcomes(first, second, mapping="student,old,new\nben,ben.txt,untitled.txt") == {
        "ana": ("A1.", "A2."),
        "ben": ("B1.", "B2."),
    }


def test_the_preview_as_a_mapping_changes_nothing():
    drafts = [draft | moodle(("=Al_4", "Text."), ("Bo Ng_5", "Text.")) for draft in TWINS]
    _, pairing = pair_up(*drafts)
    assert outcomes(*drafts, mapping="".join(mapping_csv(pairing))) == outcomes(*drafts)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("A,nope.txt,8", "not in that draft"),
        ("A,essay.txt,8", "several students"),
        ("A,1,8\nB,1,9", "as row 2"),
    ],
)
def test_a_wrong_mapping_is_refused(rows, cause):
    with pytest.raises(InputError, match=rf"of map\.csv.*{cause}"):
        pair_up(*TWINS, mapping=f"student,draft1,draft2\n{rows}")


@pytest.mark.parametrize(
    "pattern",
    [
        "{who}_draft{d}.txt",
        "{who}/essay.txt",
        "{who}/Draft {d}.txt",
        "{who}_2025_10_essay.txt",
        "{who}/../x.txt",
        "{who} 2025100{d}/essay.txt",
    ],
)
def test_plain_names_as_people_write_them(pattern):
    drafts = [
        {pattern.format(who=who, d=d): f"{who} {d}" for who in ("ana", "ben")} for d in (1, 2)
    ]
    assert list(outcomes(*drafts).values()) == [("ana 1", "ana 2"), ("ben 1", "ben 2")]


def test_one_name_in_two_sections_is_two_students():
    first, second = {"p1/ana.txt": "A.", "p2/bo.txt": "B."}, {"p2/ana.txt": "C.", "p1/cy.txt": "D."}
    assert set(outcomes(first, second).values()) == {"missing_draft"}


def test_a_name_zipped_on_a_mac_pairs_with_the_same_name():
    unflagged = zip_of({"JoseXX.txt": "Two."}).replace(b"XX", "\u0301".encode())
    assert outcomes({"José.txt": "One."}, unflagged) == {"José": ("One.", "Two.")}


@pytest.mark.parametrize(
    ("module", "limit", "code"),
    [(files, "MAX_ENTRIES", "too_many_files"), (downloads, "MAX_UNPACKED_BYTES", "file_too_large")],
)
def test_a_zip_past_a_limit_is_refused(monkeypatch, module, limit, code):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(InputError) as refusal:
        pair_up(*[dict.fromkeys(["a.txt", "b.txt", "c.txt"], "Text.")] * 2)
    assert refusal.value.code == code


def test_an_oversized_file_fails_alone(monkeypatch):
    monkeypatch.setattr(downloads, "MAX_FILE_BYTES", 10)
    draft = {"a.txt": "Text.", "b.txt": "Much longer text."}
    assert outcomes(draft, draft) == {"a": ("Text.", "Text."), "b": "file_too_large"}


@pytest.mark.parametrize(
    ("first", "second", "name", "user_id"),
    [
        ("team_7_5120_88001_a.txt", "team_7_LATE_5120_88420_2_b.txt", "team_7", "5120"),
        ("jo_kimx_512_88001_2025_10_a.txt", "jo_kimx_512_text.html", "jo_kimx", "512"),
        ("kimjo_12_901_2025_a.txt", "kimjo_12_955_3_b.txt", "kimjo", "12"),
        (
            "No group_assignsubmission_file/a.txt",
            "No group_assignsubmission_file_b.txt",
            "No group",
            "",
        ),
        (
            "51-8 - 20251234 - Jo Kim - 3 May 2025 9.30 AM - a.txt",
            "51-9 - 20251234 - Jo Kim- May 9, 2025 930 AM/b.txt",
            "Jo Kim",
            "51",
        ),
        (
            "Kim, Jo - s4/Revision 1 - Late/a.txt",
            "Kim, J - s4/Revision 1 - Late/a.txt",
            "Kim, Jo",
            "s4",
        ),
        ("Jo Kim_10_14_2025.txt", "Copy of Jo Kim (1).txt", "Jo Kim", ""),
    ],
)
def test_a_students_name_and_id_are_found_among_the_rest(first, second, name, user_id):
    _, pairing = pair_up({first: "One."}, {second: "Two."})
    assert [(each.student, each.student_id, each.status) for each in pairing.students] == [
        (name, user_id, "paired")
    ]


def test_a_picture_sent_to_brightspace_after_the_essay_is_no_attempt():
    sent = "51-8 - Jo Kim - May 9, 2025 {} PM/{}".format
    second = {sent(130, "a.txt"): "Old.", sent(230, "a.txt"): "Two.", sent(330, "b.jpg"): "x"}
    assert outcomes({sent(130, "a.txt"): "One."}, second) == {"Jo Kim": ("One.", "Two.")}


def test_the_only_folder_of_a_draft_is_still_a_students():
    first = {"Ana/a.txt": "A1.", "Ben/b.txt": "B1."}
    assert outcomes(first, {"Ana/c.txt": "A2."}) == {"Ana": ("A1.", "A2."), "Ben": "missing_draft"}


@pytest.mark.parametrize("folder", ["{}", "class/{}/Version 1"])
def test_a_students_folder_may_hold_anything(folder):
    files = {"Ana": ["buses.txt", "chart.png"], "Ben": ["cats.txt", "outline.txt"]}
    drafts = [
        {f"{folder.format(who)}/{file}": f"{file} {d}" for who in files for file in files[who]}
        for d in (1, 2)
    ]
    assert outcomes(*drafts) == {"Ana": ("buses.txt 1", "buses.txt 2"), "Ben": "ambiguous_file"}


def test_a_folder_of_several_students_is_no_student():
    drafts = [
        {
            f"{room}/{who}.txt": f"{who} {d}"
            for room, who in zip(
                ("Oak", "Oak", "Elm", "Elm"), ("al", "bo", "cy", "di"), strict=True
            )
        }
        for d in (1, 2)
    ]
    assert outcomes(*drafts) == {who: (f"{who} 1", f"{who} 2") for who in ("al", "bo", "cy", "di")}


def test_a_skipped_draft_is_passed_over_and_a_missing_last_one_is_not():
    first, third = {"ana.txt": "A1.", "ben.txt": "B1."}, {"ana.txt": "A3."}
    (ana, *ben), pairing = pair_up(first, {"ben.txt": "B2."}, third)
    assert (ana.old, ana.new, ana.metadata["drafts"], ana.id[-4:]) == ("A1.", "A3.", [1, 3], "-1-3")
    assert [each.metadata["drafts"] for each in ben] == [[1, 2], [2, 3]]
    assert [each.status for each in pairing.students] == ["paired", "missing"]
    assert "Drafts 1 and 3" in pairing.students[0].warnings[0]


def test_a_mapping_renames_removes_and_replaces():
    first = moodle(("Jo Kim_1", "J1.")) | {"Rubric.txt": "Marks."}
    second = {"Jo Kim_7_assignsubmission_file/scan.png": "x", "typed.txt": "J2."}
    rows = "Joanna,1,typed.txt,\n,Rubric.txt,,removed"
    (item,), pairing = pair_up(first, second, mapping=f"student,draft1,draft2,status\n{rows}")
    assert (item.metadata["student"], item.old, item.new) == ("Joanna", "J1.", "J2.")
    assert pairing.downloads[0].skipped == ["Rubric.txt"]
    assert "scan.png" in pairing.students[0].set_aside[0]
    assert len(pairing.files) == 4


def test_the_preview_gives_each_files_own_opening_or_problem():
    draft = {f"{who}.txt": f"Argue for one change.\n{who} wants buses." for who in ("Al", "Bo")}
    _, pairing = pair_up(draft, draft | {"Cy.png": "x"})
    al, *_, cy = pairing.files
    assert (al.draft, al.name, al.opening, al.words) == (1, "Al.txt", "Al wants buses.", 7)
    assert cy.draft == 2 and "picture" in cy.problem


def test_the_same_essays_twice_get_a_warning():
    draft = {"ana.txt": "One.", "ben.txt": "Two."}
    (warning,) = pair_up(draft, draft)[1].warnings
    assert warning.code == "same_files" and "latest attempts" in warning.message
    assert pair_up(draft, draft | {"ben.txt": "Three."})[1].warnings == []


def test_a_file_added_beside_a_zip_leaves_its_layout_alone():
    with ExitStack() as stack:
        first, second = (
            downloads.open_download(Upload("d.zip", zip_of(draft)), stack)
            for draft in ({"a/al.txt": "A1.", "a/bo.txt": "B1."}, {"b/al.txt": "A2."})
        )
        second = downloads.with_added(second, [Upload("bo.txt", b"B2.")])
        pairs = list(roster_pairs(build_roster([first, second])))
    assert [(pair.old, pair.new) for pair in pairs] == [("A1.", "A2."), ("B1.", "B2.")]
