"""What every command shares: UTF-8 output, one-line warnings and errors, and an exit status."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .errors import GloveError, GloveWarning
from .progress import show_progress

_REMEDIES = {
    errno.ENOENT: "Check the path.",
    errno.EACCES: "Check its permissions.",
    errno.EISDIR: "Name a file.",
    errno.ENOSPC: "Free some disk space and run the same command again.",
    errno.EDQUOT: "Free some disk space and run the same command again.",
    errno.EFBIG: "Raise the file-size limit (ulimit -f) and run the same command again.",
}


@contextmanager
def command_line() -> Iterator[None]:
    """Run the block as a command: show progress, and turn expected failures into one line and a status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    show_progress()
    warnings.simplefilter("always", GloveWarning)
    warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
    # A scheduler's SIGTERM unwinds like Ctrl-C does, so that scratch files go.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Searching numba's and gensim's objects for cycles, as they load and at exit, costs most of a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        yield
    except GloveError as error:
        sys.exit(f"error: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}. {_REMEDIES.get(error.errno or 0, '')}".rstrip())
    except MemoryError:
        sys.exit("error: out of memory. Use a smaller vocabulary or dimension, or a larger machine.")
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)


def run_commands(purpose: str, *commands: Callable[..., None]) -> None:
    """Be a program whose subcommands are these functions."""
    import typer

    app = typer.Typer(
        help=purpose, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    for command in commands:
        app.command()(command)

    @app.callback()
    def options(
        _: bool = typer.Option(
            False, "--version", help="Show the version.", callback=_show_version, is_eager=True
        ),
    ) -> None: ...

    with command_line():
        app()


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"glove-suite {version('glove-suite')}")
        sys.exit()
