import pytest

from redraft_core.words import tokens, words
from redraft_labeler.quantities import quantities
from redraft_labeler.turns import describe


@pytest.mark.parametrize(
    ("old", "new", "turn"),
    [
        ("It is fair.", "It is not fair.", 1),
        ("It doesn't work.", "It does work.", 1),
        ("It is fair.", "It is unfair.", 1),
        ("Prices rose.", "Prices fell.", 1),
        ("The room is hot.", "The room is cold.", 1),
        ("It took 3 days.", "It took 3 weeks.", 1),
        ("We saw twenty five.", "We saw 26.", 1),
        ("We saw twenty five.", "We saw 25.", -1),
        ("It is not safe.", "It is unsafe.", -1),
        ("It cant work.", "It cannot work.", -1),
        ("Half of us, 50%, pay.", "Half of us, fifty percent, pay.", -1),
        ("We don't need no help.", "We don't need any help.", -1),
        ("It takes two weeks.", "It takes 14 days.", -1),
        ("It takes two weeks.", "It takes 12 days.", 1),
        ("I no the way.", "I know the way.", -1),
        ("It is a big goverment.", "It is a large government.", -1),
        ("It is cheap and quick.", "It is not only cheap but quick.", -1),
        ("I don' think so.", "I don't think so.", -1),
        ("It isn't fair.", "It isnâ€™t fair.", -1),
        ("It doesn?t help.", "It doesn't help.", -1),
        ("We can t go.", "We can't go.", -1),
        ("We won\ufffdt go.", "We will go.", 1),
        ("We won the game.", "We won a game.", -1),
        ("It costs at least 5 dollars.", "It costs over 5 dollars.", -1),
        ("Second, it is cheap.", "First, it is cheap.", -1),
        ("We came second.", "We came first.", 1),
        ("The gains outweigh the costs.", "The costs outweigh the gains.", 1),
        ("The gains outweigh the costs.", "The costs are outweighed by the gains.", -1),
        ("Trains are faster than buses.", "Buses are faster than trains.", 1),
        ("Trains are better than buses.", "Buses are worse than trains.", -1),
        ("Trains are faster than buses in town.", "In town trains are faster than buses.", -1),
        ("They do not listen.", "They fail to listen.", -1),
        ("I barley slept.", "I barely slept.", -1),
        ("He was off today.", "He was on the bench today.", 0),
        ("Dogs help.", "Dogs help blind people cross streets.", 0),
    ],
)
def test_what_an_edit_does_to_the_meaning(pipeline, old, new, turn):
    lexicon = pipeline.stages[1].lexicon
    assert describe(lexicon, tokens(old), tokens(new)).turn == turn


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("two hundred and six", [206]),
        ("a thousand or 1,000 or 1k", [1000] * 3),
        ("1.5 million", [1_500_000]),
        ("5 6 and seven", [5, 6, 7]),
        ("the 3rd at 8:00", [3, 8]),
    ],
)
def test_quantities_are_read_by_value(text, values):
    assert list(quantities(words(tokens(text))).elements()) == values
