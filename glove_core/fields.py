"""A setting is declared once, as a field of a dataclass. Its check, keyword, flag and help come from that."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import wraps
from typing import Any, TypeVar, get_type_hints

T = TypeVar("T")


@dataclass(frozen=True)
class Setting:
    help: str = ""
    least: int | None = None
    most: int | None = None
    above: int | None = None  # a bound that is not allowed itself
    below: int | None = None
    unset: str | None = None  # what None means
    parse: Callable[[str], Any] | None = None  # reads it from a flag or a study, where its type cannot
    off: str | None = None  # the flag that turns off a switch which is on by default
    # A setting that joins a released class stays out of file names and checkpoints while it has its default.
    added: bool = False
    name: str = ""
    type: Any = None
    default: Any = None

    @property
    def flag(self) -> str:
        dashed = self.name.replace("_", "-")
        if self.default is True:
            return self.off or f"--no-{dashed}"
        return f"--{dashed}"


def setting(default: T, help: str, **details: Any) -> T:
    """A dataclass field. `details` are those of `Setting`, such as the bounds `least` and `most`."""
    return field(default=default, metadata={"setting": Setting(help, **details)})


def same_as(group: type, name: str, **changes: Any) -> Any:
    """A field that repeats one of another dataclass."""
    each = replace(declared(group)[name], **changes)
    return field(default=each.default, metadata={"setting": each})


def declared(group: Any) -> dict[str, Setting]:
    """The settings of any dataclass, by name."""
    types = get_type_hints(group)
    return {
        each.name: replace(
            each.metadata.get("setting", Setting()),
            name=each.name,
            type=types[each.name],
            default=each.default,
        )
        for each in fields(group)
    }


@dataclass(frozen=True)
class Settings:
    """Refuses a value that its field does not allow."""

    def __post_init__(self) -> None:
        for name, each in declared(type(self)).items():
            if (value := getattr(self, name)) is not each.default:
                from .validation import checked

                object.__setattr__(self, name, checked(each, value))


def stated(settings: Any) -> dict[str, Any]:
    """The settings that identify a result: all but the `added` ones that still have their default."""
    return {
        name: getattr(settings, name)
        for name, each in declared(type(settings)).items()
        if not (each.added and getattr(settings, name) == each.default)
    }


def as_flags(group: type, values: Mapping[str, Any]) -> list[str]:
    """The command line for those of `values` that `group` declares."""
    words = []
    for name, each in declared(group).items():
        if name not in values:
            continue
        if isinstance(value := values[name], bool):
            if value != each.default:
                words.append(each.flag)
        elif isinstance(value, list):
            words += [word for item in value for word in (each.flag, str(item))]
        elif value is not None:
            words += [each.flag, str(value).removesuffix(".0")]
        elif each.default is not None:
            words += [each.flag, str(each.unset)]
    return words


def _keyword(setting: Setting) -> dict[str, Any]:
    return {"annotation": setting.type, "default": setting.default}


def spread(
    function: Callable[..., T], describe: Callable[[Setting], dict[str, Any]] = _keyword
) -> Callable[..., T]:
    """`function`, with a keyword for each setting in place of each parameter that is a dataclass of them.

    A class that has `GROUPS` takes the settings of all those dataclasses.
    """
    groups: dict[str, tuple[Any, dict[str, Setting]]] = {}
    signature, parameters = inspect.signature(function), []
    for name, parameter in signature.parameters.items():
        kind = parameter.annotation
        if not (is_dataclass(kind) or hasattr(kind, "GROUPS")):
            parameters.append(parameter)
            continue
        groups[name] = kind, {}
        for group in getattr(kind, "GROUPS", [kind]):
            groups[name][1].update(declared(group) | groups[name][1])
        parameters += [
            parameter.replace(name=each.name, **describe(each)) for each in groups[name][1].values()
        ]

    @wraps(function)
    def gather(*arguments: Any, **keywords: Any) -> T:
        given = spread_signature.bind(*arguments, **keywords).arguments
        for name, (kind, settings) in groups.items():
            given[name] = kind(**{key: given.pop(key) for key in settings if key in given})
        return function(**given)

    spread_signature = gather.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    gather.__annotations__ = {each.name: each.annotation for each in parameters}
    return gather
