"""The role network on raw drafts, for the models that are fitted to its output."""

from collections.abc import Sequence

from redraft_aligner.sentences import split_draft
from redraft_classifier.argument.runners import DraftOutput, RoleRunner
from redraft_core.handoff import Sentence
from redraft_core.network_input.layout import DraftInput, Layout
from redraft_core.network_input.preparation import lay_out


def read_bodies(
    layout: Layout, runner: RoleRunner, drafts: Sequence[tuple[str, str]]
) -> list[tuple[list[Sentence], DraftOutput]]:
    """For each name and text, the sentences of its body and the network's row for each."""
    sentences = [split_draft(name, text) for name, text in drafts]
    laid_out = lay_out(layout, [text for _, text in drafts], sentences)
    bodies = [[sentence for sentence in own if sentence.part == "body"] for own in sentences]
    return list(zip(bodies, runner([*map(DraftInput.of, laid_out)]), strict=True))
