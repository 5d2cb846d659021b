"""The types that a study file's sections are made of. A task declares its own key with them."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

from glove_baselines.registry import NAME_PATTERN
from glove_core.errors import GloveError
from glove_core.fields import Setting, declared
from glove_core.limits import parse_count
from glove_core.machine.resources import parse_size
from glove_core.settings import TrainSettings

_MOST = 10**15  # of tokens, bytes or passes: beyond any machine, and safe to compute with

T = TypeVar("T")


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def parsed(parse: Callable[[Any], Any]) -> BeforeValidator:
    def validate(value: Any) -> Any:
        try:
            return parse(value)
        except (GloveError, OverflowError) as error:
            raise ValueError(str(error)) from None

    return BeforeValidator(validate)


def bounds(each: Setting) -> Any:
    return Field(ge=each.least, le=each.most, gt=each.above, lt=each.below)


def short_for(key: str) -> BeforeValidator:
    """Lets a plain string stand for a mapping of one key."""
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


Several = Annotated[list[T], BeforeValidator(as_list)]
Name = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")]
Bytes = Annotated[int, Field(ge=1, le=_MOST), parsed(parse_size)]
Count = Annotated[int, Field(ge=1, le=_MOST), parsed(lambda n: parse_count(n) if isinstance(n, str) else n)]
Dim = Annotated[int, bounds(declared(TrainSettings)["dim"])]
Params = dict[str, JsonValue]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Location(Section):
    at: str = Field(min_length=1)  # a path, a glob, an address, or package:MODULE/PATH
    sha256: str | None = Field(default=None, pattern="^[0-9a-f]{64}$")
    size: Bytes | None = None
    about: Bytes | None = None  # for planning, where the exact size is unknown
    fallbacks: Several[str] = []
    terms: str | None = None


File = Annotated[Location, short_for("at")]


class SetSpec(Section):
    name: str = Field(min_length=1)  # alone: a built-in set or a path
    file: File | None = None
    unavailable: str | None = None

    @property
    def files(self) -> list[Location]:
        return [self.file] if self.file else []


EvaluationSet = Annotated[SetSpec, short_for("name")]
