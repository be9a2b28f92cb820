"""The labeler stage: settles the alignment, and gives the CRF's view of each purpose."""

from collections.abc import Sequence

from redraft_core.bundle import Model
from redraft_core.handoff import Aligned, Block, Labelled
from redraft_core.net import Net
from redraft_core.stage import StageName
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

    def __init__(self, bundle: Model) -> None:
        self.model = bundle.id
        self.lexicon = Lexicon(bundle.read(LEXICON_FILE))
        self.crf = Crf(bundle.read(CRF_FILE))
        self.joiner = Net.decode(bundle.read(JOINER_FILE))
        self.sampler = Sampler(bundle.read(SEEDS_FILE)) if SEEDS_FILE in bundle.files else None

    def __call__(self, items: Sequence[Aligned]) -> list[Labelled]:
        return [self._label(aligned) for aligned in items]

    def _label(self, aligned: Aligned) -> Labelled:
        lattice = Lattice(self.lexicon, aligned)
        groups = [group for block in aligned.blocks for group in self._settle(lattice, block)]
        return write_units(aligned, lattice, self._regroup(lattice, groups))

    def _settle(self, lattice: Lattice, block: Block) -> list[Group]:
        places = cursors(block.path, (block.old, block.new))
        if {*block.path} == {"M"} and all(map(lattice.identical, places)):
            return [Group([i], [j]) for i, j in places]
        search = BlockSearch(self.crf, lattice, block)
        return read_groups(search, self._search(search, block))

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
    purposes = search.crf.marginals(search.held_to(path))[0] @ search.crf.means.T
    groups = groups_along(path, search.start)
    for group, marginals in zip(groups, purposes, strict=True):
        group.marginals = marginals
    return groups
