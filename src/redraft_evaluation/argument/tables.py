"""The model card's tables of roles, from out-of-fold results."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from redraft_evaluation.argument.scoring import (
    HEADINGS,
    Scored,
    f1_by_family,
    figures,
    role_calibration_error,
)
from redraft_training.corpora.role_essays import RoleEssay
from redraft_training.markdown import markdown

_LENGTHS = {250: "Under 250 words", 400: "250 to 399 words", 600: "400 to 599 words"}


def _row(name: str, scored: Sequence[Scored]) -> list[object]:
    return [name, len(scored), *(f"{figure:.3f}" for figure in figures(scored))]


def _length(essay: RoleEssay) -> tuple[int, str]:
    words = len(essay.text.split())
    return next((both for both in _LENGTHS.items() if words < both[0]), (1000, "600 words or more"))


def _rows(scored: Sequence[Scored], key: Callable[[RoleEssay], tuple[int, str]]) -> list[list]:
    groups = defaultdict(list)
    for each in scored:
        groups[key(each.essay)].append(each)
    return [_row(name, groups[order, name]) for order, name in sorted(groups)]


def by_group(scored: Sequence[Scored]) -> str:
    rows = [_row("All", scored), *_rows(scored, _length)]
    if one_block := [each for each in scored if "\n" not in each.essay.text.strip()]:
        rows.append(_row("One paragraph", one_block))
    rows += _rows(scored, lambda essay: (essay.fold, f"Fold {essay.fold}: {essay.topic}"))
    return markdown(["Essays", "Count", *HEADINGS], rows)


def by_family(scored: Sequence[Scored]) -> str:
    roles = f1_by_family([match for each in scored for match in each.roles])
    added = f1_by_family([match for each in scored for match in each.added])
    rows = [
        [family, f"{f1:.3f}", f"{added[family]:.3f}" if family in added else ""]
        for family, f1 in roles.items()
    ]
    table = markdown(["Family", "F1 of roles", "F1 of added sentences' purposes"], rows)
    return f"{table}\n\nCalibration error of roles: {role_calibration_error(scored):.3f}"


def without_roles(scored: Sequence[Scored]) -> str:
    return f"Added F1 without roles, on {len(scored):,} essays: {figures(scored)[-1]:.3f}"
