"""How long a model took to make, from the token ids that every method starts with."""

from ..records import Stage
from .results import Result, Results, find_stage


def counting_stage(results: Results, result: Result) -> Stage | None:
    """A timed run counts again, alone. The corpus's own count ran beside other jobs."""
    if result.run.method != "glove":
        return None
    return find_stage(result.record, "count") or find_stage(results.corpus(result.run.corpus), "count")


def seconds_to_vectors(results: Results, result: Result) -> float | None:
    training, counting = find_stage(result.record, "train"), counting_stage(results, result)
    return training.seconds + (counting.seconds if counting else 0.0) if training else None
