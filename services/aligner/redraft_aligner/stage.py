"""The aligner stage: a pair of drafts in, sentences and their first alignment out."""

from collections.abc import Sequence
from functools import cache

from redraft_aligner.blocks import find_blocks
from redraft_aligner.chain import heaviest_chain
from redraft_aligner.matches import Matches
from redraft_aligner.notices import draft_notices
from redraft_aligner.sentences import Spans, split_draft
from redraft_core.bundle import Model
from redraft_core.handoff import Aligned, Sentence
from redraft_core.limits import check_pair
from redraft_core.net import Net
from redraft_core.records import Pair
from redraft_core.stage import StageName
from redraft_core.tokenized import Split, TokenizedDraft, split_sentence
from redraft_documents.origin import Origin

SCORER_FILE = "aligner.net"
# Log-odds: of identical sentences, the most for any others, and the least worth passing on.
_TWINS, _SUREST, _FAINTEST = 8.0, 7.0, -6.0
# Sentences this alike are passed on however far apart they lie: one may have been moved.
_ALIKE = 0.5


class Aligner:
    name: StageName = "aligner"
    takes = Pair
    batch_size = 1

    def __init__(self, bundle: Model) -> None:
        self.model = bundle.id
        self.scorer = Net.decode(bundle.read(SCORER_FILE))

    def __call__(self, items: Sequence[Pair]) -> list[Aligned]:
        # A pair's two drafts, and a student's consecutive steps, share most of their text.
        known: dict[str, Spans] = {}
        split = cache(split_sentence)
        return [self._analyse(pair, known, split) for pair in items]

    def _analyse(self, pair: Pair, known: dict[str, Spans], split: Split) -> Aligned:
        check_pair(pair)
        old = split_draft("The old draft", pair.old, known)
        new = split_draft("The new draft", pair.new, known)
        return align(self.scorer, pair, old, new, split)


def align(
    scorer: Net,
    pair: Pair,
    old: list[Sentence],
    new: list[Sentence],
    split: Split = split_sentence,
) -> Aligned:
    found = Matches(TokenizedDraft(pair.old, old, split), TokenizedDraft(pair.new, new, split))
    matches = [(i, j, _TWINS) for i, j in found.twins]
    if found.cells:
        odds = scorer(found.features())[:, 0].clip(max=_SUREST).round(3).tolist()
        matches += [
            (i, j, x)
            for (i, j), x in zip(found.cells, odds, strict=True)
            if x > _FAINTEST or found.cosine[i, j] >= _ALIKE
        ]
    blocks = find_blocks(old, new, heaviest_chain(matches))
    warnings = draft_notices(pair.old, pair.new) + Origin.of(pair).file_warnings
    return Aligned(pair, old, new, blocks, matches, warnings)
