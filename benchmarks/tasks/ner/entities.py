"""Sentences with named entities, and the tagging schemes that write them down."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

OUTSIDE = "O"
# What the bare tags B and I mark, in a set with one kind of entity.
_UNNAMED_TYPE = "ENTITY"
_PREFIXED = re.compile(r"(?P<place>[BIESLUM])[-_](?P<type>.+)", re.IGNORECASE)
_SUFFIXED = re.compile(r"(?P<type>\S+)[-_](?P<place>[BIES])")
# Attributes and lists of several tags are not types.
_TYPE = re.compile(r'(?!.*[\s/+](?:[BI]-|O$))[^\W_][^=|,;"]*(?<!\s)')
_SAME_PLACE = {"L": "E", "U": "S", "M": "I"}
_STOPS = frozenset(".?!。？！।")


class Entity(NamedTuple):
    start: int
    end: int  # one past the last token
    type: str


class Sentence(NamedTuple):
    tokens: list[str]
    entities: list[Entity]
    optional: Sequence[Entity] = ()  # right to find, and right to leave


def split_tag(tag: str) -> tuple[str, str] | None:
    """The place (B, I, E, S or O) and type in a tag. None if it has no place, as in a bare "PERSON"."""
    if tag in (OUTSIDE, OUTSIDE.lower()):
        return OUTSIDE, ""
    if tag in ("B", "I", "E", "S"):
        return tag, _UNNAMED_TYPE
    match = _PREFIXED.fullmatch(tag) or _SUFFIXED.fullmatch(tag)
    if match and _TYPE.fullmatch(match["type"]):
        place = match["place"].upper()
        return _SAME_PLACE.get(place, place), match["type"]
    return None


def is_type(label: str) -> bool:
    """Whether a label with no B- or I- could name a type of entity."""
    return label[:1].isalpha() and not label.endswith(("-", "_")) and bool(_TYPE.fullmatch(label))


def entities_of(tags: Iterable[str]) -> list[Entity]:
    """Read IOB1, IOB2, IO or BIOES. As in conlleval, a tag that can't continue an entity starts one."""
    entities: list[Entity] = []
    open_type = None
    for position, tag in enumerate(tags):
        place, kind = split_tag(tag) or ("I", tag)
        if place in "IE" and kind == open_type:
            entities[-1] = entities[-1]._replace(end=position + 1)
        elif place != OUTSIDE:
            entities.append(Entity(position, position + 1, kind))
        open_type = kind if place in "BI" else None
    return entities


def iob2_tags(sentence: Sentence) -> list[str]:
    tags = [OUTSIDE] * len(sentence.tokens)
    for start, end, kind in sentence.entities:
        tags[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
    return tags


def entity_types(sentences: Iterable[Sentence]) -> set[str]:
    return {entity.type for sentence in sentences for entity in sentence.entities}


def split_sentences(text: Sentence) -> Iterator[Sentence]:
    """Cut running text after each full stop, question mark or exclamation mark outside an entity."""
    inside = {i for start, end, _ in (*text.entities, *text.optional) for i in range(start, end)}
    stops = [i + 1 for i, token in enumerate(text.tokens) if token in _STOPS and i not in inside]
    required, optional = ({e.start: e for e in group} for group in (text.entities, text.optional))
    for first, last in zip([0, *stops], [*stops, len(text.tokens)], strict=True):
        if first < last:
            yield Sentence(
                text.tokens[first:last], _between(required, first, last), _between(optional, first, last)
            )


def _between(by_start: dict[int, Entity], first: int, last: int) -> list[Entity]:
    found = (by_start[i] for i in range(first, last) if i in by_start)
    return [Entity(start - first, end - first, kind) for start, end, kind in found]
