"""The one training loop. A model brings a `Task` and its `TrainingStage`s; `train` does the rest."""

from anygame_server.training.draws import Draw
from anygame_server.training.loop import train
from anygame_server.training.run import TrainingRun
from anygame_server.training.task import Task, TrainingError, TrainingStage, Validation

__all__ = ["Draw", "Task", "TrainingError", "TrainingRun", "TrainingStage", "Validation", "train"]
