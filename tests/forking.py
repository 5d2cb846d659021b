"""Runs a command in a fork of one process that has already done its imports.

A tiny study has dozens of jobs, and each would spend a second on imports and a tenth of that on its work.
This file is both the server and its client. tests/workflow/test_installed.py runs the commands without it.
"""

import marshal
import os
import socket
import sys

LIBRARIES = "gensim.models requests scipy.optimize scipy.stats seaborn snakemake.cli"
PACKAGES = "glove_core", "glove_benchmarks"


def serve(address):
    """Returns in a fork, which has its client's arguments, folder, environment and standard streams."""
    import gc
    import importlib
    import pkgutil
    import signal

    server = socket.socket(socket.AF_UNIX)
    server.bind(address)
    server.listen()
    print("listening", flush=True)
    for name in LIBRARIES.split():
        importlib.import_module(name)
    for package in map(importlib.import_module, PACKAGES):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)
    importlib.import_module("numba").njit(lambda: 0)()
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while (client := server.accept()[0]) and os.fork():
        client.close()

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    streams = socket.recv_fds(client, 1, 3)[1]
    folder, environment, sys.argv = marshal.load(client.makefile("rb"))
    if child := os.fork():
        client.send(bytes([os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) % 256]))
        os._exit(0)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)


def ask(address, command):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"."], [0, 1, 2])
        server.sendall(marshal.dumps((os.path.realpath("."), dict(os.environ), command)))
        return server.recv(1)[0]


if __name__ == "__main__":
    if sys.argv[2:]:
        sys.exit(ask(sys.argv[1], sys.argv[2:]))
    import atexit
    import runpy

    serve(sys.argv[1])
    status = 1
    # Last of all, and without taking the interpreter apart, which would cost as much as the job.
    atexit.register(lambda: (sys.stdout.flush(), sys.stderr.flush(), os._exit(status)))
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
        status = 0
    except SystemExit as ending:
        status = ending.code or 0
