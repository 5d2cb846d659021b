"""Some words and their neighbours on a plane, with labels that do not cover each other."""

import warnings
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ..errors import GloveError, warn
from ..files.output import atomic_file
from .search import lengths
from .vectors import Vectors

_MOST_WORDS = 300
_FORMATS = "png", "pdf", "svg"
# From its point, in points: the nearest first.
_OFFSETS = [
    (reach * np.cos(angle), reach * np.sin(angle))
    for reach, angle in product((6, 14, 26, 42, 62, 90, 130), np.arange(12) * 5 * np.pi / 6)
]


def plot_words(vectors: Vectors, words: Sequence[str], neighbours: int, output: Path) -> None:
    if (format := output.suffix[1:].lower()) not in _FORMATS:
        raise GloveError("this is no kind of picture", "End the name in .png, .pdf or .svg.", path=output)
    # A $ in a word is only a $.
    with rc_context({"text.parse_math": False}), warnings.catch_warnings(record=True) as problems:
        figure = draw(vectors, words, neighbours)
        with atomic_file(output) as file:
            figure.savefig(file, format=format)
    if any("missing from font" in str(problem.message) for problem in problems):
        warn("the font lacks some of the letters. Name one that has them as font.family in matplotlibrc.")


def draw(vectors: Vectors, words: Sequence[str], neighbours: int) -> Figure:
    groups = {vectors.words[vectors.index(word)]: number for number, word in enumerate(words)}
    chosen = list(groups)
    if neighbours:
        for word in chosen:
            for near, _ in vectors.neighbours(word, neighbours):
                groups.setdefault(near, groups[word])
    if not 2 <= len(groups) <= _MOST_WORDS:
        raise GloveError(f"that makes {len(groups)} words", f"A picture takes 2 to {_MOST_WORDS}.")
    rows = vectors.lookup(list(groups))[0]
    rows = rows / lengths(rows)[:, None]
    left, sizes, _ = np.linalg.svd(np.pad(rows - rows.mean(axis=0), [(0, 0), (0, 1)]), full_matrices=False)
    points, side = left[:, :2] * sizes[:2], 7 + len(groups) / 20

    figure = Figure(figsize=(side * 1.25, side), dpi=150)
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0.02, 0.05, 0.96, 0.93), xticks=[], yticks=[], xmargin=0.15, ymargin=0.12)
    colours = [colormaps["tab10"](number % 10) for number in groups.values()]
    axes.scatter(points[:, 0], points[:, 1], c=colours, s=[45 if word in chosen else 14 for word in groups])
    share = (sizes[:2] ** 2).sum() / max((sizes**2).sum(), 1e-30)
    axes.set_xlabel(f"The first two principal components of these words, with {share:.0%} of their variance")
    axes.autoscale_view()
    taken = [Bbox([place - 5, place + 5]) for place in axes.transData.transform(points)]
    for word, point, colour in zip(groups, points, colours, strict=True):
        taken.append(_label(axes, word, point, colour, word in chosen, taken))
    return figure


def _label(
    axes: Axes, word: str, point: np.ndarray, colour: object, is_chosen: bool, taken: list[Bbox]
) -> Bbox:
    """Label a point at the nearest free place, with a line to it if that is far."""
    style = {"size": 12, "weight": "bold"} if is_chosen else {"size": 10}
    text = word if len(word) <= 30 else word[:29] + "…"
    label = axes.annotate(
        text, (point[0], point[1]), (0, 0), textcoords="offset points", color=colour, **style
    )
    for dx, dy in _OFFSETS:
        label.set(
            position=(dx, dy),
            ha="left" if dx >= 0 else "right",
            va="center" if abs(dy) < 1 else "bottom" if dy > 0 else "top",
        )
        box = label.get_window_extent().padded(1)
        if not box.count_overlaps(taken) and axes.bbox.count_contains(box.corners()) == 4:
            break
    if np.hypot(dx, dy) > 10:
        line = {"arrowstyle": "-", "color": colour, "linewidth": 0.4, "shrinkA": 0}
        axes.annotate("", (point[0], point[1]), (dx, dy), textcoords="offset points", arrowprops=line)
    return box
