"""Where a study keeps its files, as Snakemake patterns.

A {key} or a {corpus} is a name and a hash of all that shapes the file: the content of its sources, its
settings and the recipes. So a file that exists is right, whatever its date.
"""

from collections.abc import Iterable
from pathlib import Path

ROOT = "results/{study}"
PUBLISHED = "results/published/{study}"
PLAN = f"{ROOT}/plan.json"
UNFINISHED = f"{ROOT}/unfinished"
LOGS = f"{ROOT}/logs"
JOURNAL = f"{LOGS}/jobs.json"

# Jobs write their records to the history. Those that the study now asks for are copied to records/.
HISTORY = ROOT + "/history/{part}/{key}.json"
RECORD_FILE = "records/{part}/{id}.json"
RECORD = f"{ROOT}/{RECORD_FILE}"
# It outlives `clean`, since the keys of a preset's models follow from it.
KEPT_SIZE = ROOT + "/history/size/{corpus}.json"

WORK = f"{ROOT}/work"
LISTING = WORK + "/sources/{key}.listing"
SHARD = WORK + "/shards/{key}"
CORPUS = WORK + "/corpora/{corpus}"
TOKENS = f"{CORPUS}/tokens"
VOCABULARY = f"{CORPUS}/vocabulary.txt"
SIZE = f"{CORPUS}/size.json"
TEXT = f"{CORPUS}/tokens.txt"
COUNTING_KEY = "{corpus}-{counting}"
COUNTING_SHARD_KEY = COUNTING_KEY + ".{shard}of{shards}"
COUNTS_SHARD = f"{WORK}/shards/{COUNTING_SHARD_KEY}.counts"
COUNTING = f"{WORK}/counts/{COUNTING_KEY}"
COUNTS = f"{COUNTING}/counts"
MATRIX = f"{COUNTING}/counts.npz"
STANFORD_COUNTS = f"{COUNTING}/counts.bin"
QUERIES = WORK + "/queries/{key}.txt"
MODELS = f"{WORK}/models"
TIMED_MODEL = WORK + "/timed/{key}"
FAILURE = "failure.txt"  # in the folder of a trial's model, whose other files are then empty
MILESTONES = f"{WORK}/milestones"
MILESTONE = MILESTONES + "/{number}"  # an empty file, for the job that builds the tables so far
ANSWERS = WORK + "/answers/{key}.answers"

# What a method's rule can read, by the names of docs/baselines.md.
CORPUS_INPUTS = {"tokens": TOKENS, "text": TEXT, "vocabulary": VOCABULARY}
COUNTS_INPUTS = {"counts": COUNTS, "matrix": MATRIX, "records": STANFORD_COUNTS}
EXPORTS = {"text", "matrix", "records"}  # those that are written only for such a rule

# What is kept between runs outside the results, where a dry run may write too.
STATE = ".snakemake/glove"


def with_folders(files: Iterable[str]) -> list[Path]:
    """A job's outputs, each followed by its folder. A model's job is known by that."""
    return [path for file in map(Path, files) for path in (file, file.parent)]


def model(method: str) -> str:
    """The folder of a model's files."""
    return f"{MODELS}/{method}/{{key}}"


def history(part: str) -> str:
    return HISTORY.replace("{part}", part)


def usage(key: str = "{key}") -> str:
    """The time, memory and warnings of a job that encodes or counts."""
    return f"{WORK}/usage/{key}.json"


def log(stage: str, key: str = "{key}") -> str:
    return f"{LOGS}/{stage}/{key}.log"
