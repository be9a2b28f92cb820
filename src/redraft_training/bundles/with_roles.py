"""Adding the model of the argument to a bundle: roles, and purposes that heed them."""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from redraft_classifier.argument.purposes import purpose_inputs
from redraft_classifier.argument.reading import RoleReader
from redraft_classifier.argument.runners import open_runner
from redraft_classifier.changes import Changes
from redraft_core import role_files
from redraft_core.cue_names import CUE_NAMES
from redraft_core.net import log_softmax
from redraft_core.network_input.layout import Layout
from redraft_core.network_input.tagging import TOKENIZER_FILE, Tagger
from redraft_training.argument.network import RoleSchedule
from redraft_training.argument.proxy import proxy_file
from redraft_training.argument.purposes import PurposeExamples
from redraft_training.argument.roles import role_graph
from redraft_training.argument.support import SupportExamples, as_role_essays
from redraft_training.bundles.contents import Contents
from redraft_training.cache import Cache
from redraft_training.corpora import persuade
from redraft_training.corpora.gold import REAL, GoldPair
from redraft_training.corpora.role_essays import RoleEssay, school_essays
from redraft_training.purposes.join import fit_join
from redraft_training.purposes.trials import Trial

# One essay in so many is kept from the network, so that its heads meet it as users will.
_KEPT_BACK = 16


class ArgumentRecipe(NamedTuple):
    essays: Sequence[RoleEssay]
    schedule: RoleSchedule


def add_argument(
    contents: Contents,
    pairs: Sequence[GoldPair],
    trials: Sequence[Trial],
    recipe: ArgumentRecipe,
    report: Callable[[str], None],
    cache: Cache,
) -> list[Trial]:
    """`contents` was built from `pairs`. Gives its `trials` as the new join met them."""
    report("Training the model of roles")
    kept_back = [essay for essay in recipe.essays if _is_kept_back(essay)]
    trained_on = [essay for essay in recipe.essays if not _is_kept_back(essay)]
    graph = role_graph(contents, trained_on, recipe.schedule, cache)

    report("Fitting its heads")
    layout, runner = Layout(Tagger(contents.read(TOKENIZER_FILE))), open_runner(graph, "cpu")
    real, decoding = [pair for pair in pairs if pair.corpus == REAL], role_files.Decoding()
    told_apart = as_role_essays(real) + persuade.with_support_labels(recipe.essays)
    support = SupportExamples.read(layout, runner, told_apart)
    reader = RoleReader(runner, support.fit(), decoding.temperature)
    examples = PurposeExamples.read(contents, reader, pairs, kept_back)
    tried = [_try(trial, examples, reader, recipe.schedule.seed) for trial in trials]
    join = fit_join(*Trial.concatenate(tried).tables())
    settings = role_files.RoleSettings("conv-bilstm.v1", decoding, list(CUE_NAMES), join)

    report("Distilling the encoder's proxy")
    drafts = [essay.text for essay in (*kept_back, *school_essays())]
    drafts += [text for pair in pairs for text in (pair.old, pair.new)]
    proxy = proxy_file(contents, layout, runner, drafts, recipe.schedule.seed, cache)
    made = {
        role_files.GRAPH_FILE: graph,
        role_files.SUPPORT_FILE: reader.support.encode(),
        role_files.PURPOSES_FILE: examples.fit(recipe.schedule.seed).encode(),
        role_files.SETTINGS_FILE: msgspec.json.encode(settings),
        role_files.PROXY_FILE: proxy,
    }
    contents.add(made, [persuade.SOURCE])
    contents.optional += made
    return tried


def _is_kept_back(essay: RoleEssay) -> bool:
    return zlib.crc32(essay.id.encode()) % _KEPT_BACK == 0


def _try(trial: Trial, examples: PurposeExamples, reader: RoleReader, seed: int) -> Trial:
    net = examples.without([item.pair.id for item in trial.items]).fit(seed)
    rows = purpose_inputs(Changes(trial.items).cues, trial.items, reader(trial.items))
    return trial.with_roles(log_softmax(net(rows)))
