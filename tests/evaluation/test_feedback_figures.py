"""The figures for feedback and comments can fall: a false remark is counted as false."""

from redraft.pipeline import shared_pipeline
from redraft_documents.reports.feedback import Rule, load_rules
from redraft_evaluation.comments import CommentedPair, LabelledComment, anchored_table
from redraft_evaluation.feedback.class_page import class_table
from redraft_evaluation.feedback.light_pairs import lighter, polish_only
from redraft_evaluation.feedback.table import rule_table
from redraft_evaluation.feedback.trials import essay_trials, long_paragraphs, revision_trials
from redraft_training.corpora.gold import many_topics
from redraft_training.corpora.role_essays import school_essays


def cells(table, first):
    rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
    return next(row for row in rows if row[:1] == [first])


def test_a_made_pair_differs_only_by_the_changes_that_it_keeps():
    for pair in many_topics()[:20]:
        for made in filter(None, [lighter(pair, 0), polish_only(pair)]):
            for each in made.revisions:
                old, new = (
                    [text[span.start : span.end] for span in spans]
                    for text, spans in ((made.old, each.old), (made.new, each.new))
                )
                assert (old == new) == (each.operation == "nochange")
        assert 1 <= sum(each.operation != "nochange" for each in lighter(pair, 0).revisions) <= 6


def test_a_rule_that_always_speaks_has_a_low_precision():
    pairs, pipeline = many_topics()[:8], shared_pipeline()
    trials = [
        *revision_trials(pairs, pipeline),
        *essay_trials(school_essays()[:24], long_paragraphs(pairs), pipeline),
    ]
    rash = Rule("only_deletions", "You made cuts", "", some=("change",))
    assert float(cells(rule_table(trials, [rash]), "`only_deletions`")[2]) < 0.3
    assert cells(rule_table(trials, load_rules()), "`only_deletions`")[2] == "1.00"
    assert sum(map(int, cells(class_table(trials), "whole")[1:-1])) == sum(
        p.fold % 2 for p in pairs
    )


def test_comments_are_scored_by_balanced_accuracy():
    old = "Buses come late alot. Trains are realy fast. Bikes are cheap."

    def scores(*labels):
        marks = [
            ("Fix the spelling.", 16, 20),
            ("Fix the spelling.", 33, 38),
            ("Great point!", 45, 61),
        ]
        comments = [
            LabelledComment(*mark, label) for mark, label in zip(marks, labels, strict=True)
        ]
        pair = CommentedPair("a", "w", old, old.replace("alot", "a lot"), comments)
        return cells(anchored_table([pair], shared_pipeline()), "All")[2:4]

    assert scores("responded", "not_responded", "remark") == ["1.000", "1.000"]
    assert scores("not_responded", "responded", "remark") == ["1.000", "0.000"]
