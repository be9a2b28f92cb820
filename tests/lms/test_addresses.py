import random

import pytest

from redraft_core.errors import InputError
from redraft_lms.addresses import origin, read_addresses

CANVAS = "https://school.instructure.com/courses/12/assignments/345"
MOODLE = "https://example.edu/learn/mod/assign/view.php?id=345"


@pytest.mark.parametrize(
    ("copied", "meant"),
    [
        (CANVAS, CANVAS),
        (f" <{CANVAS}?module_item_id=9#top>\n", CANVAS),
        (f"{CANVAS}/submissions/77", CANVAS),
        (f"{CANVAS}/edit", CANVAS),
        ("School.Instructure.com:443/courses/12/assignments/345/", CANVAS),
        ("https://school.instructure.com/api/v1/courses/12/assignments/345", CANVAS),
        (
            "https://school.instructure.com/courses/12/gradebook/speed_grader"
            "?assignment_id=345&student_id=77#%7B%22student_id%22%3A%2277%22%7D",
            CANVAS,
        ),
        (CANVAS.replace("/12/", "/1042~12/"),) * 2,
        (MOODLE, MOODLE),
        (f"{MOODLE}&action=grading", MOODLE),
        (MOODLE.replace("?", "?action=grader&userid=77&rownum=0&"), MOODLE),
        ("example.edu/learn/course/modedit.php?update=345&return=1", MOODLE),
        ("https://example.edu/learn/mod/assign/overrides.php?cmid=345&mode=user", MOODLE),
        ("https://moodle.example.edu:8443/mod/assign/view.php?id=3",) * 2,
        ("http://localhost:8080/mod/assign/view.php?id=3",) * 2,
        ("http://[::1]:3000/courses/1/assignments/2",) * 2,
    ],
)
def test_an_address_is_read_from_any_page_of_the_assignment(copied, meant):
    assert [*map(str, read_addresses([copied]))] == [meant]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["https://school.instructure.com/courses/12/assignments"], "not that of"),
        (["https://school.instructure.com/courses/12/gradebook/speed_grader"], "not that of"),
        (["https://example.edu/course/view.php?id=345"], "not that of"),
        (["https://example.edu/mod/assign/view.php?id=abc"], "not that of"),
        ([CANVAS.replace("//", "//school.edu@")], "not that of"),
        ([CANVAS.replace(".com", ".com:port")], "not that of"),
        ([CANVAS.replace("https", "ftp")], "not that of"),
        ([""], "not that of"),
        ([CANVAS, "1042~SecretToken"], "Address 2 is not"),
        ([CANVAS.replace("https", "http")], "Use https://"),
        (["http://localhost.example.edu/courses/1/assignments/2"], "Use https://"),
        ([CANVAS, CANVAS.replace("school", "other")], "different sites"),
        ([MOODLE, MOODLE.replace("/learn", "")], "different sites"),
        ([CANVAS, f"{CANVAS}/edit"], "given twice"),
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(given, cause):
    with pytest.raises(InputError, match=cause) as raised:
        read_addresses(given)
    assert "Secret" not in raised.value.message


def test_a_mistyped_address_is_refused_or_reads_back_as_itself():
    chance, read = random.Random(3), 0
    for _ in range(2000):
        letters = list(chance.choice([CANVAS, MOODLE]))
        for _ in range(chance.randint(1, 3)):
            letters[chance.randrange(len(letters))] = chance.choice(["", *"/:?#&%[]. é1a"])
        try:
            (address,) = read_addresses(["".join(letters)])
        except InputError:
            continue
        read += 1
        assert read_addresses([str(address)]) == [address]
        assert origin(address.site).startswith("https://")
    assert read > 100
