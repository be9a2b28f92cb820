"""The head's arithmetic, the same in training and in service."""

from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np

from redraft_core.net import Floats


class Linear(msgspec.Struct, dict=True):
    """Log-odds are linear in the views, plus `shift` times how foreign the topic is (0 to 1)."""

    centre: list[float]
    weights: list[float]
    bias: float
    foreign_weights: list[float]
    foreign_bias: float
    shift: float

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats]:
        return np.array(self.centre), np.array([self.weights, self.foreign_weights]).T

    def parts(self, views: Sequence[Floats]) -> tuple[Floats, Floats]:
        """The log-odds before the shift, and the foreignness: of one revision, or of each row."""
        centre, weights = self._arrays
        odds, foreign = (np.nan_to_num(np.hstack(views) - centre) @ weights).T
        return odds + self.bias, np.clip(foreign + self.foreign_bias, 0, 1)

    def log_odds(self, views: Sequence[Floats]) -> Floats:
        odds, foreign = self.parts(views)
        return odds + self.shift * foreign
