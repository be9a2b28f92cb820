"""The head that tells evidence from reasoning, which PERSUADE's labels do not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redraft_classifier.argument.reading import support_inputs
from redraft_classifier.argument.runners import RoleRunner
from redraft_core.net import Floats, Net
from redraft_core.network_input.layout import Layout
from redraft_core.roles import SUPPORT
from redraft_training.argument.sentences import read_bodies
from redraft_training.corpora.gold import GoldPair
from redraft_training.corpora.role_essays import RoleEssay, RoleSpan
from redraft_training.fitting import fit_logistic

# There are hundreds of inputs, and few more examples.
_STRENGTH = 0.003


class SupportExamples(NamedTuple):
    rows: Floats
    is_evidence: NDArray[np.bool_]

    @classmethod
    def read(
        cls, layout: Layout, runner: RoleRunner, essays: Sequence[RoleEssay]
    ) -> "SupportExamples":
        """The sentences that are labelled as either."""
        bodies = read_bodies(layout, runner, [(essay.id, essay.text) for essay in essays])
        found = [
            (row, roles == ("evidence",))
            for essay, (body, output) in zip(essays, bodies, strict=True)
            for s, row in zip(body, support_inputs(output), strict=True)
            if len(roles := essay.roles_of(s.start, s.end)) == 1 and roles[0] in SUPPORT
        ]
        return cls(*map(np.array, zip(*found, strict=True)))

    def fit(self) -> Net:
        """Its output is the log-odds of evidence."""
        return fit_logistic(self.rows, self.is_evidence, _STRENGTH)


def as_role_essays(pairs: Sequence[GoldPair]) -> list[RoleEssay]:
    """Each draft, with the evidence and reasoning that the other lacks."""
    essays = []
    for pair in pairs:
        for text, side, operation in ((pair.old, "old", "delete"), (pair.new, "new", "add")):
            spans = [
                RoleSpan(span.start, span.end, (role,))
                for revision in pair.revisions
                if revision.operation == operation
                for role in SUPPORT
                if revision.purposes == [role]
                for span in getattr(revision, side)
            ]
            essays += [RoleEssay(pair.id, text, spans)] if spans else []
    return essays
