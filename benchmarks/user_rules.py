"""What shapes the vectors of a user's rule. Nobody need raise a recipe for it, so its content is hashed."""

import filecmp
import re
import tokenize
from contextlib import suppress
from pathlib import Path

from glove_baselines.registry import BUILT_IN, rule_files

from .data.checksums import checksums, short_hash

_OURS = ("fasttext", "glove", "svd", "word2vec")  # in a checkout, a user's rule lies beside these
_DIRECTIVE = re.compile(r"^(?P<indent>[ \t]+)(?P<name>\w+):.*\n(?:(?P=indent)[ \t].*\n)*", re.MULTILINE)
_DOCSTRING = re.compile(r'^(rule \w+:\n)\s+""".*?"""\n', re.MULTILINE | re.DOTALL)
_QUOTED = re.compile(r"""["']([^"'\n]{1,200})["']""")
_SCHEDULING = {"threads", "resources", "priority", "retries", "localrule", "log", "benchmark", "message"}
_MAY_WRITE = {"params", "run", "shell"}


def user_rules() -> dict[str, Path]:
    return {
        method: path
        for method, path in rule_files().items()
        if method not in _OURS or not filecmp.cmp(path, BUILT_IN / path.name)
    }


def rule_hash(path: Path) -> str:
    """Of its code and the files that it lists, but not of its comments or of how its jobs are scheduled."""
    return short_hash(_code(path), [*checksums(listed_files(path)).values()])


def listed_files(path: Path) -> list[Path]:
    """The scripts and data that a rule's file names outside its commands, and does not make itself."""
    code = _code(path)
    made = _QUOTED.findall(
        "".join(found[0] for found in _DIRECTIVE.finditer(code) if found["name"] == "output")
    )
    names = [name for name in _QUOTED.findall(_without(_MAY_WRITE, code)) if name not in made]
    places = [folder / name for name in names for folder in (Path(), path.parent)]
    return list(dict.fromkeys(place.resolve() for place in places if place.is_file()))


def _code(path: Path) -> str:
    lines = path.read_text("utf-8", "replace").splitlines(keepends=True)
    with suppress(SyntaxError, tokenize.TokenError):  # Snakemake will say what is wrong
        for token in tokenize.generate_tokens(iter(lines.copy()).__next__):
            if token.type == tokenize.COMMENT:
                row, column = token.start
                lines[row - 1] = lines[row - 1][:column]
    code = "".join(f"{line.rstrip()}\n" for line in lines if line.strip())
    return _without(_SCHEDULING, _DOCSTRING.sub(r"\1", code))


def _without(directives: set[str], code: str) -> str:
    return _DIRECTIVE.sub(lambda found: "" if found["name"] in directives else found[0], code)
