"""Taking over a results folder of version 1, whose rules had other commands, without running a job again.

Snakemake keeps each output's command and parameters, and reruns it when they differ. `--touch` makes it note
today's. That is done for the study as it last ran, so what has been edited since still counts as a change.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from glove_baselines.registry import BUILT_IN, rule_files
from glove_core.errors import GloveError
from glove_core.files.output import write_text

from ..data.sources import Listing
from .folder import StudyFolder
from .loading import WORKFLOW
from .plan import RunPlan
from .rows import Model
from .schema import LoadedStudy, RunOptions

# The rules whose outputs are kept. Users' own rules have not changed, and tables are quick to build again.
_RULES = [
    *("fetch_sources", "encode_shard", "encode_crawl_part", "merge_tokens", "count_shard"),
    *("count_cooccurrences", "describe_corpus", "export_text", "export_matrix", "export_records"),
    *("train_glove", "train_word2vec", "train_svd", "time_training"),
    *("score_words", "score_ner", "copy_published"),
]


def last_run(folder: StudyFolder) -> LoadedStudy | None:
    """The study as version 1 last ran it, whole. None for any other folder."""
    if not (path := folder.work / "study.json").exists():
        return None
    loaded = LoadedStudy.model_validate_json(path.read_bytes())
    return loaded.model_copy(update={"options": RunOptions(skip_published=loaded.options.skip_published)})


def upgrade(plan: RunPlan, environment: dict[str, str]) -> None:
    """`plan` is that of `last_run`, and `environment` makes the rules read it."""
    folder = plan.folder
    _list_sources(plan)
    _rename_checkpoints(plan)
    times = {path: path.stat().st_mtime_ns for path in folder.root.rglob("*")}
    users = {row.output for row in plan.rows.models.values() if _is_users(row)}
    outputs = {row.output for table, row in plan.rows.jobs() if table != "artifacts"} - users
    kept = sorted(filter(Path.exists, outputs))
    # A record is touched only if its inputs can be had, and a user's vectors may have been cleaned away.
    stand_ins = [path for path in users if not path.exists()]
    command = [
        sys.executable,
        "-P",
        "-m",
        "snakemake",
        "--snakefile",
        str(WORKFLOW / "Snakefile"),
        "--cores",
        "1",
    ]
    # Without checksums, a small input that was edited since is still told by its time.
    command += ["--allowed-rules", *_RULES, "--max-checksum-file-size", "0", "--rerun-incomplete", "--notemp"]
    try:
        for path in stand_ins:
            write_text(path, "")
        done = kept and subprocess.run([*command, "--touch", *kept], env=environment, capture_output=True)
    finally:
        # That Snakemake removed it on its way out, and the one that is waiting for this plan needs it.
        Path(".snakemake/locks").mkdir(parents=True, exist_ok=True)
        for path in stand_ins:
            path.unlink(missing_ok=True)
        for path, time in times.items():
            if path.exists():
                os.utime(path, ns=(time, time))
    if done and done.returncode:
        cause = done.stderr.decode(errors="replace").partition("Building DAG of jobs...")[2].strip()
        raise GloveError(f"Snakemake could not take over these results:\n{cause}", path=folder.root)
    write_text(folder.left_out, json.dumps(plan.design.loaded.unreachable))
    (folder.work / "study.json").unlink()


def _is_users(model: Model) -> bool:
    built_in = f"train_{model.method}" in _RULES and rule_files()[model.method].parent == BUILT_IN
    return not (built_in or model.most_threads)


def _list_sources(plan: RunPlan) -> None:
    """Version 1 kept the checksums alone. A listing takes their time, as all that follows is newer."""
    earlier = {path: json.loads(path.read_bytes()) for path in plan.folder.work.glob("sources/*.json")}
    for key, batch in plan.batches.items():
        path: Path | None = plan.folder.listing(key).with_suffix(".json")
        if batch.packaged:  # its key then held the path of the Python environment
            checksums = Listing.fetch(batch.files()).checksums
            path = min(
                (path for path in earlier if earlier[path] == checksums), key=os.path.getmtime, default=None
            )
        if path in earlier:
            Listing(batch.files(), earlier[path]).save(plan.folder.listing(key))
            os.utime(plan.folder.listing(key), ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))


def _rename_checkpoints(plan: RunPlan) -> None:
    """Version 1 named one after the time of its counts."""
    for model in plan.rows.models.values():
        if model.method != "glove" or not (counts := model.files["counts"]).exists():
            continue
        folder = Path(f"{model.output}.unfinished") if model.most_threads else model.output.parent
        if (path := folder / f"checkpoint-{counts.stat().st_mtime_ns}").exists():
            from glove_core.counts import Counts
            from glove_core.fields import declared
            from glove_core.settings import TrainSettings
            from glove_core.train.training import own_checkpoint

            settings = {
                name: value for name, value in model.settings.items() if name in declared(TrainSettings)
            }
            path.rename(own_checkpoint(folder / "word", Counts(counts), TrainSettings(**settings)))
