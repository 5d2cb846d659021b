"""Starting Snakemake on the workflow, and waiting for it."""

import subprocess
import sys
from typing import IO

from .file.loading import WORKFLOW

PROFILES = WORKFLOW / "profiles"


def snakemake_command() -> list[str]:
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    # The study's own lock is enough here, and a killed run leaves none behind.
    return [*command, "--workflow-profile", str(PROFILES / "default"), "--nolock"]


def wait_for(command: list[str], log: IO[str] | None = None) -> int:
    process = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        return process.wait()
    except KeyboardInterrupt:
        process.wait()  # the terminal has interrupted it too, and it tidies up
        raise
    except SystemExit:
        process.terminate()
        process.wait()
        raise
