"""`redraft evaluate`."""

import click

from redraft_evaluation.commands.accuracy import accuracy, joint, other_topic
from redraft_evaluation.commands.argument import evaluate_argument
from redraft_evaluation.commands.desirability import evaluate_desirability
from redraft_evaluation.commands.feedback import evaluate_comments, evaluate_feedback
from redraft_evaluation.commands.inputs import evaluate_pairing, evaluate_sentences
from redraft_evaluation.commands.regimes import evaluate_regimes


@click.group()
def evaluate() -> None:
    """Measure accuracy, and repeat the papers' experiments."""


evaluate.add_command(accuracy)
evaluate.add_command(evaluate_argument)
evaluate.add_command(evaluate_feedback)
evaluate.add_command(evaluate_comments)
evaluate.add_command(other_topic)
evaluate.add_command(joint)
evaluate.add_command(evaluate_desirability)
evaluate.add_command(evaluate_regimes)
evaluate.add_command(evaluate_sentences)
evaluate.add_command(evaluate_pairing)
