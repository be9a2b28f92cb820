"""How many labels it takes to train, and to tell whether training helped."""

from collections import Counter
from collections.abc import Sequence

from redraft_core.errors import InputError
from redraft_training.corpora.judged import JudgedCorpus

MIN_ROWS = 30
MIN_STUDENTS = 5
MIN_OF_A_CLASS = 5


def require_enough(name: str, column: str, labels: Sequence[str], students: Sequence[str]) -> None:
    counts = Counter(labels)
    if len(labels) < MIN_ROWS:
        cause = f"too few rows with a {column}: {len(labels)}. Training needs {MIN_ROWS}."
    elif len(counts) == 1:
        cause = f"only one {column}, {labels[0]}. Training needs at least two."
    elif counts.most_common(2)[1][1] < MIN_OF_A_CLASS:
        found = ", ".join(f"{count} {label}" for label, count in counts.most_common())
        cause = f"almost only one {column} ({found}). Two need {MIN_OF_A_CLASS} rows each."
    elif (count := len(set(students))) < MIN_STUDENTS:
        cause = f"a {column} for too few students: {count}. Testing needs {MIN_STUDENTS}."
    else:
        return
    raise InputError("too_few_labels", f"{name} has {cause} Label more, or clear the column.")


def require_judgements(corpus: JudgedCorpus) -> None:
    labels = ["desirable" if label else "undesirable" for label in corpus.labels]
    require_enough(corpus.name, "desirability", labels, corpus.writers)
