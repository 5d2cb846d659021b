"""What every command shares: flags from settings, a log, one-line warnings and errors, and an exit status."""

import atexit
import errno
import gc
import inspect
import io
import os
import shlex
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from .errors import GloveError, GloveWarning
from .fields import Setting, spread
from .progress import alert, log_to, note, show_warning, showing_progress

_REMEDIES = {
    errno.ENOENT: "Check the path.",
    errno.EACCES: "Check its permissions.",
    errno.EISDIR: "Name a file.",
    errno.ENOSPC: "Free some disk space and run the same command again.",
    errno.EDQUOT: "Free some disk space and run the same command again.",
    errno.EFBIG: "Raise the file-size limit (ulimit -f) and run the same command again.",
}

Output = Annotated[Path, typer.Option("--output", "-o")]


@contextmanager
def command_line() -> Iterator[None]:
    """Run the block as a command: show progress, and turn expected failures into one line and a status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.simplefilter("always", GloveWarning)
    warnings.showwarning = lambda message, *_, **__: show_warning(message)
    # A scheduler's SIGTERM unwinds like Ctrl-C does, so that scratch files go.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Searching numba's and gensim's objects for cycles, as they load and at exit, costs most of a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        with showing_progress():
            yield
    except GloveError as error:
        _fail(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}. {_REMEDIES.get(error.errno or 0, '')}".rstrip())
    except MemoryError:
        _fail("out of memory. Use a smaller input or dimension, or a larger machine.")
    except KeyboardInterrupt:
        alert("interrupted")
        sys.exit(128 + signal.SIGINT)
    except Exception:
        note(traceback.format_exc())
        raise


def command_group(purpose: str, *commands: Callable[..., None]) -> typer.Typer:
    """A command with these functions as subcommands. A dataclass of settings becomes flags."""
    group = typer.Typer(
        help=purpose,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for command in commands:
        add_command(group, command)
    return group


def add_command(group: typer.Typer, command: Callable[..., None], name: str | None = None) -> None:
    flat, own = spread(command, _option), inspect.signature(command).parameters

    @wraps(flat)
    def run(_context: typer.Context, **options: Any) -> None:
        """Pass on the options that were given. A setting's default may depend on another, so it waits."""
        sources = {key: _context.get_parameter_source(key) for key in options}
        flat(
            **{
                key: options[key]
                for key, source in sources.items()
                if key in own or (source and source.name != "DEFAULT")
            }
        )

    signature = inspect.signature(flat)
    context = inspect.Parameter("_context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)
    run.__signature__ = signature.replace(parameters=[*signature.parameters.values(), context])  # type: ignore[attr-defined]
    run.__annotations__ = flat.__annotations__ | {"_context": typer.Context}
    group.command(name)(run)


def run_program(program: typer.Typer) -> None:
    @program.callback()
    def options(
        log: Annotated[
            Path | None, typer.Option(help="Write the command and its progress here, and show only problems.")
        ] = None,
        _: Annotated[
            bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
        ] = False,
    ) -> None:
        if log:
            log_to(log)
            note(shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]]))

    # Full collections would walk numba's many objects again and again, while it is still being imported.
    gc.set_threshold(*gc.get_threshold()[:2], 1000)
    with command_line():
        program()


def _option(setting: Setting) -> dict[str, Any]:
    show_default: str | bool = setting.type is not bool
    if setting.default is None and setting.unset:
        show_default = setting.unset
    option = typer.Option(
        setting.flag,
        help=setting.help,
        show_default=show_default,
        parser=setting.parse,
        metavar="<value>" if setting.parse else None,
        callback=(lambda given: not given) if setting.default is True else None,
    )
    return {
        "annotation": Annotated[setting.type, option],
        "default": False if setting.default is True else setting.default,
    }


def _fail(message: str) -> None:
    alert(f"error: {message}")
    sys.exit(1)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"glove-suite {version('glove-suite')}")
        sys.exit()
