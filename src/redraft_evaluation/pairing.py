"""How well classes pair when their files' names are no help."""

import gzip
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from time import process_time

import msgspec

from redraft_core.errors import InputError
from redraft_core.records import Pair
from redraft_documents.files import Upload, reading
from redraft_documents.origin import Origin
from redraft_documents.pairing.downloads import loose_files
from redraft_documents.pairing.pairs import roster_pairs
from redraft_documents.pairing.roster import build_roster
from redraft_training.markdown import markdown

# The chance that any one draft was not handed in.
MISSING = 0.1
_CLASS_SIZES = (5, 25, 70)
_ROUNDS = 5


class Drafts(msgspec.Struct):
    writer: str
    old: str
    new: str


def read_drafts(path: Path) -> list[Drafts]:
    with reading(str(path)):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    try:
        return msgspec.json.Decoder(Drafts).decode_lines(content)
    except msgspec.DecodeError as error:
        raise InputError("bad_corpus", f"{path}: {error}.") from error


def pairing_report(corpus: Sequence[Drafts]) -> str:
    rows = []
    for size, (naming, is_shuffled) in product(_CLASS_SIZES, (("New", False), ("Swapped", True))):
        rng = random.Random(size)
        tally: Counter[str] = Counter()
        for _ in range(_ROUNDS):
            for students in _classes(corpus, size, rng):
                tally += pair_class(students, is_shuffled, rng)
        found = f"{tally['right'] / tally['true']:.1%}"
        rows.append([size, naming, tally["true"], found, tally["wrong"]])
    return markdown(["Class of up to", "Names", "True pairs", "Found", "Wrong pairs"], rows)


def pair_class(students: Sequence[Drafts], is_shuffled: bool, rng: random.Random) -> Counter[str]:
    """Counts the pairs that are `true`, and those made that are `right` or `wrong`.

    The later drafts get new names or, if `is_shuffled`, the earlier ones in another order.
    """

    def new_names() -> list[str]:
        return ["".join(rng.choices(ascii_lowercase, k=9)) + ".txt" for _ in students]

    names = new_names()
    later_names = rng.sample(names, len(names)) if is_shuffled else new_names()
    old, new = (
        {name: who for who, name in enumerate(own) if rng.random() >= MISSING}
        for own in (names, later_names)
    )
    tally = Counter(true=len({*old.values()} & {*new.values()}))
    if old and new:
        downloads = [
            loose_files("old", [Upload(name, students[old[name]].old.encode()) for name in old]),
            loose_files("new", [Upload(name, students[new[name]].new.encode()) for name in new]),
        ]
        for item in roster_pairs(build_roster(downloads)):
            if isinstance(item, Pair):
                origin = Origin.of(item)
                is_right = old[origin.old_files[0]] == new[origin.new_files[0]]
                tally["right" if is_right else "wrong"] += 1
    return tally


def scaling_report(corpus: Sequence[Drafts]) -> str:
    """Each essay is dealt from the corpus's words, and a fifth of them are changed."""
    rng = random.Random(0)
    words = [word for drafts in corpus for word in drafts.new.split()]
    seconds = {}
    for size in (250, 1_000, 4_000):
        olds = [rng.choices(words, k=500) for _ in range(size)]
        news = [old[:400] + rng.choices(words, k=100) for old in olds]
        students = [Drafts("", " ".join(a), " ".join(b)) for a, b in zip(olds, news, strict=True)]
        began = process_time()
        pair_class(students, False, rng)
        seconds[size] = (process_time() - began) / size
    rows = [[f"{size:,}", f"{each / seconds[250]:.2f}"] for size, each in seconds.items()]
    return markdown(["Students", "Time a student, against the first row"], rows)


def _classes(corpus: Sequence[Drafts], size: int, rng: random.Random) -> Iterator[list[Drafts]]:
    """Every pair once, in classes where no writer is twice."""
    by_writer = defaultdict(list)
    for drafts in corpus:
        by_writer[drafts.writer].append(drafts)
    for turn in range(max(map(len, by_writer.values()), default=0)):
        students = [own[turn] for own in by_writer.values() if turn < len(own)]
        rng.shuffle(students)
        count = -(-len(students) // size)
        yield from (students[first::count] for first in range(count))
