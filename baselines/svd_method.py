"""The SVD family in a study. svd.py computes it."""

from dataclasses import dataclass
from math import log1p
from pathlib import Path
from typing import Any

from glove_baselines import Cost, Method, Size
from glove_baselines.svd_settings import SvdSettings
from glove_baselines.svd_sizes import BLOCK, BYTES_PER_CELL_IN_HAND, basis_size, solver_bytes
from glove_baselines.usage import write_usage
from glove_core.console import Output
from glove_core.fields import same_as
from glove_core.machine.resources import usable_threads
from glove_core.machine.usage import Meter
from glove_core.settings import CountSettings, Machine, Weighting
from glove_core.tiling import Tiling

# Seconds in each pass: to multiply a non-zero, to read it if it is not cached, and for an entry of the basis.
_PRODUCT, _READING, _BASIS_ENTRY = 2.7e-8, 4e-8, 3.5e-8
_USUAL_CACHE_BYTES = 16 << 30
_THREADS = 8


@dataclass(frozen=True)
class Params(SvdSettings):
    weighting: Weighting = same_as(CountSettings, "weighting", added=True)
    sample: float = same_as(CountSettings, "sample")


def cost(size: Size, settings: dict[str, Any]) -> Cost:
    dim, words = settings["dim"], size.words
    # An undeclared method is priced here too, and its parameters may mean anything.
    columns = settings.get("columns", SvdSettings.columns) or words
    width = int(min(columns if isinstance(columns, int) else words, words))
    in_hand = size.nonzeros / Tiling.for_vocabulary(int(words)).blocks * BYTES_PER_CELL_IN_HAND
    # Only the kept columns are cached. By Zipf's law, they hold at most this share of the cells.
    kept = log1p(max(width, 1)) / log1p(max(words, 1))
    buffers = size.nonzeros * kept * 10
    return Cost(
        seconds=seconds(size, width, dim, cached=min(_USUAL_CACHE_BYTES / max(buffers, 1), 1)),
        memory=solver_bytes(width, dim) + words * (dim * 4 + 200) + in_hand,
        disk=words * dim * 4,
        buffers=buffers + (_THREADS - 1) * (in_hand + 8 * width * BLOCK),
        max_threads=_THREADS,
        reading=size.nonzeros * 8 * _passes(dim),
    )


def seconds(size: Size, width: int, dim: int, cached: float) -> float:
    one_pass = size.nonzeros * (_PRODUCT + (1 - cached) * _READING) + width * basis_size(dim) * _BASIS_ENTRY
    return size.nonzeros * _READING + _passes(dim) * one_pass


def _passes(dim: int) -> float:
    return 7 + dim / 20


def svd(counts: Path, output: Output, *, settings: SvdSettings, machine: Machine) -> None:
    """Factorise the transformed counts. The file `usage.json` is written beside the vectors."""
    from glove_baselines.svd import train_svd
    from glove_core.counts import Counts

    meter = Meter(usable_threads(machine.threads))
    vectors = train_svd(Counts(counts), settings, machine)
    usage = meter.read()
    vectors.save(output, "native")
    write_usage(output.with_name("usage.json"), usage)


METHOD = Method(
    params=Params,
    reads=("counts",),
    window="any",
    cost=cost,
    recipe=1,
    command=svd,
    counted=("weighting", "sample"),
)
