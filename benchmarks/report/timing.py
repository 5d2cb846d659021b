"""How long a model took to make, from the token ids that every method starts with."""

from ..records import Stage
from .results import Result, Results, find_stage


def counting_stage(results: Results, result: Result) -> Stage | None:
    return find_stage(results.corpus(result.run.corpus), "count") if result.run.method == "glove" else None


def seconds_to_vectors(results: Results, result: Result) -> float | None:
    training, counting = find_stage(result.record, "train"), counting_stage(results, result)
    return training.seconds + (counting.seconds if counting else 0.0) if training else None
