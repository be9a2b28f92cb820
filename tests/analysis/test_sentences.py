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
        # An abbreviation before a capital.
        "Rents are rising in the U.K. |Landlords deny it.",
        "Few trains run in the U.S. |Millions of Americans drive.",
        "Few trains run in the U.S. |Sadly, few ever will.",
        "She wrote to the U.S. Department of Labor and the U.N. Security Council.",
        "He served in the U.S. Navy for years, as many U.S. Teens do.",
        "The U.S. Postal workers agree.",
        "Practice ends at 9 p.m. |Homework waits until then.",
        "The bell rings at 7:30a.m. |Mr. Diaz locks the door.",
        "At 6 a.m. I get up.",
        "We vote at 8 a.m. Tuesday and count at 5 p.m. EST in the gym.",
        "Trucks pass at 45 mph. |Children cross there.",
        "She lives on Elm St. |It is far from St. Louis.",
        "J.K. Rowling and C. S. Lewis wrote on Martin Luther King Jr. Day.",
        # A lone capital.
        "Prices fell after World War I. |Farmers lost their land.",
        "We had no plan B. |Nobody had asked for one.",
        "I got a C. |Coaches noticed.",
        "Nobody ran faster than Ana and I. |Coaches noticed.",
        "It was written by J. Okafor and Mary A. Young.",
        # Notes.
        "Bees are dying.4 |Farms need them.¹² |Few care.[citation needed] |We should.",
        "He called it “a waste.”12 |Nobody agreed.[2][3] |It fell in 2019.5 |Then it rose.",
        "Is it true?[who?] |It is.1,2 |Ask anyone.[note 3]",
        "See fig.2 Above for a 3.5 GPA and the No.1 Reason.",
        # Speech tags.
        "“Are we late?” Nadia asked. |“Run!” I yelled at her.",
        "“Who did this?” Mr. Diaz asked the class. |“Me.” She said.",
        "“Who did this?” |She asked him to leave.",
        "He asks, “Is it fair?” |Moreau says that it is not.",
        "It is “a waste.” |Moreau says, “We paid twice.”",
        # Lists, names and omissions.
        "1.) Buses are late. |2.) They cost too much.",
        "a.) Late buses |b.) High fares",
        "I see two faults: 1. Buses are late. |2. They cost too much.",
        "Reason 1.) Buses are late.",
        "Buses are late (see page 4.) |They cost too much.",
        "We sang Oklahoma! for our parents.",
        "Wow! |that is a lot.",
        "It was cold. |“. . . Nobody came,” he wrote.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    text = marked.replace("|", "")
    found = [text[start:end] for start, end in split_paragraph(text)]
    assert found == [sentence.strip() for sentence in marked.split("|")]


PIECES = [*"aAZ4.?!()\"”' \n\xa0", "The", "etc.", "(Lee 4)", "e.g.", "word", "...", "Dr.", "[3]"]
PIECES += ["U.S.", "a.m.", "1.) ", "2.) ", "²", "Ⅷ", "said"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join).map(str.strip))
def test_every_character_but_space_is_in_exactly_one_sentence(text):
    sentences = [text[start:end] for start, end in split_paragraph(text)]
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
