"""The command line. With no command, it opens the window."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from mlexplorer.cli.command import Command, Parser
from mlexplorer.cli.window import open_window
from mlexplorer.core.discovery import classes_in
from mlexplorer.core.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # a pipe on Windows cannot hold every column name otherwise
    gc.disable()  # importing makes many objects and no garbage, and collections would add a tenth to the start
    try:
        return _dispatch(words)
    except InputError as error:
        print(" ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it flushes
        return 141
    finally:
        gc.enable()


def _dispatch(words: list[str]) -> int:
    if not words:  # the window opens sooner without the commands
        return open_window(None)
    commands: dict[str, Command] = {command.name: command() for command in classes_in(f"{__name__}.commands", Command)}
    if words and words[0] in commands:
        gc.enable()
        command = commands[words[0]]
        parser = Parser(prog=f"mlexplorer {command.name}", description=command.help)
        command.add_arguments(parser)
        return command.run(parser.parse_args(words[1:]))

    listing = "\n".join(f"  {command.name:<9} {command.help}" for command in commands.values())
    parser = Parser(
        prog="mlexplorer",
        description="Open the window, on DATA if it is given.",
        epilog=f"commands (each has its own --help):\n{listing}",
    )
    parser.add_argument(
        "data", metavar="DATA|PROJECT", nargs="?", help="a file, a folder, a built-in name, a project or a lesson"
    )
    return open_window(parser.parse_args(words).data)
