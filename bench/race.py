"""Runs each workload beside its peers, and checks that the answers agree."""
import math
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

from measure import best_run, markdown, peak_megabytes, run_once
from workloads import Peer, Workload


@dataclass
class Result:
    group: str
    name: str
    peer: str
    solutions: int
    seconds: float
    threaded_seconds: float
    first_seconds: float
    megabytes: float
    unordered_seconds: float | None  # on several threads, for a listing
    peer_seconds: float | None = None  # None if the peer is missing
    verdict: str = "missing"

    @property
    def ratio(self) -> float | None:
        return self.peer_seconds and self.peer_seconds / self.seconds


@dataclass
class Race:
    kii: str
    programs: dict[str, list[str]]
    folder: Path
    threads: int
    patience: float

    def ask_peer(self, peer: Peer, result: Result) -> None:
        """A way of asking is given up once it is slower than another."""
        for program in self.programs.get(peer.program, []):
            for arguments in peer.arguments:
                patience = min(self.patience, 1.1 * (result.peer_seconds or math.inf))
                run = best_run([program, *arguments], self.folder, patience, discard=not peer.pattern)
                if result.peer_seconds and (not run.finished or run.seconds > result.peer_seconds):
                    continue
                found = re.search(peer.pattern, run.output)
                count = int(found[1]) if found and peer.pattern else None
                if not peer.pattern:
                    count = run_once([program, *arguments], self.folder, self.patience, False).output.count("\n")
                result.peer_seconds = run.seconds
                result.verdict = (
                    "stopped"
                    if not run.finished
                    else "agree"
                    if count == result.solutions
                    else "cannot count"
                    if count == 2**63 - 1 < result.solutions
                    else f"DISAGREE: {count}"
                )

    def run(self, work: Workload) -> list[Result]:
        command = [self.kii, "solve" if work.listing else "count", *work.problem, "--threads"]
        solutions = int(run_once([self.kii, "count", *work.problem], self.folder, math.pow(10, 6), False).output)
        times = [
            best_run(line, self.folder, self.patience, discard=True).seconds
            for line in ([*command, "1"], [*command, str(self.threads)], [self.kii, "solve", "-n1", *work.problem])
        ]
        memory = peak_megabytes([*command, str(self.threads)], self.folder)
        unordered = None
        if work.listing:
            unordered = best_run([*command, str(self.threads), "--unordered"], self.folder, self.patience, True).seconds
        results = [
            Result(work.group, work.name, peer.program, solutions, times[0], times[1], times[2], memory, unordered)
            for peer in work.peers
        ]
        for peer, result in zip(work.peers, results):
            self.ask_peer(peer, result)
        return results


def tables(results: list[Result], threads: int) -> str:
    text = ""
    for group, peer in dict.fromkeys((result.group, result.peer) for result in results):
        own = [result for result in results if (result.group, result.peer) == (group, peer)]
        rows = []
        for r in own:
            over = "over " * (r.verdict == "stopped")
            rows.append(
                [
                    r.name,
                    f"{r.solutions:,}" if r.solutions < 1e15 else f"{r.solutions:.2e}",
                    f"{r.seconds:.4f}",
                    f"{over}{r.peer_seconds:.3f}" if r.peer_seconds else "missing",
                    f"{over}{r.ratio:.1f}x" if r.ratio else "",
                    f"{r.seconds / r.threaded_seconds:.2f}x",
                    f"{r.threaded_seconds / r.unordered_seconds:.2f}" if r.unordered_seconds else "",
                    f"{r.solutions / r.seconds:.1e}",
                    f"{1000 * r.first_seconds:.0f}",
                    f"{r.megabytes:.0f}",
                    r.verdict,
                ]
            )
        ratios = [result.ratio for result in own if result.ratio]
        mean = f": {statistics.geometric_mean(ratios):.1f}x in geometric mean" if ratios else ""
        text += (
            f"### {group[0].upper()}{group[1:]}, against {peer}{mean}\n\n"
            + markdown(
                [
                    "workload",
                    "solutions",
                    "KII, s",
                    "peer, s",
                    "ratio",
                    f"{threads} threads",
                    "ordered / unordered",
                    "per second",
                    "first, ms",
                    "MB",
                    "answers",
                ],
                rows,
            )
            + "\n"
        )
    return text
