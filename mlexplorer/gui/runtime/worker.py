"""The base of every thread that computes for the window."""

from PySide6.QtCore import QThread

_STACK_BYTES = 16 * 2**20


class Worker(QThread):
    def __init__(self) -> None:
        super().__init__()
        # macOS gives a thread 512 kB, which LAPACK or a deep recursion overruns. Python's own threads get this much.
        self.setStackSize(_STACK_BYTES)
