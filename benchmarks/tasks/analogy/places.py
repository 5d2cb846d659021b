"""The set `places`: "Osaka is to Japan as Porto is to Portugal", built from GeoNames' cities."""

import csv
from collections import Counter, defaultdict
from itertools import permutations
from pathlib import Path

from .questions import Questions

_CITIES_OF_A_COUNTRY = 3


def build_places(cities: Path, google: Path) -> Questions:
    """A question for any two cities of different countries. No city is a word of Google's set."""
    with cities.open(encoding="utf-8", newline="") as file:
        rows = [(row["name"], row["subcountry"], row["country"]) for row in csv.DictReader(file)]
    taken = {*google.read_text("utf-8").split(), *(country for _, _, country in rows)}
    region_sizes = Counter((region, country) for _, region, country in rows)
    namesakes = Counter(city for city, _ in {(city, country) for city, _, country in rows})

    # The table has no populations. A city that gives its name to a region of many cities is a well-known one.
    found: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for city, region, country in rows:
        is_plain = _is_word(city) and _is_word(country) and namesakes[city] == 1
        if is_plain and city not in taken and city in region.split():
            found[country].add((-region_sizes[region, country], city))
    pairs = [
        (city, country) for country, own in found.items() for _, city in sorted(own)[:_CITIES_OF_A_COUNTRY]
    ]
    words: list[tuple[str, ...]] = [
        (*first, *second) for first, second in permutations(pairs, 2) if first[1] != second[1]
    ]
    return Questions(words, [""] * len(words), [(question[3],) for question in words])


def _is_word(name: str) -> bool:
    return name.isascii() and name.isalpha()
