"""Two formats of one essay give one text, whatever letters or list markers each has lost."""

import re
import textwrap

import pytest

import redraft
from redraft_documents.readers import read_document, reconciled
from redraft_documents.readers.document import Document
from redraft_documents.readers.ligatures import mend_ligatures
from redraft_evaluation.benchmarks.documents_samples import (
    docx_of,
    docx_of_markup,
    pdf_of_pages,
    printed,
)
from redraft_training.corpora.gold import many_topics

ESSAY = (
    "Our station needs attention (it is often full), and time is short. After the last meeting a "
    "better option was put to Martinelli. Other activities can wait until the platform is fixed."
)


def misnamed(text, names):
    """A PDF whose font draws each of these ligatures as one shape, and calls it so."""
    shapes = dict(zip(names, "~^|#", strict=False))
    drawn = re.sub("|".join(names), lambda letters: shapes[letters[0]], text)
    lines = [(72, 700 - 24 * row, line) for row, line in enumerate(textwrap.wrap(drawn, 60))]
    return pdf_of_pages([printed(lines)], {shapes[each]: name for each, name in names.items()})


def codes(document):
    return [warning.code for warning in document.warnings]


@pytest.mark.parametrize(
    "names",
    [
        {"ti": "\U0010019f", "tt": "\U001001a9", "ft": "\U0010014c"},
        {"ti": "Ɵ", "tt": "Ʃ", "ft": "Ō"},
        {"ti": "O"},
        {"ti": "4", "tt": "?", "tf": "["},
        {"fi": "\ue001"},
    ],
    ids=repr,
)
def test_a_misnamed_ligature_is_mended_from_the_words_that_it_breaks(names):
    document = read_document("a.pdf", misnamed(ESSAY, names))
    assert (document.text, codes(document)) == (ESSAY, [])


@pytest.mark.parametrize(
    ("names", "warned"),
    [
        ({"ti": "\ufffd", "tt": "\ufffd", "ft": "\ufffd"}, ["lost_letters"]),
        ({"ti": " "}, ["lost_letters"]),
        ({"ti": "(", "ft": "e"}, []),
    ],
    ids=repr,
)
def test_what_no_dictionary_can_mend_the_other_draft_does(names, warned):
    damaged = read_document("a.pdf", misnamed(ESSAY.replace("short", "very short"), names))
    old, new = reconciled(Document(ESSAY), damaged)
    assert (old.text, new.text) == (ESSAY, ESSAY.replace("short", "very short"))
    assert codes(new) == warned


def test_the_other_draft_overwrites_no_real_edit():
    old, new = "The fit team is better off.", "He it team is beter of."
    assert (
        reconciled(Document(old), read_document("a.pdf", misnamed(new, {"ti": "O"})))[1].text == new
    )


def test_whole_texts_and_students_own_slips_are_left_alone():
    slips = "Im geting a leter from McDonald's re-do of an iPhone,me and he´s naïve. Mp3s are h0t."
    for text in (slips, *(pair.old for pair in many_topics())):
        document = mend_ligatures(Document(text), "a.pdf")
        assert (document.text, document.warnings) == (text, ())


def test_an_unknown_symbol_warns_and_is_no_change(tmp_path):
    runs = '<w:t>We won </w:t><w:sym w:font="Webdings" w:char="F025"/><w:t> today.</w:t>'
    (path := tmp_path / "a.docx").write_bytes(docx_of_markup(f"<w:p><w:r>{runs}</w:r></w:p>"))
    for other in ("We won 🏆 today.", "We won today."):
        result = redraft.analyze(other, path)
        (warning,) = result["warnings"]
        assert (result["new"], result["summary"]["changes"]) == (other, 0)
        assert warning["code"] == "lost_letters" and "a.docx" in warning["message"]


ITEMS = ["Buses cost less.", "they are clean", "We can read."]


def typed(*markers):
    return "\n".join(["My reasons", *map("".join, zip(markers, ITEMS, strict=True))])


@pytest.mark.parametrize(
    "markers",
    [
        ("1. ", "2. ", "3. "),
        ("* ",) * 3,
        ("•\t",) * 3,
        ("a) ", "b) ", "c) "),
        ("I. ", "II. ", "III. "),
    ],
)
def test_typed_markers_do_not_differ_from_automatic_ones(markers):
    automatic = read_document("a.docx", docx_of(typed("", "", "")))
    old, new = reconciled(automatic, read_document("a.txt", typed(*markers).encode()))
    assert new.text.split() == old.text.split() == ["My", "reasons", *" ".join(ITEMS).split()]


def test_a_new_item_is_one_change_and_equal_lists_keep_their_numbers(tmp_path):
    old, new = tmp_path / "old.txt", tmp_path / "new.txt"
    old.write_text("I see why.\n1. Buses cost less.\n2. We can read.")
    new.write_text("I see why.\n1. Buses cost less.\n2. The air is clean.\n3. We can read.")
    assert redraft.analyze(old, new)["summary"]["changes"] == 1
    assert redraft.analyze(old, old)["new"] == old.read_text()


def test_numbers_and_initials_in_prose_are_no_markers():
    text = "J. Lee says so on p. 1. It is true up to grade\n9. Then we walk\n- or so I hear."
    text += " (2) Lee agrees. (3) So do I.\n§ 504 says so."
    assert reconciled(Document("Other words."), Document(text))[1].text == text
