"""Invented essays, from raw text to remarks. Each case's `expect` says what is right in words."""

import json
from pathlib import Path

import pytest

from redraft_core.records import Pair
from redraft_documents.reports.feedback import feedback, load_rules

LINES = (Path(__file__).parents[1] / "data" / "feedback_cases_model_written.jsonl").read_text()
CASES = {case["id"]: case for case in map(json.loads, LINES.splitlines())}
FLIPS = ["flip-not", "flip-0", "flip-1", "flip-2", "flip-4", "essay-sideflip"]
RUN_ONS = ["runon-0", "runon-1", "runon-2", "runon-3", "essay-runon"]
# All that the student is told, and then the teacher's alerts.
EXPECTED = {
    **dict.fromkeys(FLIPS, "thesis_reversed_without_support"),
    **dict.fromkeys(RUN_ONS, "sentences_divided only_polish"),
    **dict.fromkeys(["filler", "offtopic", "however"], "sentences_added"),
    "paragraphs-only": "paragraphs_made",
    "dropped-quote-masked": "evidence_without_reasoning citation_added",
    "quote-already-explained": "evidence_explained",
    "citation-only": "citation_added",
    "cut-evidence": "evidence_cut",
    "essay-noparas-quote": "evidence_without_reasoning citation_added paragraphs_made",
    "essay-dialogue": "opening_extended",
    "essay-rewrite": "thesis_added rebuttal_added evidence_explained support_added",
    "essay-reorder": "paragraphs_reordered",
    "essay-pasted": "sentences_added web_marks another_voice",
    "essay-outline": "rebuttal_added support_added",
    "spelling-as-word-choice": "only_polish",
    "footnote-marks": "sentences_added web_marks",
}


@pytest.mark.parametrize("name", CASES)
def test_each_case_gets_what_it_expects(pipeline, name):
    (result,) = pipeline([Pair(name, CASES[name]["old"], CASES[name]["new"])])
    given = feedback(result, load_rules())
    assert [note.rule.name for note in given.for_student + given.alerts] == EXPECTED[name].split()
    if name in ("filler", "offtopic", "however"):
        assert given.for_student[0].quotes == []
        assert {note.rule.name for note in given.suggestions} <= {"filler_added"}
