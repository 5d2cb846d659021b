"""Which methods there are: the built-in ones, and those in ./baselines, which hide any of the same name."""

import re
import runpy
import traceback
from pathlib import Path

from glove_core.errors import GloveError

from .method import Method

# Names become file names and shell words.
NAME_PATTERN = r"[A-Za-z0-9_][A-Za-z0-9_.+-]{0,63}"
BUILT_IN = Path(__file__).resolve().parent


def rule_files() -> dict[str, Path]:
    return _files(".smk")


def methods() -> dict[str, Method | None]:
    """Each rule's name, with the Method that is declared beside it, or None where there is none."""
    declarations, found = _files("_method.py"), dict[str, Method | None]()
    for name, rule in rule_files().items():
        declaration = declarations.get(name)
        # A user's rule with a built-in method's name is another method, unless it runs on that one's flags.
        if declaration and declaration.parent == BUILT_IN != rule.parent and not asks_for(rule, "flags"):
            declaration = None
        found[name] = _read(declaration) if declaration else None
    return found


def asks_for(rule: Path, attribute: str) -> bool:
    """Whether a rule file's code names this attribute of `baseline(NAME)`."""
    return bool(re.search(rf"^[^#\n]*\w\.{attribute}\b", rule.read_text("utf-8"), re.MULTILINE))


def _files(ending: str) -> dict[str, Path]:
    return {
        name: path.resolve()
        for folder in (BUILT_IN, Path("baselines"))
        for path in sorted(folder.glob("*" + ending))
        if re.fullmatch(NAME_PATTERN, name := path.name.removesuffix(ending))
    }


def _read(path: Path) -> Method:
    try:
        method = runpy.run_path(str(path)).get("METHOD")
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        cause = f"{type(error).__name__}: {error}"
        raise GloveError(
            cause, "See docs/baselines.md.", path=path, line=lines[-1] if lines else None
        ) from None
    if not isinstance(method, Method):
        raise GloveError("it does not set METHOD = Method(...)", "See docs/baselines.md.", path=path)
    return method
