"""The school's labels as a test: the model before and after, on students that it has not seen."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from redraft_classifier.stage import Classifier
from redraft_core.bundle import Bundle, Model
from redraft_training.desirability.head import ViewReader
from redraft_training.markdown import markdown
from redraft_training.school.adaptation import Adaptation
from redraft_training.school.corrections import CorrectedPair, Report, judged, with_purpose
from redraft_training.statistics import (
    Estimate,
    bootstrap,
    difference,
    unweighted_f1,
    weighted_mean,
)


class Answer(NamedTuple):
    task: str
    student: str
    gold: object
    predicted: object


class Figure(NamedTuple):
    task: str
    measure: str
    before: float
    after: float
    gain: Estimate


def compare(base: Bundle, adaptation: Adaptation, folds: int, report: Report) -> list[Figure]:
    before: dict[str, list[Answer]] = defaultdict(list)
    after: dict[str, list[Answer]] = defaultdict(list)
    dealt = _deal(adaptation.pairs, folds, adaptation.schedule.seed)
    for number, students in enumerate(dealt, 1):
        report(f"Testing on fold {number} of {len(dealt)}")
        unseen = [pair for pair in adaptation.pairs if pair.student in students]
        adapted = adaptation.without(students).apply(base)
        for model, answers in ((base, before), (adapted, after)):
            for answer in _answers(model, unseen):
                answers[answer.task].append(answer)
    trained = {"purpose": adaptation.tunes_purposes, "desirability": adaptation.fits_desirability}
    return [
        figure
        for task in trained
        if trained[task]
        for figure in _figures(before[task], after[task])
    ]


def _deal(pairs: Sequence[CorrectedPair], folds: int, seed: int) -> list[set[str]]:
    """Students with each kind of label are dealt in a row, so that every fold can train on it."""
    students = sorted({pair.student for pair in pairs})
    random.Random(seed).shuffle(students)
    with_judgements = set(judged("", pairs).writers)
    with_purposes = {row.student for row in with_purpose(pairs)}
    students.sort(key=lambda name: (name in with_judgements) - (name in with_purposes))
    return [set(students[fold::folds]) for fold in range(min(folds, len(students)))]


def _answers(model: Model, pairs: Sequence[CorrectedPair]) -> Iterator[Answer]:
    reader = ViewReader(model)
    classifier = Classifier(model, reader.encoder)
    for pair, result in zip(pairs, classifier([each.item for each in pairs]), strict=True):
        purposes = [revision.purpose for revision in result.revisions if revision.purpose]
        for row, subject, purpose in zip(pair.corrections, pair.subjects, purposes, strict=True):
            if row and row.purpose:
                yield Answer("purpose", pair.student, row.purpose, purpose)
            if row and row.desirable is not None:
                # With no desirability model, every revision passes for desirable.
                judge = classifier.judge
                odds = judge.log_odds(subject, reader.pooled([subject])[0]) if judge else 0
                yield Answer("desirability", pair.student, row.desirable, odds >= 0)


def _figures(before: Sequence[Answer], after: Sequence[Answer]) -> Iterator[Figure]:
    students, gold = [a.student for a in after], np.array([a.gold for a in after])
    said = [np.array([answer.predicted for answer in answers]) for answers in (before, after)]
    measures = {
        "unweighted F1": [unweighted_f1(gold, labels) for labels in said],
        "accuracy": [weighted_mean(gold == labels) for labels in said],
    }
    everyone = np.ones(len(gold))
    for measure, (old, new) in measures.items():
        gain = bootstrap(difference(new, old), students)
        yield Figure(after[0].task, measure, old(everyone), new(everyone), gain)


def summary(figures: Sequence[Figure]) -> str:
    rows = [[f.task, f.measure, f"{f.before:.3f}", f"{f.after:.3f}", f.gain] for f in figures]
    table = markdown(["Task", "Measure", "Before", "After", "Gain [95% interval]"], rows)
    by_task: dict[str, list[Estimate]] = defaultdict(list)
    for figure in figures:
        by_task[figure.task].append(figure.gain)
    lines = [f"For {task} the new model is {_finding(gains)}" for task, gains in by_task.items()]
    return "\n".join([table, "", *lines])


def _finding(gains: Sequence[Estimate]) -> str:
    if all(gain.value <= 0 for gain in gains):
        return "no better. Keep the model that you have, or label more rows."
    if any(gain.low > 0 for gain in gains) and all(gain.value >= 0 for gain in gains):
        return "better."
    return "no better than chance could explain. Label more rows before you switch."
