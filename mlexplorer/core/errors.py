"""Failures that are reported as a sentence rather than a traceback."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause."""


class TooManyRowsError(InputError):
    """The model cannot take this many training rows, but a sample of `most` would do."""

    def __init__(self, message: str, most: int) -> None:
        super().__init__(message)
        self.most = most


class Cancelled(Exception):
    """Raised by a progress callback to abandon long work."""
