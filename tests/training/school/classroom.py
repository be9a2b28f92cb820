"""An invented class, and a teacher whose labels follow rules that no shipped model knows."""

import csv
import random

from click.testing import CliRunner

from redraft.cli import main
from redraft_core.records import Pair

TOPICS = ["buses", "parks", "lunches", "uniforms", "libraries", "bikes", "clubs", "exams"]
# Each added sentence, with the teacher's purpose and desirability.
ADDED = [
    ("My grandmother always talks about {}.", "rebuttal", ""),
    ("Last winter we saw {} on television.", "precision", ""),
    ("That helps, because {} save money.", "reasoning", "desirable"),
    ("So {} keep pupils healthy and safe.", "reasoning", "desirable"),
    ("Anyway {} are just {} really.", "reasoning", "undesirable"),
    ("Well, {} are like that, whatever.", "reasoning", "undesirable"),
]


def redraft(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def pair(topic):
    added = [text.format(topic, topic) for text, _, _ in ADDED]
    random.Random(topic).shuffle(added)
    start, end = f"Our town should spend more on {topic}.", "The council must vote this year."
    return Pair(f"{topic}-1", f"{start} {end}", " ".join([start, *added, end]), f"{topic} pupil")


def label_of(sentence):
    return next(labels for text, *labels in ADDED if sentence.startswith(text[:3]))


def corrected(rows):
    return [
        row | dict(zip(("purpose", "desirability"), label_of(row["new"]), strict=True))
        for row in rows
    ]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path
