"""How far the class page's bands and lists can be trusted."""

from collections import Counter
from collections.abc import Callable, Sequence

from redraft_core.records import Result
from redraft_core.roles import OTHER_SIDE, Role
from redraft_documents.reports.depth import BAND_NAMES, depth_of
from redraft_documents.reports.standing import lacks_a_thesis, lacks_the_other_side
from redraft_evaluation.feedback.trials import FeedbackTrial
from redraft_training.corpora.role_essays import RoleEssay
from redraft_training.markdown import markdown


def class_table(trials: Sequence[FeedbackTrial]) -> str:
    bands = []
    for making in ("whole", "light", "polish"):
        depths = [depth_of(trial.result) for trial in trials if trial.making == making]
        counts, doubtful = Counter(d.band for d in depths), sum(d.is_doubtful for d in depths)
        bands.append([making, *(counts[band] for band in BAND_NAMES), doubtful])
    essays = [
        (t.gold, t.result) for t in trials if isinstance(t.gold, RoleEssay) and t.making == "added"
    ]

    def listed(name: str, lacks: Callable[[Result], bool], roles: tuple[Role, ...]) -> list[object]:
        said = [
            (lacks(result), all(s.roles[0] not in roles for s in e.spans)) for e, result in essays
        ]
        hits = sum(is_listed and is_so for is_listed, is_so in said)
        return [name, sum(each for each, _ in said), sum(each for _, each in said), hits]

    lists = [
        listed("No clear thesis", lacks_a_thesis, ("thesis",)),
        listed("No other side", lacks_the_other_side, OTHER_SIDE),
    ]
    return "\n\n".join(
        [
            markdown(["Pairs", *BAND_NAMES.values(), "In doubt"], bands),
            markdown([f"Of {len(essays):,} essays", "Listed", "Truly so", "Both"], lists),
        ]
    )
