#!/usr/bin/env python3
"""Races KII against its peers, and writes results.md, results.json and plots. A peer is a program that you give."""
import argparse
import dataclasses
import json
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

import studies
from measure import confine, run_once
from plot import bars
from race import Race, tables
from workloads import Setting, all_workloads

PEERS = "shd", "foma", "clingo", "rashomon"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kii", default="build/kii")
    for peer in PEERS:
        parser.add_argument(f"--{peer}", action="append", metavar="PROGRAM", help="may be repeated; the fastest counts")
    parser.add_argument("--weka", metavar="JAR", type=lambda path: os.path.abspath(str(path)))
    parser.add_argument("--data", type=lambda path: Path(path).resolve(), help="a folder with hypergraphs/ and tables/")
    parser.add_argument("--words", type=lambda path: Path(path).resolve(), help="a word list")
    parser.add_argument(
        "--only", default="", metavar="REGEX", help="of `group: workload`; the studies are then left out"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument(
        "--patience", type=float, default=60, metavar="SECONDS", help="after which a program is stopped"
    )
    parser.add_argument("--out", type=Path, default=Path("bench-results"))
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    kii = os.path.abspath(options.kii)
    programs = {
        peer: [os.path.abspath(path) for name in getattr(options, peer) or [peer] if (path := shutil.which(name))]
        for peer in PEERS
    }
    options.out.mkdir(exist_ok=True)
    confine()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def optimum(problem: list[str]) -> int:
            best = json.loads(run_once([kii, "solve", "-n1", "--format", "jsonl", *problem], folder, 600, False).output)
            return int(best["errors"] + int(problem[-1].split("+")[1].split("*")[0]) * best["terms"])

        race, results = Race(kii, programs, folder, options.threads, options.patience), []
        for work in all_workloads(
            Setting(folder, options.data, options.words, random.Random(options.seed), optimum), options.only
        ):
            print(f"{work.group}: {work.name}", file=sys.stderr)
            results += race.run(work)
        text = tables(results, options.threads)
        if not results or not options.only:
            text += studies.representations(kii, folder, options.out) + studies.aq_and_lef(kii, folder)
            text += studies.contention(kii, folder)
            if options.data:
                text += studies.learning(kii, folder, sorted(options.data.glob("tables/*.arff")), options.weka)
                text += studies.scaling(str(Path(kii).parent / "bench" / "probe"), folder, options.data)
    (options.out / "results.md").write_text(text)
    (options.out / "results.json").write_text(json.dumps([dataclasses.asdict(result) for result in results], indent=1))
    (options.out / "ratios.svg").write_text(
        bars([(f"{r.name} ({r.group.split(', ')[-1]}; {r.peer})", r.ratio) for r in results if r.ratio])
    )
    print(text, end="")
    return any(result.verdict.startswith("DISAGREE") for result in results)


if __name__ == "__main__":
    sys.exit(main())
