from redraft_training.commands.train import train

__all__ = ["train"]
