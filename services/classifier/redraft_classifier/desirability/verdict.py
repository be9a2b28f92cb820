"""From a probability to what a teacher is told."""

from redraft_core.records import Desirability

UNDESIRABLE_UP_TO = 0.4
DESIRABLE_FROM = 0.6


def verdict(probability: float) -> Desirability:
    # Rounded first, so that the label always agrees with the figure beside it.
    shown = round(float(probability), 3)
    if shown >= DESIRABLE_FROM:
        return Desirability("desirable", shown)
    return Desirability("undesirable" if shown <= UNDESIRABLE_UP_TO else "unsure", shown)
