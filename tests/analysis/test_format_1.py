"""Tiny bundles of each kind that the first release wrote, and its answers with them."""

import json
from pathlib import Path

import pytest

from redraft.pipeline import Pipeline
from redraft_core.bundle import FORMAT_VERSION, Bundle
from redraft_core.records import Pair
from redraft_training.bundles.contents import Contents
from redraft_training.corpora.gold import many_topics
from tests.training.school import classroom

STORED = Path(__file__).parents[1] / "data" / "format1"
PAIRS = [Pair(p.id, p.old, p.new) for p in many_topics()[1:32:10]] + [classroom.pair("gardens")]


@pytest.mark.parametrize("kind", ["plain", "school", "seeds", "bilstm"])
def test_it_opens_under_its_own_id_and_gives_its_answers(kind):
    stored = json.loads((STORED / f"{kind}.json").read_text("utf-8"))
    bundle = Bundle(STORED / kind)
    results = Pipeline.load(bundle)(PAIRS)
    assert bundle.manifest.format == 1
    assert {result.model for result in results} == {stored["model"]}
    found = {
        (result.id, r.operation, (r.new or r.old)[0].start): r
        for result in results
        for r in result.revisions
    }
    agreed = [
        (revision := found.get(tuple(place))) is not None
        and revision.purpose == purpose
        and revision.confidence == pytest.approx(confidence, abs=0.05)
        and (revision.desirability and revision.desirability.probability)
        == pytest.approx(desirable, abs=0.02)
        for *place, purpose, confidence, desirable in stored["changes"]
    ]
    # The rest is left to better rules, which serve every bundle.
    assert sum(agreed) >= 0.9 * len(agreed) > 40
    assert {(result.thesis, result.revisions[0].new[0].role) for result in results} == {
        (None, None)
    }


def test_a_copy_has_todays_format_and_the_same_answers(tmp_path):
    first = Bundle(STORED / "school")
    copy = Contents.of(first).write(tmp_path, "school")
    assert copy.manifest.format == FORMAT_VERSION
    before, after = ([r.revisions for r in Pipeline.load(b)(PAIRS)] for b in (first, copy))
    assert before == after
