"""Which of a tagger's entity types stand for which of a test set's."""

from collections.abc import Collection

_SYNONYMS = {
    "PERSON": "PER",
    "PERS": "PER",
    "ORGANIZATION": "ORG",
    "ORGANISATION": "ORG",
    "LOCATION": "LOC",
    "GPE": "LOC",
    "FAC": "LOC",
    "FACILITY": "LOC",
    "MISCELLANEOUS": "MISC",
}


def shared_types(trained: Collection[str], annotated: Collection[str]) -> dict[str, str]:
    """The name to score each type under. A type with no counterpart on the other side is left out."""
    exact = sorted(set(trained) & set(annotated))
    names = {kind: kind for kind in exact}
    for meaning in {*map(_meaning, trained)} & {*map(_meaning, annotated)}:
        # Where several match exactly, as GPE and LOC may, the plainest of them takes in the rest.
        alike = [kind for kind in exact if _meaning(kind) == meaning]
        name = alike[0] if alike and meaning not in alike else meaning
        names |= {kind: name for kind in {*trained, *annotated} - {*exact} if _meaning(kind) == meaning}
    return names


def _meaning(kind: str) -> str:
    return _SYNONYMS.get(kind.upper(), kind.upper())
