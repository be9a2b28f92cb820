from redraft_evaluation.commands.benchmark import benchmark

__all__ = ["benchmark"]
