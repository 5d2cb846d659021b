"""Where tagged text has its entity tags: in a column, or under a key such as CoNLL-U's `NE=B-PER`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from glove_core.errors import GloveError

from .entities import OUTSIDE, entities_of, is_type, split_tag

USUAL_LAYOUT = (
    "Write a token and its tag (such as B-PER or O) on each line, and an empty line after a sentence."
)
NAME_COLUMNS = "Name the token's and the tag's, as in --columns 1,3, or in a header row: token, tag."
TAG_HEADING = re.compile(r"(?i)((ner?|bio|iob2?|entity)[ _-]?)?(tags?|labels?)|ner?|bio|iob2?|entity|misc")
_TAG_KEY = re.compile(r"(?i)ner?|name|ent(ity)?")
_ATTRIBUTE = re.compile(r"(?:^|\|)([^\W\d][\w\[\].:-]*)=([^|]*)")
# CoNLL-2003 has phrase chunks, in the same notation, before its entities.
_CHUNK = re.compile(r"[BI]-(NP|VP|PP|NC|VC|PC)")
# What stands for O in a column that has none.
_OTHER_OUTSIDES = frozenset({"_", "-", "*", "0", "B-O", "I-O"})


@dataclass(frozen=True)
class TagSource:
    column: int
    key: str | None
    is_named: bool  # its key or heading is one that tags go by
    cells: Sequence[str]
    tags: dict[str, str]  # the tag of each valid cell

    def __str__(self) -> str:
        return f"{self.column + 1} ({self.key}=)" if self.key else str(self.column + 1)

    @property
    def entity_tags(self) -> list[str]:
        return sorted(set(self.tags.values()) - {OUTSIDE})

    @property
    def types(self) -> set[str]:
        return {entity.type for entity in entities_of(self.entity_tags)}

    def positions(self) -> set[int]:
        """The rows that are within an entity."""
        return {at for at, cell in enumerate(self.cells) if self.tags.get(cell, OUTSIDE) != OUTSIDE}


def attributes(cell: str) -> dict[str, str]:
    """The names and values in a cell such as `SpaceAfter=No|NE=B-PER`."""
    return dict(_ATTRIBUTE.findall(cell)) if "=" in cell else {}


def tag_sources(column: int, cells: Sequence[str], heading: str) -> Iterator[TagSource]:
    """Each way in which a column could hold tags."""
    counts, is_named = Counter(cells), bool(TAG_HEADING.fullmatch(heading))
    if tags := _valid_tags(counts, bare=counts[OUTSIDE] > len(cells) / 4):
        yield TagSource(column, None, is_named, cells, tags)
        return
    values: dict[str, Counter[str]] = {}
    for cell, count in counts.items():
        for key, value in attributes(cell).items():
            values.setdefault(key, Counter())[value] += count
    for key, of_key in values.items():
        is_named = bool(_TAG_KEY.fullmatch(key))
        tags = _valid_tags(of_key, bare=is_named and (OUTSIDE in of_key or all(map(str.isupper, of_key))))
        # Other keys have values such as B or e-mail, which are tags only by chance.
        if tags and (is_named or any(tag.startswith(("B-", "I-", "S-", "U-")) for tag in tags)):
            of_cells = {cell: tag for cell in counts if (tag := _tag_under(key, cell, tags))}
            yield TagSource(column, key, is_named, cells, of_cells)


def choose_tags(sources: list[TagSource], path: Path) -> TagSource:
    """The one source that holds the entities."""
    if not sources:
        raise GloveError("no column holds entity tags", USUAL_LAYOUT, path=path)
    sources = [one for one in sources if not any(map(_CHUNK.fullmatch, one.entity_tags))] or sources
    sources = [one for one in sources if one.is_named] or sources
    first, *others = [one for one in sources if one.entity_tags] or sources[:1]
    if all(_is_nested(other, first) for other in others):
        return first
    shown = " and ".join(f"{one} ({', '.join(one.entity_tags[:3])})" for one in (first, *others))
    remedy = (
        f"Name the token's column and the key, as in --columns 2,{first.key}." if first.key else NAME_COLUMNS
    )
    raise GloveError(f"columns {shown} could each hold the entity tags", remedy, path=path)


def _valid_tags(values: Counter[str], *, bare: bool) -> dict[str, str]:
    """The tag that each valid value stands for, or nothing if many are not valid.

    With `bare`, they may all be types with no B- or I-, as in Stanford NER's files.
    """
    tags = {value: value for value in values if split_tag(value)}
    if bare and tags.keys() <= {OUTSIDE, OUTSIDE.lower()}:
        types = [value for value in values if is_type(value) and value not in tags]
        in_capitals = [kind for kind in types if kind.isupper()]
        # Among types in capitals, a lone word in small letters is a heading or a slip.
        tags |= {kind: kind for kind in types if kind.isupper() or values[kind] > 1 or not in_capitals}
    elif OUTSIDE not in values and any(tag.startswith(("B-", "I-")) for tag in tags):
        tags |= dict.fromkeys(_OTHER_OUTSIDES & values.keys(), OUTSIDE)
    return tags if sum(values[value] for value in tags) > 0.6 * values.total() else {}


def _tag_under(key: str, cell: str, tags: dict[str, str]) -> str | None:
    if (value := attributes(cell).get(key)) is not None:
        return tags.get(value)
    # Treebanks may leave the key out where the tag is O. A tag that has lost its key is not that.
    return None if any(part != OUTSIDE and part in tags for part in cell.split("|")) else OUTSIDE


def _is_nested(inner: TagSource, outer: TagSource) -> bool:
    """Whether a source has only a few entities, within the other's and of its types, as in GermEval."""
    inside, around = inner.positions(), outer.positions()
    is_sparse = 4 * len(inside) <= len(around)
    return is_sparse and 20 * len(inside - around) <= len(inside) and bool(inner.types & outer.types)
