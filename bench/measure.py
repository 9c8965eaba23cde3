"""Timing whole processes."""
import os
import resource
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ADDRESS_SPACE = 16 << 30


@dataclass
class Run:
    seconds: float
    output: str
    finished: bool
    status: int


def confine() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY or soft > ADDRESS_SPACE:
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, hard))


def run_once(command: list[str], folder: Path, patience: float, discard: bool) -> Run:
    with tempfile.TemporaryFile("w+") as out:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL if discard else out,
        )
        timer = threading.Timer(patience, process.kill)
        timer.start()
        process.wait()
        seconds = time.perf_counter() - start
        timer.cancel()
        out.seek(0)
        return Run(seconds, out.read(), process.returncode != -signal.SIGKILL, process.returncode)


def best_run(command: list[str], folder: Path, patience: float, discard: bool = False) -> Run:
    """The fastest of up to nine runs, or of as many as fit in two seconds."""
    runs = [run_once(command, folder, patience, discard)]
    while len(runs) < 9 and sum(run.seconds for run in runs) < 2:
        runs.append(run_once(command, folder, patience, discard))
    return min(runs, key=lambda run: run.seconds)


def peak_megabytes(command: list[str], folder: Path) -> float:
    """From GNU time, since a child of this process would start with this process's peak."""
    if not os.path.exists("/usr/bin/time"):
        return float("nan")
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *command],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    return int(done.stderr.split()[-1]) / 1024


@contextmanager
def serving(kii: Path, *options: str) -> Iterator[tuple[str, int]]:
    """The URL and the process id of a server on loopback."""
    command = [str(kii), "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip(), server.pid
        finally:
            server.terminate()


def statements(*lines: str) -> list[str]:
    return [word for line in lines for word in ("-e", line)]


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])
