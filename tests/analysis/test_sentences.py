import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_aligner.sentences import split_paragraph


@pytest.mark.parametrize(
    "marked",
    [
        "Some foods, e.g. Pizza, sell out. |Others do not.",
        "Lee et al. found the same. |So did we.",
        "The U.S. Army agrees. |It pays for it.",
        "It is common in the U.S. |The rest of the world differs.",
        "See p. 4 of the report. |It is short.",
        "Dr. Okafor and Mrs. Li disagree.",
        "He said “it is bad.” |Nobody listened.",
        "The bridge is unsafe.|They closed it.",
        "dogs are good. |they help people. |i have one",
        "She calls it “very bad.” (Lee 4) |This shows the harm.",
        "“Why now?” she asked. |No one knew.",
        "It costs $4.50 a day! |Is that fair? |No.",
        "Read www.school.Org today.",
        "Milk has vitamin D. |So it helps.",
        "John F. Kennedy said so.",
        "We need pens, paper, etc. |Teachers buy them.",
        "1. Buses are late. |2. They cost too much.",
        "The answer is no. |Schools cannot pay.",
        "It is bad (qtd. in Moreau 19). |We agree.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    text = marked.replace("|", "")
    found = [text[start:end] for start, end in split_paragraph(text)]
    assert found == [sentence.strip() for sentence in marked.split("|")]


PIECES = [*"aAZ4.?!()\"”' \n\xa0", "The", "etc.", "(Lee 4)", "e.g.", "word", "...", "Dr.", "[3]"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join).map(str.strip))
def test_every_character_but_space_is_in_exactly_one_sentence(text):
    sentences = [text[start:end] for start, end in split_paragraph(text)]
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
