import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_labeler.sequence import Step, label, mutate, reach, to_revisions, to_sequence

PATHS = st.text("MDA", min_size=1, max_size=12)
LABELS = st.builds(label, st.sampled_from("MDA"), st.sampled_from(["claim", "word_usage"]))


def test_the_papers_example():
    revisions = [
        Step(0, 0, "Nochange"),
        Step(None, 1, "Reasoning"),
        Step(1, None, "Reasoning"),
        Step(2, 2, "Surface"),
    ]
    sequence = ["M-M-Nochange", "K-M-Reasoning", "M-K-Reasoning", "M-M-Surface"]
    assert to_sequence(revisions) == sequence
    assert to_revisions(sequence) == revisions


@settings(derandomize=True)
@given(st.lists(LABELS, max_size=15))
def test_sequences_and_revisions_convert_both_ways(sequence):
    revisions = to_revisions(sequence)
    assert to_sequence(revisions) == sequence
    for side in (0, 1):
        sentences = [revision[side] for revision in revisions if revision[side] is not None]
        assert sentences == list(range(len(sentences)))


@settings(derandomize=True, max_examples=300)
@given(PATHS)
def test_every_mutation_keeps_a_sequence_valid(path):
    for place, step in enumerate(path):
        for wanted in {*"MDA"} - {step}:
            child = mutate(path, place, wanted)
            if child is None:
                assert step != "M" and {*path[place:]} == {step}
            else:
                assert reach(child) == reach(path)
                assert child[: place + 1] == path[:place] + wanted


@pytest.mark.parametrize(
    ("path", "wanted", "child"),
    [
        ("M", "D", "DA"),
        ("DA", "M", "M"),
        ("AD", "M", "M"),
        ("DM", "M", "MD"),
        ("AM", "M", "MA"),
        ("DA", "A", "AD"),
        ("DM", "A", "ADD"),
    ],
)
def test_the_papers_three_mutations(path, wanted, child):
    assert mutate(path, 0, wanted) == child
