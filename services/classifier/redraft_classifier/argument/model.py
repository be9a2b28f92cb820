"""A bundle's model of the argument, as the classifier uses it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from redraft_classifier.argument.decoding import decode_roles
from redraft_classifier.argument.purposes import purpose_inputs
from redraft_classifier.argument.reading import Reading, Readings, RoleReader
from redraft_classifier.argument.runners import RoleRunner, open_runner
from redraft_classifier.argument.thesis import Theses, find_theses
from redraft_classifier.changes import Changes
from redraft_core import role_files
from redraft_core.bundle import Model
from redraft_core.description import cue_columns, read_json
from redraft_core.handoff import Labelled, Unit
from redraft_core.net import Floats, Net, log_softmax
from redraft_core.roles import ROLES, Role

_STATES_A_POSITION: tuple[Role, ...] = ("thesis", "claim", "conclusion")

# Each sentence's role and the confidence in it, by the sentence's start.
RolesByStart = dict[int, tuple[Role, float]]


class Argument(NamedTuple):
    readings: Readings
    theses: Theses
    old: RolesByStart
    new: RolesByStart


class ArgumentModel:
    def __init__(self, bundle: Model, runner: RoleRunner | None = None) -> None:
        self.settings = settings = read_json(
            bundle, role_files.SETTINGS_FILE, role_files.RoleSettings
        )
        self.decoding = settings.decoding
        self.reader = RoleReader(
            runner or open_runner(bundle.read(role_files.GRAPH_FILE)),
            Net.decode(bundle.read(role_files.SUPPORT_FILE)),
            self.decoding.temperature,
        )
        self.cue_columns = cue_columns(bundle, settings.cues)
        self.purposes = Net.decode(bundle.read(role_files.PURPOSES_FILE))

    def __call__(self, items: Sequence[Labelled]) -> list[Argument]:
        arguments = []
        for item, readings in zip(items, self.reader(items), strict=True):
            theses = find_theses(item, readings, self.decoding.least_thesis)
            old, new = self._roles(readings.old, theses.old), self._roles(readings.new, theses.new)
            arguments.append(Argument(readings, theses, old, new))
        return arguments

    def _roles(self, reading: Reading, thesis: list[int]) -> RolesByStart:
        chosen = decode_roles(self.decoding, reading.probabilities, thesis)
        roles = [ROLES[number] for number in chosen.tolist()]
        confidences = reading.probabilities[np.arange(len(chosen)), chosen].round(3).tolist()
        return dict(zip(reading.numbers, zip(roles, confidences, strict=True), strict=True))

    def opinion(
        self, items: Sequence[Labelled], changes: Changes, arguments: Sequence[Argument]
    ) -> Floats:
        """Of each change's purpose."""
        readings = [argument.readings for argument in arguments]
        rows = purpose_inputs(changes.cues[:, self.cue_columns], items, readings)
        return log_softmax(self.purposes(rows))


def with_reversals_as_claims(item: Labelled, argument: Argument) -> Labelled:
    if not (argument.theses.is_reversed or any(unit.reverses for unit in item.units)):
        return item

    def is_reversal(unit: Unit) -> bool:
        old = {argument.old[span.start][0] for span in unit.old}
        new = {argument.new[span.start][0] for span in unit.new}
        if unit.reverses and not new.isdisjoint(_STATES_A_POSITION):
            return True
        return argument.theses.is_reversed and "thesis" in old | new and unit.turn != -1

    units = [
        replace(u, purpose="claim") if u.operation != "nochange" and is_reversal(u) else u
        for u in item.units
    ]
    return replace(item, units=units)
