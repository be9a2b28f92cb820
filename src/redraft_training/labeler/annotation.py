"""Gold pairs put into the form in which each stage meets real ones."""

from redraft_aligner.blocks import find_blocks
from redraft_aligner.stage import align
from redraft_core.handoff import Labelled
from redraft_core.net import Net
from redraft_core.records import Pair
from redraft_labeler.crf import Crf
from redraft_labeler.features import Lattice
from redraft_labeler.lexicon import Lexicon
from redraft_labeler.regroup import Group
from redraft_labeler.search import BlockSearch
from redraft_labeler.stage import read_groups
from redraft_labeler.units import write_units
from redraft_training.aligner import gold_sentences
from redraft_training.corpora.gold import GoldPair, GoldRevision
from redraft_training.labeler.crf import AnnotatedPair, gold_links


def annotate(scorer: Net, lexicon: Lexicon, gold: GoldPair, scored: bool = True) -> AnnotatedPair:
    old, new = gold_sentences(gold)
    aligned = align(scorer, Pair(gold.id, gold.old, gold.new), old, new)
    # The features keep the aligner's own first alignment, mistakes included.
    lattice = Lattice(lexicon, aligned, scored)
    aligned.blocks = find_blocks(old, new, gold_links(gold, old, new))
    return AnnotatedPair(gold, aligned, lattice)


def labelled_as_gold(crf: Crf, annotated: AnnotatedPair) -> tuple[Labelled, list[GoldRevision]]:
    """The labeler's output had it found the gold alignment, and the gold of each of its units."""
    groups: dict[int, Group] = {}
    for block in annotated.aligned.blocks:
        for group in read_groups(BlockSearch(crf, annotated.lattice, block), block.path):
            whole = groups.setdefault(id(annotated.revision(group)), group)
            if whole is not group:
                whole.old, whole.new = whole.old + group.old, whole.new + group.new
                whole.marginals = group.marginals if group.old and group.new else whole.marginals
    settled = list(groups.values())
    return write_units(annotated.aligned, annotated.lattice, settled, with_marginals=False), [
        *map(annotated.revision, settled)
    ]
