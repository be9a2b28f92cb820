"""The labeler stage: settles the alignment, and prepares what the classifier reads."""

from collections.abc import Sequence
from functools import cache

from redraft_core.bundle import Model
from redraft_core.handoff import Aligned, Block, Labelled
from redraft_core.net import Net
from redraft_core.network_input.preparation import Preparer
from redraft_core.network_input.tagging import TOKENIZER_FILE, shared_tagger
from redraft_core.role_files import has_roles, join_in_use
from redraft_core.stage import StageName
from redraft_core.tokenized import split_sentence
from redraft_labeler.crf import Crf
from redraft_labeler.features import Lattice
from redraft_labeler.lexicon import Lexicon
from redraft_labeler.recuts import join_recuts
from redraft_labeler.regroup import (
    Group,
    groups_along,
    join_moved_paragraphs,
    join_moves,
    join_parts,
)
from redraft_labeler.search import BlockSearch
from redraft_labeler.seeds import Sampler
from redraft_labeler.sequence import cursors
from redraft_labeler.spacing import join_mended_ends
from redraft_labeler.units import write_units

LEXICON_FILE = "lexicon.msgpack"
CRF_FILE = "crf.msgpack"
JOINER_FILE = "joiner.net"
SEEDS_FILE = "seeds.onnx"
SAMPLED_SEEDS = 10


class Labeler:
    name: StageName = "labeler"
    takes = Aligned
    batch_size = 1

    def __init__(self, bundle: Model, for_training: bool = False) -> None:
        """`for_training`, it gives all that any classifier may read, and not just the bundle's."""
        self.model = bundle.id
        self.gives_marginals = for_training or "crf" in join_in_use(bundle).opinions
        tagger = shared_tagger(bundle.read(TOKENIZER_FILE))
        self.preparer = Preparer(tagger, with_roles=for_training or has_roles(bundle))
        self.lexicon = Lexicon(bundle.read(LEXICON_FILE))
        self.crf = Crf(bundle.read(CRF_FILE))
        self.joiner = Net.decode(bundle.read(JOINER_FILE))
        self.sampler = Sampler(bundle.read(SEEDS_FILE)) if SEEDS_FILE in bundle.files else None

    def __call__(self, items: Sequence[Aligned]) -> list[Labelled]:
        split = cache(split_sentence)
        labelled = [
            self._label(aligned, Lattice(self.lexicon, aligned, split=split)) for aligned in items
        ]
        self.preparer.fill(labelled)
        return labelled

    def _label(self, aligned: Aligned, lattice: Lattice) -> Labelled:
        groups = [group for block in aligned.blocks for group in self._settle(lattice, block)]
        return write_units(aligned, lattice, self._regroup(lattice, groups), self.gives_marginals)

    def _settle(self, lattice: Lattice, block: Block) -> list[Group]:
        start = (block.old, block.new)
        if set(block.path) == {"M"} and all(map(lattice.identical, cursors(block.path, start))):
            return groups_along(block.path, start)
        search = BlockSearch(self.crf, lattice, block)
        path = block.path if search.is_forced(block.path) else self._search(search, block)
        return read_groups(search, path) if self.gives_marginals else groups_along(path, start)

    def _search(self, search: BlockSearch, block: Block) -> str:
        seeds = [block.path]
        if self.sampler:
            seeds += self.sampler.sample(search.lattice, search.start, search.end, SAMPLED_SEEDS)
        return search.run(seeds).path

    def _regroup(self, lattice: Lattice, groups: list[Group]) -> list[Group]:
        groups = join_moves(lattice, join_recuts(lattice, groups))
        groups = join_parts(self.joiner, lattice, groups)
        return join_mended_ends(lattice, join_moved_paragraphs(lattice, groups))


def read_groups(search: BlockSearch, path: str) -> list[Group]:
    purposes = search.crf.marginals(search.held_to(path))[0] @ search.crf.labels_of_purpose.T
    groups = groups_along(path, search.start)
    for group, marginals in zip(groups, purposes, strict=True):
        group.marginals = marginals
    return groups
