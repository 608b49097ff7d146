"""Failures that are reported as a sentence rather than a traceback."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause."""


class InputWarning(UserWarning):
    """Something about the user's input that they should know, although it could be used."""


class TooManyRowsError(InputError):
    """The model cannot take this many training rows, but a sample of `most` would do."""

    def __init__(self, message: str, most: int) -> None:
        super().__init__(message)
        self.most = most


class CodeError(InputError):
    """A mistake in a learner of the user's own."""

    def __init__(self, file: str, line: int, problem: str) -> None:
        stop = "" if problem.endswith((".", "?", "!")) else "."
        super().__init__(f"{file}, line {line}: {problem}{stop}")
        self.file, self.line = file, line


class UnrunCodeError(InputError):
    """A file has brought a learner's code along, and the user has not said that it may run."""

    def __init__(self, file: str, source: str) -> None:
        super().__init__(f"This needs the code in {file}, which came with it and has not been run.")
        self.file, self.source = file, source


class NoWeightsError(InputError):
    """The pretrained network is needed, and is not on this computer."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon long work."""


def reason_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def sentence_for(error: BaseException) -> str | None:
    """None if it is no fault of the input or of the machine, and so must be the program's."""
    if isinstance(error, MemoryError):
        return "There is not enough memory for that. Use fewer rows or features, or a smaller model."
    if isinstance(error, OSError):
        subject = f"'{error.filename}' cannot be used" if error.filename else "The output cannot be written"
        return f"{subject}: {reason_of(error)}."
    return str(error) if isinstance(error, InputError) else None
