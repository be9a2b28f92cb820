import msgspec
import pytest

from redraft_core.errors import InputError
from redraft_labeler.lexicon import Lexicon
from redraft_labeler.turns import describe
from redraft_training.corpora.argrewrite import read_argrewrite
from redraft_training.corpora.gold import many_topics
from redraft_training.corpora.messy import messy_essays
from redraft_training.labeler.lexicon import build_lexicon


def test_argrewrites_layout_gives_back_the_pairs_that_it_was_written_from(argrewrite, essays):
    def facts(pair):
        revisions = ((r.operation, r.old, r.new, r.purposes) for r in pair.revisions)
        return pair.old, pair.new, sorted(map(msgspec.json.encode, revisions))

    read = sorted(read_argrewrite(argrewrite), key=lambda pair: int(pair.writer))
    assert [*map(facts, read)] == [*map(facts, essays)]


def test_a_folder_that_is_not_the_corpus_says_where_to_get_it(tmp_path):
    with pytest.raises(InputError, match=r"github\.com"):
        read_argrewrite(tmp_path)
    with pytest.raises(InputError, match="wordnet-base"):
        build_lexicon(tmp_path)


def test_our_own_essays_are_covered_by_their_revisions():
    for pair in many_topics() + messy_essays():
        for side in ("old", "new"):
            text = getattr(pair, side)
            spans = sorted((s.start, s.end) for r in pair.revisions for s in getattr(r, side))
            assert " ".join(text[start:end] for start, end in spans).split() == text.split()


def test_the_lexicon_keeps_wordnets_synonyms_and_opposites(wordnet):
    lexicon = Lexicon(build_lexicon(wordnet))
    assert describe(lexicon, ["bigger"], ["large"]).synonyms == 1
    assert describe(lexicon, ["large"], ["tiny"]).opposites == 1
    assert [*lexicon.tags(["Bigger"])] == ["adjective"]
