"""Finding a study, laying it over the studies that it extends, and saying where it is wrong."""

import difflib
import os
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

import glove_workflow
from glove_baselines.registry import NAME_PATTERN, methods
from glove_core.errors import GloveError

from ...tasks.registry import TASKS, tasks_of
from .schema import LoadedStudy, RunOptions, Site
from .validation import Mistake, suggest, validate
from .yaml_files import Document, Keys, read_yaml

WORKFLOW = Path(glove_workflow.__file__).parent
BUILT_IN = WORKFLOW / "studies"
_SUFFIXES = (".yaml", ".yml")
_PAPER_MODELS = ["svd", "svd-s", "svd-l", "cbow", "sg", "glove"]
_SLIP = 0.85  # as alike as only_model is to only_models, and more than study_dir is to study


def study_files() -> dict[str, Path]:
    """Studies by name. Those in this folder hide those in ./studies, which hide the built-in ones."""
    return {
        path.stem: path
        for folder in (BUILT_IN, Path("studies"), Path())
        for suffix in _SUFFIXES
        for path in sorted(folder.glob("*" + suffix))
        if re.fullmatch(NAME_PATTERN, path.stem)
    }


def looks_like_a_study(path: Path) -> bool:
    """Tells a study from other YAML, such as a conda environment. A damaged file may be one."""
    try:
        return path.parent == BUILT_IN or bool(
            read_yaml(path).data.keys() & {"extends", "corpora", "vectors"}
        )
    except (GloveError, OSError):
        return True


def read_options(config: dict[str, Any]) -> RunOptions:
    """The options in Snakemake's `config`. It may hold a user's keys too, so only a near miss is refused."""
    known = ["study", "brief", *Site.model_fields, *RunOptions.model_fields]
    for key in config.keys() - known:
        spelt = str(key).lower().replace("-", "_")
        if nearest := difflib.get_close_matches(spelt, known, n=1, cutoff=_SLIP):
            raise GloveError(f"the config key {key!r} is unknown", f"Did you mean {nearest[0]!r}?")
    try:
        return RunOptions.model_validate(config)
    except ValidationError:
        raise GloveError(f"skip_published is {config['skip_published']!r}", "Use true or false.") from None


def read_site(config: dict[str, Any]) -> Site:
    try:
        return Site.model_validate(config)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        remedy = "Give a whole number, such as 720." if key == "max_minutes" else "Give a size, such as 50M."
        raise GloveError(f"{key} is {str(config[key])!r}", remedy) from None


def find_study(name_or_path: str) -> Path:
    known = study_files()
    if name_or_path in known:
        return known[name_or_path]
    if not Path(name_or_path).is_file():
        raise GloveError(f"there is no study called {name_or_path!r}", suggest(name_or_path, known))
    return Path(name_or_path)


def study_name(path: Path) -> str:
    """The name of the folder under results/."""
    name = re.sub(r"[^A-Za-z0-9_.+-]+", "-", path.stem).strip("-.+")[:64]
    if name in ("", "published"):
        raise GloveError(f"{path.stem!r} cannot name a study", "Rename the file in Latin letters.", path=path)
    return name


def load_study(path: Path, options: RunOptions | None = None) -> LoadedStudy:
    documents = _lineage(path)
    catalogue = built_in_models()
    data: dict[str, Any] = {
        "models": _PAPER_MODELS,
        "experiments": {task.table: {} for task in TASKS.values()},
        **{task.name: list(task.paper_sets) for task in tasks_of("words")},
    }
    for document in reversed(documents):
        data = _overlay(data, document.data)
    models = data.get("models", {})
    if isinstance(models, dict | list):
        data["models"] = {name: _model(name, own, catalogue) for name, own in _named(models).items()}
    study, mistakes = validate(data, methods(), catalogue)
    if study is None:
        raise GloveError("\n".join(dict.fromkeys(_describe(mistake, documents) for mistake in mistakes)))
    bases = [document.path.stem for document in documents[1:]]
    return LoadedStudy(
        name=study_name(path),
        study=study,
        folder=str(path.parent),
        bases=bases,
        options=options or RunOptions(),
    )


def built_in_models() -> dict[str, Any]:
    return read_yaml(WORKFLOW / "models.yaml").data


def _model(name: str, own: Any, catalogue: dict[str, Any]) -> Any:
    base = catalogue.get(name, {"method": name})
    if "select" in base and isinstance(own, dict) and "method" in own:
        base = {}  # a model that names its method is the user's own, and takes no search space for its name
    return _overlay(base, own)


def _lineage(path: Path) -> list[Document]:
    """The study, then what it extends, and so on."""
    documents = [read_yaml(path)]
    while (base := (child := documents[-1]).data.pop("extends", None)) is not None:
        seen = [document.path.resolve() for document in documents]
        places = [
            folder / f"{base}{suffix}"
            for folder in (child.path.parent, Path(), Path("studies"), BUILT_IN)
            for suffix in ("", *_SUFFIXES)
        ]
        existing = [place for place in places if os.path.isfile(place)]  # noqa: PTH113 (never raises)
        # Passing over those already read lets a user's paper.yaml extend the built-in one.
        fresh = [place for place in existing if place.resolve() not in seen]
        if not fresh:
            cause = (
                f"extending {base!r} goes in a circle" if existing else f"there is no study called {base!r}"
            )
            remedy = suggest(str(base), [built_in.stem for built_in in sorted(BUILT_IN.glob("*.yaml"))])
            raise GloveError(cause, remedy, path=child.path, line=child.lines["extends",])
        documents.append(read_yaml(fresh[0]))
    return documents


def _named(models: list[Any] | dict[str, Any]) -> dict[str, Any]:
    return models if isinstance(models, dict) else {str(name): {} for name in models}


def _overlay(base: Any, top: Any, keys: Keys = ()) -> Any:
    """Mappings merge, null removes a key, and anything else replaces."""
    if not isinstance(top, dict):
        return top
    if keys == ("models",) and isinstance(base, list):
        base = _named(base)
    merged = dict(base) if isinstance(base, dict) else {}
    for key, value in top.items():
        if value is not None:
            merged[key] = _overlay(merged.get(key), value, (*keys, key))
        elif keys == ("models",) and key not in merged:
            merged[key] = {}  # a bare name asks for the model
        else:
            merged.pop(key, None)
    return merged


def _describe(mistake: Mistake, documents: list[Document]) -> str:
    """Blames the nearest file that holds the most of the mistake's keys."""

    def written(document: Document) -> Keys:
        found: Keys = ()
        for key in mistake.keys:
            # A single value may stand for a list, and so lacks the index.
            if (*found, key) in document.lines:
                found = (*found, key)
            elif not isinstance(key, int):
                break
        return found

    document = max(documents, key=lambda document: sum(isinstance(key, str) for key in written(document)))
    place = ".".join(key for key in mistake.keys if isinstance(key, str))
    cause = f"{place}: {mistake.cause}" if place else mistake.cause
    return str(GloveError(cause, mistake.remedy, path=document.path, line=document.lines[written(document)]))
