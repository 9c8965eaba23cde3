"""Comparisons other than races: the thesis's own, learning against JRip, and a projection to many workers."""
import heapq
import random
import re
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

from measure import best_run, markdown, run_once, statements
from plot import Series, panels

Task = Callable[[int, int], tuple[list[list[str]], list[str]]]


def tree_task(features: int, examples: int) -> tuple[list[list[str]], list[str]]:
    """Haussler's task (thesis 6.4.1): each negative example doubles G."""
    return [
        ["false" if f // 2 == row else "true" for f in range(features)] + ["yes" if row < 0 else "no"]
        for row in range(-1, min(examples, features // 2))
    ], []


def lattice_task(features: int, examples: int) -> tuple[list[list[str]], list[str]]:
    """Two values have two least common groups (thesis 6.3.5.3): each positive example doubles S."""
    groups = [f"group f{f} {name} = a b {third}" for f in range(features) for name, third in (("g", "c"), ("h", "d"))]
    return (
        [["b" if f == row else "a" for f in range(features)] + ["yes"] for row in range(-1, min(examples, features))],
        ["feature * values a b c d", *groups],
    )


def representations(kii: str, folder: Path, out: Path) -> str:
    plots, rows = [], []
    for name, task in ("trees", tree_task), ("lattices", lattice_task):
        for axis in "features", "examples":
            series: Series = {"regular": [], "convex": []}
            for size in range(2, 41, 2):
                features, examples = (size, size) if axis == "features" else (80, size)
                table, more = task(features, examples)
                header = [f"f{f}" for f in range(features)] + ["c"]
                (folder / "t.csv").write_text("".join(",".join(row) + "\n" for row in [header, *table]))
                problem = statements(
                    "space conjunctions", 'table "t.csv" class c positive yes', "require consistent", *more
                )
                for kind, points in series.items():
                    if not points or points[-1][1] < 1:
                        command = [kii, "solve", "-n1", "--threads", "1", "--representation", kind, *problem]
                        points.append((size, run_once(command, folder, 10, True).seconds))
            plots.append((f"{name}: time to one hypothesis", axis, series))
            rows.append([name, axis, *(f"{points[-1][1]:.3f} s at {points[-1][0]}" for points in series.values())])
    (out / "representations.svg").write_text(panels(plots))
    return "### Regular and convex sets\n\n" + markdown(["hierarchy", "growing", "regular", "convex"], rows) + "\n"


def aq_and_lef(kii: str, folder: Path) -> str:
    """Thesis 5.4: the classic search beside the same search as a preference."""
    rows, draw = [], random.Random(1)
    for count in 100, 400, 1600, 6400:
        made = ([draw.choice("abc") for _ in range(10)] for _ in range(count))
        (folder / "aq.csv").write_text(
            "".join(
                ",".join(row) + "\n"
                for row in [
                    list("fghijklmnoc"),
                    *([*row, "yes" if row[0] == row[1] != row[2] else "no"] for row in made),
                ]
            )
        )
        table = statements('table "aq.csv" class c positive yes')
        classic = best_run([kii, "learn", "--method", "aq", "--threads", "1", *table], folder, 60)
        lef = best_run(
            [kii, "solve", "--threads", "1", *table, *statements("space rules", "require consistent", "prefer lef")],
            folder,
            60,
        )
        same = set(re.findall(r"^if (.*) then", classic.output, re.M)) == set(lef.output.strip().split(" or "))
        rows.append([str(count), f"{classic.seconds:.4f}", f"{lef.seconds:.4f}", "agree" if same else "differ"])
    return (
        "### AQ-11, classic and as knowledge\n\n"
        + markdown(["rows", "`--method aq`, s", "`prefer lef`, s", "rules"], rows)
        + "\n"
    )


def learning(kii: str, folder: Path, tables: list[Path], weka: str | None) -> str:
    rows, figures = [], []
    for table in tables:
        names = [
            name.strip("'") for name in re.findall(r"(?im)^@attribute\s+('[^']*'|\S+)", table.read_text("latin-1"))
        ]
        column = 0 if names[0].lower() == "class" else len(names) - 1
        ours = run_once(
            [kii, "learn", str(table), "--class", names[column], "--folds", "10", "--threads", "1"], folder, 600, False
        )
        row = [
            *map(float, re.findall(r"accuracy: ([\d.]+)", ours.output) + re.findall(r"selectors: (\d+)", ours.output)),
            ours.seconds,
        ]
        if weka:
            theirs = run_once(
                ["java", "-Xmx1g", "-cp", weka, "weka.classifiers.rules.JRip", "-t", str(table), "-c", str(column + 1)],
                folder,
                600,
                False,
            )
            row += [
                float(re.findall(r"Correctly Classified Instances\s+\d+\s+([\d.]+)", theirs.output)[-1]),
                sum(line.count(" and ") + 1 for line in theirs.output.splitlines() if re.match(r"\(.*=>", line)),
                theirs.seconds,
            ]
        figures.append(row)
        rows.append([table.stem])
    rows.append(["mean"])
    figures.append([statistics.mean(column) for column in zip(*figures)])
    for row_text, numbers in zip(rows, figures):
        row_text += [f"{number:.{(1, 0, 2)[i % 3]}f}" for i, number in enumerate(numbers)] + ["missing"] * (
            6 - len(numbers)
        )
    return (
        "### Learning, against JRip\n\n"
        + markdown(["table", "accuracy, %", "selectors", "seconds", "JRip, %", "selectors", "seconds"], rows)
        + "\n"
    )


def projection(probe: str, folder: Path, problem: Path) -> list[str]:
    """A simulation: 64 workers each walk the top of the tree, and the first that is free takes the next piece."""
    top, *pieces = map(float, run_once([probe, "pieces", str(problem)], folder, 600, False).output.split())
    row = [f"{len(pieces):,}", f"{sum(pieces):.2f}", f"{max(pieces):.4f}", f"{top:.4f}"]
    for shared, latency in (0.0, 0.0), (top, 50e-6):
        free = [shared + latency * len(pieces)] * 64
        for piece in pieces:
            heapq.heapreplace(free, free[0] + piece)
        row.append(f"{(top + sum(pieces)) / (max(free) + top - shared):.1f}x")
    return row


def scaling(probe: str, folder: Path, data: Path) -> str:
    rows = []
    for path in sorted(data.glob("hypergraphs/*.dat"), key=lambda path: path.stat().st_size):
        if path.stem in ("win25600", "p8_32000"):
            (folder / "p.kii").write_text(f'space sets\nhit "{path}"\nprefer minimal\n')
            rows.append([path.stem, *projection(probe, folder, folder / "p.kii")])
    return (
        "### Scaling to 64 workers (a simulation)\n\n"
        + markdown(["input", "pieces", "their seconds", "the largest", "the top", "64 cores", "64 machines"], rows)
        + "\n"
    )


def contention(kii: str, folder: Path) -> str:
    """What threads do to each other. The counts mean something even with fewer cores than threads."""
    draw, rows = random.Random(1), []
    (folder / "e").write_text("".join(" ".join(map(str, draw.sample(range(44), 20))) + "\n" for _ in range(300)))
    sets = statements("space sets", "hit e", "prefer minimal")
    strings = statements('space strings "ACGT" matching /.{15}/', 'require count("GC") = 7', "forbid /.*(AAA|TTT).*/")
    names = ["subsets", "steals", "failed swaps", "shared writes", "waits", "idle seconds"]
    for name, arguments in ("sets", sets), ("sets, unordered", [*sets, "--unordered"]), ("strings", strings):
        for threads in "1", "2", "8", "64":
            command = [kii, "solve", "--stats", "--threads", threads, *arguments]
            seconds = best_run(command, folder, 60, True).seconds
            log = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            counts = [re.findall(rf"(?m)^{counter}: (\S+)", log.stderr)[0] for counter in names]
            rows.append([name, threads, f"{seconds:.3f}", *counts])
    return "### Contention\n\n" + markdown(["listing", "threads", "seconds", *names], rows) + "\n"
