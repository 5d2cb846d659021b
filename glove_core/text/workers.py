"""Tokenising in several processes, since the rules hold Python's lock.

multiprocessing would import the caller's script again in each worker. These import only the rules, and end
when their pipe closes, however the parent died.
"""

import os
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import IO

from ..errors import GloveError
from .splitter import Splitter


def tokenize_in_parallel(blocks: Iterable[bytes], keep_case: bool, count: int) -> Iterator[bytes]:
    # With one block at a time in each worker, neither side can block the other for good.
    busy: deque[_Worker] = deque()
    with ExitStack() as stack:
        for block in blocks:
            if len(busy) < count:
                worker, tokens = _Worker(keep_case), b""
                stack.callback(worker.stop)
            else:
                worker = busy.popleft()
                tokens = worker.receive()
            worker.send(block)
            busy.append(worker)
            if tokens:
                yield tokens
        for worker in busy:
            yield worker.receive()


class _Worker:
    def __init__(self, keep_case: bool) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *["--keep-case"] * keep_case],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={
                **os.environ,
                "OPENBLAS_NUM_THREADS": "1",
                "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            },
            process_group=0,  # Ctrl-C is the parent's to handle
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    def send(self, block: bytes) -> None:
        with suppress(BrokenPipeError):  # `receive` reports it
            _write(self._input, block)

    def receive(self) -> bytes:
        if (tokens := _read(self._output)) is None:
            raise GloveError(
                f"a tokeniser process ended with status {self._process.wait()}",
                "It may have run out of memory: use fewer threads.",
            )
        return tokens

    def stop(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()


def _write(pipe: IO[bytes], block: bytes) -> None:
    pipe.write(len(block).to_bytes(8) + block)
    pipe.flush()


def _read(pipe: IO[bytes]) -> bytes | None:
    header = pipe.read(8)
    block = pipe.read(size := int.from_bytes(header)) if len(header) == 8 else None
    return block if block is not None and len(block) == size else None


if __name__ == "__main__":
    splitter = Splitter(keep_case="--keep-case" in sys.argv)
    with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as output:
        while (text := _read(sys.stdin.buffer)) is not None:
            _write(output, splitter.tokenize(text))
