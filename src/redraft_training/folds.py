"""Dealing examples into folds: stratified ones, or two halves of the writers."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import StratifiedGroupKFold

Item = TypeVar("Item")
FoldsBy = Literal["revision", "writer"]
FOLDS_BY: tuple[FoldsBy, ...] = get_args(FoldsBy)


class OutOfFold(NamedTuple):
    """One cross-validation: each example's fold, and the probability that it was given there."""

    folds: NDArray[np.int64]
    probabilities: NDArray[np.float64]


def stratified_folds(
    labels: ArrayLike, writers: Sequence[str], by: FoldsBy, count: int, seed: int
) -> NDArray[np.int64]:
    """Each example's fold. There are fewer than `count` if the examples or writers are too few."""
    classes = np.asarray(labels)
    groups = np.asarray(writers) if by == "writer" else np.arange(len(classes))
    commonest = np.unique(classes, return_counts=True)[1].max()
    splitter = StratifiedGroupKFold(
        min(count, len(set(groups)), commonest), shuffle=True, random_state=seed
    )
    folds = np.zeros(len(classes), np.int64)
    with warnings.catch_warnings(action="ignore"):  # A rare class cannot be in every fold.
        for fold, (_, held_out) in enumerate(splitter.split(classes, classes, groups)):
            folds[held_out] = fold
    return folds


def halves(
    items: Sequence[Item], writer_of: Callable[[Item], Any]
) -> Iterator[tuple[list[Item], list[Item]]]:
    """For cross-fitting: the items of each half of the writers, with those of the other half."""
    first_half = set(sorted({writer_of(item) for item in items})[::2])
    first = [item for item in items if writer_of(item) in first_half]
    second = [item for item in items if writer_of(item) not in first_half]
    yield first, second
    yield second, first
