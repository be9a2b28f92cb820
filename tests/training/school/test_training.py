import random

import pytest

from redraft.pipeline import Pipeline
from redraft_classifier.desirability.head import HEAD_FILE
from redraft_classifier.encoders import ENCODER_FILE
from redraft_core.bundle import Bundle
from redraft_core.description import JOIN_FILE
from redraft_core.role_files import PROXY_FILE, SETTINGS_FILE
from redraft_training.school import purposes
from redraft_training.school.comparison import Figure, summary
from redraft_training.statistics import Estimate
from tests.training.desirability import toy
from tests.training.school.classroom import corrected, label_of, pair, redraft, write_csv


@pytest.fixture
def train(base, tmp_path):
    def run(rows, *options, epochs=1):
        sheet = write_csv(tmp_path / "sheet.csv", rows)
        common = ["--from", base.folder, "--folds", 2, "--epochs", epochs, "-o", tmp_path / "own"]
        return redraft("train", "--labels", sheet, *common, *options)

    return run


def changed_files(base, tmp_path):
    own = Bundle(tmp_path / "own")
    return {name for name, _ in set(own.files.items()) ^ set(base.files.items())}


def test_export_correct_train_serve(base, exported, train, tmp_path, monkeypatch):
    # A random encoder needs longer strides than a trained one.
    monkeypatch.setattr(purposes, "SCHEDULE", purposes.SCHEDULE._replace(rate=3e-3))
    ran = train(corrected(exported), epochs=10)
    assert "For purpose the new model is better." in ran.stdout
    assert "For desirability the new model is better." in ran.stdout
    assert changed_files(base, tmp_path) == {
        ENCODER_FILE,
        JOIN_FILE,
        SETTINGS_FILE,
        HEAD_FILE,
        PROXY_FILE,
    }

    monkeypatch.setenv("REDRAFT_MODEL", str(tmp_path / "own"))
    [result] = Pipeline.load(Bundle())([pair("gardens")])
    assert result.model == ran.stdout.split()[-1]
    added = [revision for revision in result.revisions if revision.purpose]
    assert [[r.purpose, r.desirability.label if r.desirability else ""] for r in added] == [
        label_of(r.new[0].text) for r in added
    ]


def test_random_labels_give_no_better_model_and_the_encoder_is_kept(
    base, exported, train, tmp_path
):
    chance = random.Random(0)
    rows = [
        row | {"purpose": "", "desirability": chance.choice(["desirable", "undesirable"])}
        for row in exported
    ]
    assert "For desirability the new model is no better" in train(rows).stdout
    assert changed_files(base, tmp_path) == {HEAD_FILE}


def test_a_new_encoder_never_keeps_the_old_head(exported, train, tmp_path):
    ran = train([row | {"desirability": ""} for row in corrected(exported)])
    assert "Desirability is off" in ran.stderr
    assert HEAD_FILE not in Bundle(tmp_path / "own").manifest.files


def test_other_corpora_are_learnt_alongside_but_no_test_student_is(
    exported, train, tmp_path, monkeypatch
):
    train_encoder, taught = purposes.train_encoder, []

    def watched(start, examples, *rest):
        taught.append([example.source for example in examples])
        return train_encoder(start, examples, *rest)

    monkeypatch.setattr(purposes, "train_encoder", watched)
    rows = [row | {"desirability": ""} for row in corrected(exported)]
    one_pupil = write_csv(tmp_path / "other.csv", rows[:6])
    college = toy.save_college(tmp_path, toy.corpus("college", 16))
    assert train(rows, "--auxiliary", one_pupil, "--college", college).exit_code == 0
    # Each model takes three trainings: two halves for the join, then the whole.
    wholes = [(sources.count(0), sources.count(1)) for sources in taught[2::3]]
    assert sorted(wholes) == [(24, 0), (24, 6), (48, 6)]
    sources = Bundle(tmp_path / "own").manifest.sources
    assert [s.files for s in sources if s.licence == "GPL-3.0"] == [(HEAD_FILE,)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[:12], "too few rows with a purpose: 12"),
        (lambda rows: [r | {"purpose": "reasoning"} for r in rows], "only one purpose, reasoning"),
        (
            lambda rows: (
                [r | {"purpose": "reasoning", "desirability": "desirable"} for r in rows[2:]]
                + [r | {"purpose": "claim", "desirability": ""} for r in rows[:2]]
            ),
            "almost only one purpose",
        ),
        (
            lambda rows: [r | {"purpose": "", "desirability": "desirable"} for r in rows],
            "only one desirability",
        ),
        (lambda rows: [r | {"student": "ana"} for r in rows], "too few students: 1"),
        (lambda rows: [r | {"purpose": "style"} for r in rows], "unknown purpose 'style'"),
        (
            lambda rows: [
                r | {"suggested_purpose": r["purpose"], "desirability": ""} for r in rows
            ],
            "no corrected purpose",
        ),
    ],
)
def test_an_unusable_sheet_is_refused_with_its_cause(exported, train, tmp_path, change, cause):
    refused = train(change(corrected(exported)))
    assert refused.exit_code == 2
    assert cause in refused.stderr and "sheet.csv" in refused.stderr
    assert not (tmp_path / "own").exists()


@pytest.mark.parametrize(
    ("gain", "finding"),
    [
        (Estimate(-0.01, -0.1, 0.1), "no better. Keep"),
        (Estimate(0.05, -0.02, 0.1), "no better than chance"),
        (Estimate(0.05, 0.01, 0.1), "is better."),
    ],
)
def test_a_gain_counts_only_beyond_its_interval(gain, finding):
    assert finding in summary([Figure("purpose", "accuracy", 0.5, 0.5 + gain.value, gain)])


def test_a_sheet_is_a_corpus_for_the_papers_regimes(exported, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "redraft_training.desirability.bilstm.study.synonyms", lambda _: toy.SYNONYMS
    )
    sheet = write_csv(tmp_path / "sheet.csv", corrected(exported))
    college = toy.save_college(tmp_path, toy.corpus("college", 16))
    corpora = ["--labels", sheet, "--college", college, "--encoder", toy.save_encoder(tmp_path)]
    sizes = ["--examples", 16, "--epochs", 1, "--units", 4, "--folds", 2, "--seeds", 1]
    printed = redraft("evaluate", "regimes", "--by", "writer", *corpora, *sizes).stdout
    assert printed.count("| MTL |") == 3  # Only the college corpus has an extrinsic table too.
    assert "| TL from college |" in printed and f"| TL from {sheet} |" in printed
