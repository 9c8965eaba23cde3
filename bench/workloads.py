"""The workloads, each as KII's statements and as the peers' inputs. Real data is used where a folder has it."""
import csv
import itertools
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from measure import statements


@dataclass
class Peer:
    """Ways to ask one program. The fastest counts."""

    program: str
    arguments: list[list[str]]
    pattern: str = r"(\d+)"  # finds the number of solutions in its output; "" if it prints them instead


@dataclass
class Workload:
    group: str
    name: str
    problem: list[str]
    peers: list[Peer] = field(default_factory=list)
    listing: bool = False


@dataclass
class Setting:
    folder: Path
    data: Path | None
    words: Path | None
    random: random.Random
    optimum: Callable[[list[str]], int]

    def write(self, name: str, lines: Iterable[str]) -> str:
        (self.folder / name).write_text("".join(line + "\n" for line in lines))
        return name

    def rows(self, name: str, rows: Iterable[Iterable[int]]) -> str:
        return self.write(name, (" ".join(map(str, sorted(row))) for row in rows))

    def real(self, name: str) -> str | None:
        return str(self.data / name) if self.data and (self.data / name).exists() else None


def hypergraphs(at: Setting) -> Iterator[tuple[str, str]]:
    for name in "ac_130k", "win1600", "win6400", "win12800", "dualmatching32", "p8_1000":
        if path := at.real(f"hypergraphs/{name}.dat"):
            yield name, path
    draw = at.random.sample
    yield "24 disjoint pairs", at.rows("pairs.dat", ((2 * i, 2 * i + 1) for i in range(24)))
    yield "26 edges of 4 among 60", at.rows("short.dat", (draw(range(60), 4) for _ in range(26)))
    yield "threshold graph to 200", at.rows("threshold.dat", ((i, j) for j in range(2, 201, 2) for i in range(1, j)))
    yield "10 short and 300 long edges among 2,000", at.rows(
        "wide.dat", (draw(range(2000), size) for size in [4, 5] * 5 + [1400] * 300)
    )
    yield "a graph of 200, three quarters full", at.rows(
        "graph.dat", (pair for pair in itertools.combinations(range(200), 2) if at.random.random() < 0.75)
    )
    yield "400 edges of 20 among 44", at.rows("dense.dat", (draw(range(44), 20) for _ in range(400)))


def hitting_sets(at: Setting) -> Iterator[Workload]:
    for name, path in hypergraphs(at):
        problem = statements("space sets", f'hit "{path}"', "prefer minimal")
        yield Workload("hitting sets, counted", name, problem, [Peer("shd", [[mode, path] for mode in "D0"])])
        yield Workload(
            "hitting sets, listed",
            name,
            problem,
            [Peer("shd", [[mode, path, "/dev/null"] for mode in "D0"])],
            listing=True,
        )


def foma(regex: str, last: str = "print size") -> list[Peer]:
    return [
        Peer(
            "foma", [["-q", "-e", f"regex {regex};", "-e", last, "-s"]], r"(\d+) paths?" if last == "print size" else ""
        )
    ]


def strings(at: Setting) -> Iterator[Workload]:
    for length, least, most, sites in (13, 6, 7, ""), (60, 27, 33, "GAATTC GGATCC AAGCTT"):
        banned = ["AAA", "CCC", "GGG", "TTT", *sites.split()]
        problem = statements(
            f'space strings "ACGT" matching /.{{{length}}}/',
            f'require count("GC") >= {least}',
            f'require count("GC") <= {most}',
            f"forbid /.*({'|'.join(banned)}).*/",
        )
        regex = (
            f"[A|C|G|T]^{length} & [[A|T]* [[G|C] [A|T]*]^{{{least},{most}}}] & "
            f"~$[{'|'.join('{' + word + '}' for word in banned)}]"
        )
        yield Workload(
            "strings",
            f"barcodes of {length}, {'counted' if sites else 'listed'}",
            problem,
            foma(regex) if sites else foma(regex, "print words > /dev/stdout"),
            listing=not sites,
        )
    for k in 16, 19:
        yield Workload(
            "strings",
            f"a large product, k = {k}",
            statements('space strings "ab" matching /.{30}/', f"require /.*a.{{{k}}}/ & /.*b.{{{k - 2}}}/"),
            foma(f"[[a|b]* a [a|b]^{k}] & [[a|b]* b [a|b]^{k - 2}] & [a|b]^30"),
        )
    words = str(
        at.words
        or at.write(
            "words.txt", ("".join(at.random.choices("aeioulnrstq", k=at.random.randint(3, 9))) for _ in range(200000))
        )
    )
    yield Workload(
        "strings",
        "words with q and without qu",
        statements(f'space strings matching words "{words}"', "require /.*q.*/ & ~/.*qu.*/"),
        foma(f'@txt"{words}" & $q & ~$[q u]'),
    )


def clingo(program: str, minimal: bool) -> Peer:
    options = ["--heuristic=Domain", "--enum-mode=domRec"] if minimal else []
    return Peer("clingo", [[program, "-n", "0", "-q", *options]], r"Models\s*: (\d+)\s")


def preferences(at: Setting) -> Iterator[Workload]:
    real = at.real("hypergraphs/win800.dat")
    path = real or at.rows("limited.dat", ([0, *at.random.sample(range(1, 50), 9)] for _ in range(20)))
    rows = [line.split() for line in (at.folder / path).read_text().splitlines()]
    for size in 4, 5:
        program = [
            f"{{in({';'.join(sorted({item for row in rows for item in row}))})}}.",
            f":- {{in(X)}} {size - 1}.",
            "#heuristic in(X). [1,false]",
            *(":- " + ", ".join(f"not in({item})" for item in row) + "." for row in rows),
        ]
        yield Workload(
            "preferences beside constraints",
            f"{'win800' if real else 'random'}, minimal of at least {size}",
            statements("space sets", f'hit "{path}"', f"require size >= {size}", "prefer minimal"),
            [clingo(at.write(f"size{size}.lp", program), True)],
        )


def table_at(at: Setting, path: str) -> list[list[str]]:
    return list(csv.reader((at.folder / path).read_text().splitlines()))


def minimal_rules(at: Setting) -> Iterator[Workload]:
    real = at.real("tables/mushroom.csv")
    made = ([at.random.choice("abc") for _ in range(10)] for _ in range(600))
    path = real or at.write(
        "rules.csv",
        [
            "class," + ",".join(f"f{i}" for i in range(10)),
            *(",".join(["p" if row[0] == row[1] else "e", *row]) for row in made),
        ],
    )
    rows = table_at(at, path)[1:]
    for label in "pe":
        program = [
            "#heuristic has(F,V) : value(F,V). [1,false]",
            "#show has/2.",
            ":- not covers.",
            "{has(F,V) : value(F,V)} 1 :- value(F,_).",
            "fits(F,V) :- seen(F,V), not has(F,W) : value(F,W), W != V.",
        ]
        for f, value in sorted({(f, value) for row in rows for f, value in enumerate(row) if f}):
            program.append(f'seen({f},"{value}").' + (f' value({f},"{value}").' if value != "?" else ""))
        program += [
            ("covers" if row[0] == label else "")
            + " :- "
            + ", ".join(f'fits({f},"{value}")' for f, value in enumerate(row) if f)
            + "."
            for row in rows
        ]
        yield Workload(
            "minimal rules",
            f"{'mushroom' if real else 'random'}, class {label}",
            statements(
                "space conjunctions",
                f'table "{path}" class class positive {label}',
                "require false_positives = 0",
                "require covered >= 1",
                "prefer general",
            ),
            [clingo(at.write(f"rules_{label}.lp", program), True)],
        )


def rashomon_program(rows: list[list[str]], length: int, penalty: int, limit: int) -> list[str]:
    """Clingo gets merged rows, the candidate terms and the optimum for free."""
    groups = Counter((frozenset(f for f, cell in enumerate(row[:-1]) if cell == "1"), row[-1] == "1") for row in rows)
    terms = [
        frozenset(term) for size in range(length + 1) for term in itertools.combinations(range(len(rows[0]) - 1), size)
    ]
    terms = [term for term in terms if sum(count for (ones, _), count in groups.items() if term <= ones) >= 30]
    program, costs = [f"{{t(0..{len(terms) - 1})}}."], [f"{penalty},t,T : t(T)"]
    program += [f":- t({a}), t({b})." for a, x in enumerate(terms) for b, y in enumerate(terms) if x < y]
    for g, ones in enumerate({ones for ones, _ in groups}):
        gain = groups[ones, True] - groups[ones, False]
        limit -= min(groups[ones, True], groups[ones, False])
        program += [f"c({g}) :- t({t})." for t, term in enumerate(terms) if term <= ones]
        costs.append(f"{abs(gain)},{g} : {'not ' * (gain > 0)}c({g})")
    return [*program, f":- #sum {{{'; '.join(costs)}}} > {limit}."]


def rashomon_sets(at: Setting) -> Iterator[Workload]:
    real = at.real("tables/compas-binary.csv")
    made = ([at.random.random() < 0.35 for _ in range(8)] for _ in range(5000))
    path = real or at.write(
        "binary.csv",
        [
            ",".join("abcdefghy"),
            *(
                ",".join(
                    str(int(cell))
                    for cell in [*row, at.random.random() < 0.2 + 0.5 * (row[0] and row[1] or row[2] and row[3])]
                )
                for row in made
            ),
        ],
    )
    header, *rows = table_at(at, path)
    for length, penalty, margin in (2, 65, 130), (2, 65, 200), (2, 30, 100), (3, 65, 130), (3, 65, 200):
        problem = statements(
            "space rules",
            f'table "{path}" class "{header[-1]}" positive 1',
            "forbid [* = 0]",
            f"require term_length <= {length}",
            "require term_support >= 30",
        )
        cost = f"errors + {penalty}*terms"
        limit = at.optimum([*problem, "-e", f"prefer min {cost}"]) + margin
        program = at.write(f"r{length}_{penalty}_{margin}.lp", rashomon_program(rows, length, penalty, limit))
        yield Workload(
            "Rashomon sets",
            f"{'COMPAS' if real else 'random'}, {length}, {penalty}, {margin}",
            [*problem, "-e", f"prefer min {cost} within {margin}"],
            [clingo(program, False), Peer("rashomon", [[path, str(length), "30", str(penalty), str(margin)]])],
        )


def all_workloads(at: Setting, pattern: str) -> Iterator[Workload]:
    for family in hitting_sets, strings, preferences, minimal_rules, rashomon_sets:
        yield from (work for work in family(at) if re.search(pattern, f"{work.group}: {work.name}"))
