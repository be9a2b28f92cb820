from redraft_evaluation.commands.evaluate import evaluate

__all__ = ["evaluate"]
