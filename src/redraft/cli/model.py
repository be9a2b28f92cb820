from redraft_training.commands.model import model

__all__ = ["model"]
