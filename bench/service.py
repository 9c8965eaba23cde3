#!/usr/bin/env python3
"""Measures the service and the C API beside the command, on loopback. It needs curl and wrk."""
import argparse
import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

from measure import best_run, markdown, run_once, serving

SMALL = {"text": 'space sets\nhit "e"\nprefer minimal', "files": {"e": "a b\nb c\nc d"}}
STREAMS = {
    "strings": 'space strings "ACGT" matching /.{14}/\nrequire count("GC") = 7\nforbid /.*(AAA|CCC|GGG|TTT).*/',
    "sets": "space sets\nhit e\nprefer minimal",
}
ROWS = "".join(
    " ".join(str(item) for item in range(44) if (item * row * row + item * item * row + row) % 11 < 6) + "\n"
    for row in range(1, 11)
) + "".join(f"{100 + 3 * i} {101 + 3 * i} {102 + 3 * i}\n" for i in range(6))


def resident_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6


def streams(kii: Path, url: str, folder: Path) -> str:
    rows = []
    (folder / "e").write_text(ROWS)
    for name, text in STREAMS.items():
        (folder / "p.kii").write_text(text)
        (folder / "body").write_text(json.dumps({"text": text, "files": {"e": ROWS}}))
        times = [
            best_run(command, folder, 60, True).seconds
            for command in (
                [str(kii), "solve", "p.kii"],
                ["sh", "-c", f"'{kii}' solve p.kii | cat"],
                ["curl", "-s", "--noproxy", "*", "-d", "@body", f"{url}/v1/solve"],
            )
        ]
        api = best_run([str(kii.parent / "bench" / "probe"), "rate", "p.kii"], folder, 60).output.split()
        rows.append(
            [
                name,
                f"{int(run_once([str(kii), 'count', 'p.kii'], folder, 60, False).output):,}",
                *(f"{seconds:.3f}" for seconds in [*times, *map(float, api)]),
            ]
        )
    return markdown(["listing", "solutions", "command, s", "into a pipe", "HTTP", "C callback", "C pulling"], rows)


def load(url: str, pid: int, folder: Path, seconds: int) -> str:
    (folder / "post.lua").write_text(f'wrk.method = "POST"\nwrk.body = [==[{json.dumps(SMALL)}]==]\n')
    wrk = subprocess.Popen(
        ["wrk", "-t1", "-c8", f"-d{seconds}s", "-s", "post.lua", f"{url}/v1/solve"],
        cwd=folder,
        stdout=subprocess.PIPE,
        text=True,
    )
    sizes = []
    for _ in range(10):
        time.sleep(seconds / 10.2)
        sizes.append(resident_megabytes(pid))
    lines = re.findall(r".*(?:requests in|Requests/sec|Non-2xx|Socket errors).*", wrk.communicate()[0])
    return "\n".join([*lines, "resident MB, at each tenth of the time: " + " ".join(f"{size:.1f}" for size in sizes)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kii", default="build/kii", type=lambda path: Path(path).resolve())
    parser.add_argument("--seconds", type=int, default=10, help="of small requests")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, serving(options.kii) as (url, pid):
        print(streams(options.kii, url, Path(folder)), flush=True)
        print(load(url, pid, Path(folder), options.seconds))


if __name__ == "__main__":
    main()
