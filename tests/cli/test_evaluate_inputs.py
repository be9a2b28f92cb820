import json
from pathlib import Path

from redraft_training.corpora.gold import many_topics


def test_pairing_is_measured_on_the_pairs_given(redraft):
    pairs = [{"writer": p.writer, "old": p.old, "new": p.new} for p in many_topics()[:4]]
    Path("some.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    rows = redraft("evaluate pairing --pairs some.jsonl").stdout.splitlines()[2:]
    assert len(rows) == 6 and rows[0].endswith("| 100.0% | 0 |")
    refused = redraft("evaluate pairing --pairs pairs.jsonl")
    assert refused.exit_code == 2 and "`writer`" in refused.stderr


def test_sentences_are_scored_against_the_rules_given(redraft):
    rules = [("I ran. I won.", ["I ran.", "I won."]), ("We ran. We won.", ["We ran. We won."])]
    Path("rules.py").write_text(f"RULES = {rules!r}")
    table = redraft("evaluate sentences --golden-rules rules.py").stdout
    assert "| Redraft |" in table and "| 1 of 2 |" in table
