"""What shapes the vectors of a user's rule. Nobody need raise a recipe for it, so its content is hashed."""

import re
from pathlib import Path

from glove_baselines.registry import BUILT_IN, rule_files

from .data.checksums import checksums, short_hash

# In a checkout, a user's rule lies beside these.
_OURS = [BUILT_IN / f"{method}.smk" for method in ("glove", "svd", "word2vec")]
_DIRECTIVE = re.compile(r"^(?P<indent>[ \t]+)(?P<name>\w+):.*\n(?:(?P=indent)[ \t].*\n)*", re.MULTILINE)
_SCHEDULING = {"threads", "resources", "priority", "retries", "localrule", "log", "benchmark", "message"}


def user_rules() -> dict[str, Path]:
    return {method: path for method, path in rule_files().items() if path not in _OURS}


def rule_hash(path: Path) -> str:
    """Of its code and the files that it lists, but not of its comments or of how its jobs are scheduled."""
    code = _DIRECTIVE.sub(lambda found: "" if found["name"] in _SCHEDULING else found[0], _code(path))
    return short_hash(code, [*checksums(listed_files(path)).values()])


def listed_files(path: Path) -> list[Path]:
    """The scripts and other files that a rule's file names as inputs, and does not make itself."""

    def quoted(*directives: str) -> list[str]:
        texts = [found[0] for found in _DIRECTIVE.finditer(_code(path)) if found["name"] in directives]
        return re.findall(r"""["']([^"'\n]{1,255})["']""", "".join(texts))

    inputs = [Path(name) for name in quoted("input") if name not in quoted("output")]
    scripts = [path.parent / name for name in quoted("script", "notebook")]
    return [file for file in inputs + scripts if file.is_file()]


def _code(path: Path) -> str:
    lines = path.read_text("utf-8", "replace").splitlines()
    return "".join(f"{line}\n" for line in lines if line.split()[:1] not in ([], ["#"]))
