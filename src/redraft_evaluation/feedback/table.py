"""Each rule's precision and reach."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from redraft_documents.reports.feedback import Rule, feedback
from redraft_evaluation.feedback.trials import FeedbackTrial, Making
from redraft_evaluation.feedback.truth import Source, verdicts
from redraft_training.markdown import markdown

_SOURCES: tuple[Source, ...] = get_args(Source)


def rule_table(trials: Iterable[FeedbackTrial], rules: Sequence[Rule]) -> str:
    judged: dict[tuple[str, Source], list[bool]] = defaultdict(list)
    pairs, reached = Counter[Making](), Counter[tuple[str, Making]]()
    for trial in trials:
        pairs[trial.making] += 1
        given = feedback(trial.result, rules)
        for note in given.for_student + given.suggestions + given.alerts:
            name = note.rule.name
            reached[name, trial.making] += 1
            for source, is_true in verdicts(trial, note).items():
                judged[name, source].append(is_true)

    def reach(rule: Rule, making: Making) -> str:
        return f"{reached[rule.name, making] / max(pairs[making], 1):.1%}"

    def row(rule: Rule) -> list[str]:
        made: list[Making] = [making for making in pairs if making != "whole"]
        likeliest = max(made, key=lambda making: reached[rule.name, making] / pairs[making])
        by_source = [judged[rule.name, source] for source in _SOURCES]
        every = [is_true for each in by_source for is_true in each]
        return [
            f"`{rule.name}`",
            rule.to,
            f"{sum(every) / len(every):.2f}" if every else "",
            *(f"{sum(each):,} of {len(each):,}" if each else "" for each in by_source),
            reach(rule, "whole"),
            f"{reach(rule, likeliest)} of {likeliest}" if reached[rule.name, likeliest] else "",
        ]

    reaches = "Reach in real pairs", "Highest in made pairs"
    table = markdown(["Rule", "To", "Precision", *_SOURCES, *reaches], map(row, rules))
    return f"{table}\n\nPairs: {', '.join(f'{count:,} {name}' for name, count in pairs.items())}."
