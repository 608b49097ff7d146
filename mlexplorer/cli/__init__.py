"""The command line. With no command, it opens the window."""

import argparse
import ctypes
import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

from mlexplorer.cli.command import Command, Parser
from mlexplorer.cli.window import open_window
from mlexplorer.core.discovery import classes_in
from mlexplorer.core.errors import InputError, sentence_for

_WARNING_ICON = 0x30


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    has_console = sys.stderr is not None
    # A program without a console has no streams, and libraries write to them regardless.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows cannot hold every column name otherwise, and a file's name need not be text at all.
            stream.reconfigure(encoding="utf-8", errors="replace")
    gc.disable()  # importing makes many objects and no garbage, and collections would add a tenth to the start
    try:
        try:
            return _dispatch(words)
        finally:
            sys.stdout.flush()  # here, where a failure can still be put into words
    except KeyboardInterrupt:
        return 130
    except (InputError, MemoryError, OSError) as error:
        if sys.platform == "win32" and not has_console:
            ctypes.windll.user32.MessageBoxW(None, sentence_for(error), "mlexplorer", _WARNING_ICON)
        return _give_up(error)
    finally:
        gc.enable()


def _give_up(error: Exception) -> int:
    is_of_output = isinstance(error, OSError) and not error.filename
    # Windows calls a closed pipe an invalid argument.
    is_closed = isinstance(error, OSError) and is_of_output and error.errno in (errno.EPIPE, errno.EINVAL)
    sentence = "The output was cut short: the program reading it has stopped." if is_closed else sentence_for(error)
    with suppress(OSError):
        print(" ".join(str(sentence).splitlines()), file=sys.stderr, flush=True)
    if is_of_output:
        for stream in sys.stdout, sys.stderr:
            with suppress(OSError):  # or Python complains, as it flushes them on its way out
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return 141 if is_closed else 2


def _dispatch(words: list[str]) -> int:
    if not words:  # the window opens sooner without the commands
        return open_window(None)
    commands: dict[str, Command] = {command.name: command() for command in classes_in(f"{__name__}.commands", Command)}
    if words and words[0] in commands:
        gc.enable()
        command = commands[words[0]]
        parser = Parser(prog=f"mlexplorer {command.name}", description=command.help)
        command.add_arguments(parser)
        before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that drafts are removed
        try:
            return command.run(parser.parse_args(words[1:]))
        finally:
            signal.signal(signal.SIGTERM, before)

    listing = "\n".join(f"  {command.name:<9} {command.help}" for command in commands.values())
    parser = Parser(
        prog="mlexplorer",
        description="Open the window, on DATA if it is given.",
        epilog=f"commands (each has its own --help):\n{listing}",
    )
    parser.add_argument(
        "data", metavar="DATA|PROJECT", nargs="?", help="a file, a folder, a project, a lesson, or a name from the list"
    )
    parser.add_argument("--handed-over", metavar="FOLDER", help=argparse.SUPPRESS)
    arguments = parser.parse_args(words)
    return open_window(arguments.data, arguments.handed_over)
