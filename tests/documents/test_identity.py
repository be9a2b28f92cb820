import re

import pytest

from redraft_documents.files import Upload
from redraft_documents.pairing.downloads import loose_files
from redraft_documents.pairing.pairs import roster_pairs
from redraft_documents.pairing.roster import one_student
from tests.documents import exports
from tests.documents.test_pairing import TWINS, moodle, pair_up

OPAQUE = re.compile(r"u[0-9a-f]{16}")


def ids(*drafts, **options):
    items, _ = pair_up(*drafts, **options)
    return [(item.student_id, item.id) for item in items]


def single(*names, text="Text.", salt=""):
    downloads = [loose_files(name, [Upload(name, text.encode())]) for name in names]
    (pair,) = roster_pairs(one_student(downloads, salt))
    return pair.student_id


@pytest.mark.parametrize(
    ("layout", "student_id", "prefix"),
    [
        (exports.canvas, "4100", "4100"),
        (exports.brightspace, "7000", "7000"),
        (exports.blackboard, "s_0", OPAQUE),
        (exports.moodle, OPAQUE, OPAQUE),
        (exports.plain, OPAQUE, OPAQUE),
    ],
)
def test_an_id_is_the_lms_user_id_or_opaque_and_the_same_in_each_run(layout, student_id, prefix):
    drafts = [exports.class_zip(layout, draft, {"Ana Lee": "Text."}) for draft in (1, 2, 3)]
    (student, first), (same_student, second) = found = ids(*drafts)
    assert re.fullmatch(student_id, student) and same_student == student
    assert re.fullmatch(prefix, first.removesuffix("-1-2"))
    assert second == first.removesuffix("-1-2") + "-2-3"
    assert ids(*drafts) == found


def test_namesakes_share_no_id_in_one_course_or_two():
    course, other = moodle(("Jo Kim_1", "Mine.")), moodle(("Jo Kim_1", "Hers."))
    found = ids(course, course) + ids(other, other)
    found += ids(*TWINS, mapping="student,draft1,draft2\nJo Kim,1,9\nJo Kim,2,8")
    assert len({student for student, _ in found}) == len({pair for _, pair in found}) == 4


def test_single_files_of_one_name_share_no_id():
    names = ("essay.txt", "essay.txt")
    assert len({single(*names), single(*names, text="Other."), single(*names, salt="x")}) == 3


@pytest.mark.parametrize(
    "name",
    ["essay_2025_10_a.txt", "essay_10_14_2025.txt", "scan_20251014_0930_a.txt", "anon_x1_5_a.txt"],
)
def test_a_date_or_an_anonymous_id_is_no_user_id(name):
    assert OPAQUE.fullmatch(single(name, name))


def test_a_single_file_from_the_lms_has_its_user_id():
    assert single("leeana_4100_91_a.txt", "mine.txt") == "4100"


@pytest.mark.parametrize("second", ["Untitled document.txt", "royben_4101_95_for ana.txt"])
def test_a_mended_student_keeps_the_user_id(second):
    first = {"leeana_4100_91_a.txt": "A1.", "ngcy_4102_92_a.txt": "C1."}
    later = {second: "A2.", "ngcy_4102_96_a.txt": "C2."}
    items, _ = pair_up(first, later, mapping=f"student,draft1,draft2\nleeana,4100,{second}")
    assert [(each.id, each.student_id, each.metadata["lms_id"]) for each in items] == [
        ("4100-1-2", "4100", "4100"),
        ("4102-1-2", "4102", "4102"),
    ]


def test_a_mapping_sets_the_id_and_pair_ids_stay_apart_and_nameless():
    draft = dict.fromkeys(["a.txt", "b.txt", "c.txt"], "Text.")
    rows = "A,a.txt,a.txt,7\nB,b.txt,b.txt,7\nC,c.txt,c.txt,cy.ng"
    found = ids(draft, draft, mapping=f"student,draft1,draft2,student_id\n{rows}")
    students, pairs = zip(*found, strict=True)
    assert students == ("7", "7", "cy.ng")
    assert len(set(pairs)) == 3 and all(map(OPAQUE.match, pairs))
