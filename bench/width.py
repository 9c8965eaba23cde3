#!/usr/bin/env python3
"""Times awkward shapes of input at three sizes, and every command, through the command line, the C API and HTTP."""
import argparse
import json
import random
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from measure import best_run, confine, markdown, serving

Files = dict[str, str]
Shape = Callable[[random.Random, int], tuple[str, Files]]
FIRST = "100"
MINIMAL = "space sets\nhit e\nprefer minimal"
TABLE = "table t class y positive yes\n"


def lines(rows: Iterable[Iterable[object]], separator: str = " ") -> str:
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def table(draw: random.Random, rows: int, columns: int, cell: Callable[[], float], noise: float = 0.0) -> Files:
    made = ([cell() for _ in range(columns)] for _ in range(rows))
    classed = ([*row, "yes" if (row[0] >= 1 > row[1]) != (draw.random() < noise) else "no"] for row in made)
    return {"t": lines([[*(f"f{c}" for c in range(columns)), "y"]], ",") + lines(classed, ",")}


def many_items(draw: random.Random, size: int) -> tuple[str, Files]:
    return MINIMAL, {"e": lines(draw.sample(range(size), 2) for _ in range(3 * size))}


def many_edges(draw: random.Random, size: int) -> tuple[str, Files]:
    return MINIMAL, {"e": lines(draw.sample(range(60), 12) for _ in range(size))}


def long_strings(draw: random.Random, size: int) -> tuple[str, Files]:
    banned = "".join(draw.choices("ACGT", k=5))
    return f'space strings "ACGT" matching /.{{{size}}}/\nforbid /.*(AAA|{banned}).*/', {}


def many_words(draw: random.Random, size: int) -> tuple[str, Files]:
    words = lines([draw.choices("etaoinshrq", k=draw.randint(4, 9)) for _ in range(size)], "")
    return "space strings matching words w\nforbid /.*q.*/", {"w": words}


def many_statements(draw: random.Random, size: int) -> tuple[str, Files]:
    banned = (f"forbid /.*{''.join(draw.choices('ACGT', k=7))}.*/" for _ in range(size))
    return "\n".join(['space strings "ACGT" matching /.{12}/', *banned]), {}


def many_columns(draw: random.Random, size: int) -> tuple[str, Files]:
    problem = f"space conjunctions\n{TABLE}require selectors <= 2\nprefer min errors"
    return problem, table(draw, 500, size, lambda: draw.randrange(2), 0.05)


def many_rows(draw: random.Random, size: int) -> tuple[str, Files]:
    problem = f"space rules\n{TABLE}require term_length <= 2\nprefer min errors + {size // 100 + 1}*terms"
    return problem, table(draw, size, 12, lambda: draw.randrange(2), 0.05)


def many_values(draw: random.Random, size: int) -> tuple[str, Files]:
    problem = f"space conjunctions\n{TABLE}require selectors <= 2\nprefer min errors"
    return problem, table(draw, size, 3, lambda: round(2 * draw.random(), 7))


SHAPES: list[tuple[str, int, Shape]] = [
    ("items of a sparse graph", 100_000, many_items),
    ("edges of 12 among 60", 1_000_000, many_edges),
    ("letters in a solution", 10_000, long_strings),
    ("words in a list", 1_000_000, many_words),
    ("statements", 1_000, many_statements),
    ("columns", 1_000, many_columns),
    ("rows", 1_000_000, many_rows),
    ("values of a numeric column", 100_000, many_values),
]


def seconds(command: list[str], folder: Path) -> str:
    run = best_run(command, folder, 60, True)
    return f"{run.seconds:.3f}" if run.status == 0 else "failed"


def curl(url: str, body: str | None = None) -> list[str]:
    return ["curl", "-sf", "--noproxy", "*", "-H", "Expect:", *(["-d", body] if body else []), url]


def write(folder: Path, text: str, files: Files, **more: int) -> None:
    for name, content in {**files, "p.kii": text, "body": json.dumps({"text": text, "files": files, **more})}.items():
        (folder / name).write_text(content)


def shapes(kii: Path, url: str, folder: Path, draw: random.Random) -> str:
    rows = []
    for name, largest, shape in SHAPES:
        print(name, file=sys.stderr)
        row = [name, f"{largest:,}"]
        for size in 10, largest // 10, largest:
            write(folder, *shape(draw, size), n=int(FIRST))
            ways = (
                [str(kii), "solve", "-n", FIRST, "p.kii"],
                [str(kii.parent / "bench" / "probe"), "first", "p.kii", FIRST],
                curl(f"{url}/v1/solve", "@body"),
            )
            row.append(" / ".join(seconds(way, folder) for way in ways))
        rows.append(row)
    return markdown(["what grows", "to", "10", "a tenth", "all"], rows)


def commands(kii: Path, url: str, folder: Path, draw: random.Random) -> str:
    rows = []
    for size in 100, 10_000, 100_000:
        text, files = many_rows(draw, size)
        write(folder, f"{text} within {size // 50}", files)
        (folder / "new").write_text(json.dumps({"data": files["t"]}))
        stored = (
            f"{url}/v1/problems/" + json.loads(best_run(curl(f"{url}/v1/problems", "@body"), folder, 60).output)["id"]
        )
        calls = {
            "count p.kii": curl(f"{stored}/count"),
            "sample -n 1000 p.kii": curl(f"{stored}/sample?n=1000"),
            "query unique p.kii": curl(f"{stored}/query", '{"query": "unique"}'),
            "explain --hypothesis true p.kii": curl(f"{stored}/explain", '{"hypothesis": "true"}'),
            "classify --data t p.kii": curl(f"{stored}/classify", "@new"),
            **dict.fromkeys(
                ["pick --distance items 3 p.kii", "report p.kii", "learn t --class y -o m", "predict m t"], []
            ),
        }
        rows.append(
            [
                " / ".join(seconds(way, folder) for way in ([str(kii), *words.split()], call) if way)
                for words, call in calls.items()
            ]
        )
    names = [words.split()[0] for words in calls]
    return markdown(["command", "100 rows", "10,000", "100,000"], [list(row) for row in zip(names, *rows)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kii", default="build/kii", type=lambda path: Path(path).resolve())
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    confine()
    draw = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as folder, serving(options.kii, "--memory-limit", "4G") as (url, _):
        print(f"Seconds to the first {FIRST} solutions: command / C API / HTTP\n")
        print(shapes(options.kii, url, Path(folder), draw), flush=True)
        print("Seconds on near-best rule sets: command / HTTP\n")
        print(commands(options.kii, url, Path(folder), draw))


if __name__ == "__main__":
    main()
