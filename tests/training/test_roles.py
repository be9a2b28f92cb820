"""Training roles from a CSV in the layout of PERSUADE's makers, here of invented essays."""

import csv
import json

import pytest
from msgspec.structs import replace

import redraft
from redraft_core.bundle import Bundle
from redraft_core.errors import InputError
from redraft_core.records import Quote, Revision
from redraft_core.role_files import FILES, GRAPH_FILE, PROXY_FILE
from redraft_evaluation.argument.folds import TopicFolds
from redraft_evaluation.argument.reversals import reversed_pair
from redraft_evaluation.argument.scoring import figures, score
from redraft_training.bundles.base import Recipe
from redraft_training.corpora.auxiliary import effectiveness
from redraft_training.corpora.corpus import Corpus
from redraft_training.corpora.persuade import read_persuade
from redraft_training.corpora.role_essays import school_essays
from tests.training.test_commands import run

pytestmark = pytest.mark.usefixtures("few_invented_essays")

LABELS = {
    "thesis": "Position",
    "claim": "Claim",
    "counterclaim": "Counterclaim",
    "rebuttal": "Rebuttal",
    "evidence": "Evidence",
    "reasoning": "Evidence",
    "lead": "Lead",
    "conclusion": "Concluding Statement",
    "other": "Unannotated",
}
COLUMNS = ["essay_id_comp", "full_text", "discourse_start", "discourse_end", "discourse_type"]


@pytest.fixture(scope="module")
def persuade(tmp_path_factory):
    path = tmp_path_factory.mktemp("persuade") / "persuade.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        rows = csv.writer(file)
        rows.writerow([*COLUMNS, "prompt_name", "discourse_effectiveness"])
        for number, essay in enumerate(school_essays()[:40]):
            for span in essay.spans:
                rating = "Effective" if span.roles == ("reasoning",) else "Ineffective"
                where = f"{span.start}.0", span.end, LABELS[span.roles[0]]
                rows.writerow([essay.id, essay.text, *where, f"prompt {number % 2}", rating])
    return path


@pytest.fixture(autouse=True)
def few_school_essays(monkeypatch):
    monkeypatch.setattr(
        "redraft_training.argument.roles.school_essays", lambda: school_essays()[-5:]
    )


@pytest.fixture
def options(persuade, argrewrite, wordnet, tiny_bert):
    corpora = "--persuade", persuade, "--argrewrite", argrewrite, "--wordnet", wordnet
    return *corpora, "--encoder", tiny_bert, "--epochs", 1


def test_the_makers_csv_is_read_with_its_prompts_as_folds(persuade):
    essays = read_persuade(persuade)
    first = school_essays()[0]
    assert (essays[0].id, essays[0].text) == (first.id, first.text)
    assert [(s.start, s.end) for s in essays[0].spans] == [(s.start, s.end) for s in first.spans]
    assert {(essay.topic, essay.fold) for essay in essays} == {("prompt 0", 0), ("prompt 1", 1)}
    rated = effectiveness(essays)
    assert rated.labels.mean() == 0.5
    assert rated.source.licence == "CC BY-NC-SA 4.0"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,text\n1,Hello\n", "essay_id_comp"),
        (f"{','.join(COLUMNS)}\n1,Hello,0,5,Moral\n", "Moral"),
        (f"{','.join(COLUMNS)}\n", "no essays"),
    ],
)
def test_another_file_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "other.csv").write_text(text)
    with pytest.raises(InputError, match=f"other.csv is not PERSUADE.*{cause}"):
        read_persuade(tmp_path / "other.csv")


def test_a_trained_bundle_has_learnt_roles_and_credits_them(options, tmp_path):
    run("train", *options, "--role-epochs", 8, "-o", tmp_path)
    manifest = Bundle(tmp_path).manifest
    assert {*manifest.optional} == {*FILES, PROXY_FILE} == {*manifest.sources[-1].files}
    unseen = school_essays()[100:120]
    results = redraft.analyze_many([(essay.text, essay.text) for essay in unseen], model=tmp_path)
    last = [result["revisions"][-1]["new"][0]["role"] for result in results]
    assert last.count("conclusion") + last.count("other") >= 16


def test_no_fold_learns_from_its_own_topics(persuade, argrewrite, wordnet, tiny_bert, tmp_path):
    recipe = Recipe(str(tiny_bert), epochs=1, role_epochs=1)
    folds = TopicFolds(Corpus.read(argrewrite, wordnet), recipe, tmp_path, print)
    essays = read_persuade(persuade)

    def files(spoilt_fold):
        spoil = {essay.id for essay in essays if essay.fold == spoilt_fold}
        given = [replace(e, text=e.text.replace("e", "o")) if e.id in spoil else e for e in essays]
        return folds.without(0, given).files

    built = files(None)
    assert files(0) == built
    assert files(1)[GRAPH_FILE] != built[GRAPH_FILE]


def test_every_essay_is_scored_by_the_fold_that_lacks_its_topic(options, persuade, tmp_path):
    printed = run("evaluate", "argument", *options, "--role-epochs", 1, "--work", tmp_path).stdout
    assert "| All | 40 | 0." in printed
    for essay in read_persuade(persuade)[:2]:
        first = json.loads((tmp_path / f"topics-{essay.fold}.jsonl").read_bytes().splitlines()[0])
        assert (first["id"], first["model"].split("@")[0]) == (essay.id, f"topics-{essay.fold}")


def test_the_gold_scores_one_and_a_failure_nothing(persuade):
    essays = read_persuade(persuade)

    def gold(essay):
        purposes = {"thesis": "claim", "counterclaim": "rebuttal", "lead": "general"}
        return [
            Revision(
                "add",
                [],
                [Quote(s.start, s.end, "", role, 1.0)],
                "body",
                purposes.get(role, role),
                None,
                1,
                [],
                None,
            )
            for s in essay.spans
            for role in s.roles[:1]
        ]

    assert figures([score(essay, gold(essay)) for essay in essays]) == pytest.approx(
        [1] * 5, abs=0.01
    )
    assert figures([score(essay, []) for essay in essays]) == [0] * 5


def test_a_reversal_touches_the_thesis_alone():
    essay = next(
        e
        for e in school_essays()
        if " should " in e.text[: e.text.index("\n")] and reversed_pair(e)
    )
    pair, thesis = reversed_pair(essay), next(s for s in essay.spans if s.roles == ("thesis",))
    assert pair.new != pair.old == essay.text
    assert pair.new.startswith(essay.text[: thesis.start])
    assert pair.new.endswith(essay.text[thesis.end :])
