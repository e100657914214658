from .items import Item
from .run import generate
from .task import Task

__all__ = ["Item", "Task", "generate"]
