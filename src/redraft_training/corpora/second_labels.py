"""A second purpose for each of ArgRewrite's revisions, which a language model gave blind."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from redraft_training.corpora.gold import DATA, GoldPair

LABELS = DATA / "purposes-model-labelled.csv"


def add_second_purposes(pairs: Sequence[GoldPair]) -> None:
    """Revisions are known by their numbers, so a pair that lists others gets none."""
    labels: dict[str, dict[int, Any]] = defaultdict(dict)
    for row in csv.DictReader(LABELS.read_text("utf-8").splitlines()):
        labels[row["id"]][int(row["revision"])] = row["purpose"]
    for pair in pairs:
        labelled = {number for number, revision in enumerate(pair.revisions) if revision.purposes}
        if labelled <= labels[pair.id].keys():
            for number in labelled:
                pair.revisions[number].second_purpose = labels[pair.id][number]
