"""Numbers, values and lists as text."""

from collections.abc import Iterable


def value_text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def setting_text(name: str, value: object) -> str:
    if value is not None:
        return value_text(value)
    # A study's `columns: all` is stored as None.
    return "all" if name == "columns" else "default"


def size(count: float | None) -> str:
    """16648357 as 16.6M, 6000000000 as 6B."""
    if count is None:
        return ""
    rounded = float(f"{count:.3g}")
    for unit, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "K")):
        if rounded >= unit:
            return f"{rounded / unit:g}{suffix}"
    return f"{rounded:g}"


def span(low: float | None, high: float | None, spec: str = ".1f") -> str:
    if low is None or high is None:
        return ""
    # A dash between negative numbers would read as a sign.
    return f"{low:{spec}}{' to ' if low < 0 else '–'}{high:{spec}}"


def listing(items: Iterable[object], word: str = "and") -> str:
    *most, last = [str(item) for item in items] or [""]
    if not most:
        return last
    if any(", " in item for item in [*most, last]):
        return f"{'; '.join(most)}; {word} {last}"
    return f"{', '.join(most)} {word} {last}"


def sentence(text: str) -> str:
    return text.rstrip(".") + "."
