"""Checks kii against the whole-match verdicts in AT&T testregex files.

Usage: posix_regex.py PATH/TO/kii FILE...
"""
import re
import subprocess
import sys


def cases(path):
    """Yields a pattern, a regex for kii, a string, and the answer: true, false, or refused."""
    pattern = ""
    for line in open(path, encoding="latin-1"):
        fields = re.split(r"\t+", line.rstrip("\n"))
        flags = re.sub(r"^[{]?(:.*:)?", "", fields[0])
        if len(fields) < 4 or line.startswith(("#", "NOTE")):
            continue
        pattern = pattern if fields[1] == "SAME" else fields[1]
        subject = "" if fields[2] == "NULL" else fields[2]
        if "E" not in flags:
            continue
        if "$" in flags:
            subject = subject.encode("latin-1").decode("unicode_escape")
        regex = ("(?i)" if "i" in flags else "") + re.sub(r"(?<!\\)/", r"\\/", pattern)
        span = re.match(r"\((\d+),(\d+)\)", fields[3])
        if span:
            yield pattern, regex, subject[int(span[1]) : int(span[2])], "true"
            if int(span[2]) - int(span[1]) < len(subject):
                yield pattern, regex, subject, "false"
        else:
            yield pattern, regex, subject, "false" if fields[3] == "NOMATCH" else "refused"


def main(kii, *paths):
    passed = failed = unsupported = 0
    for path in paths:
        for pattern, regex, text, wanted in cases(path):
            escaped = "".join(f"\\x{ord(c):02x}" for c in text)
            done = subprocess.run(
                [kii, "query", "member", escaped, "-e", rf"space strings [\x00-\xff] matching /{regex}/"],
                capture_output=True,
                text=True,
            )
            if (done.stdout.strip() or "refused") == wanted:
                passed += 1
            elif "is not supported" in done.stderr:
                unsupported += 1
            else:
                failed += 1
                print(f"{path}: /{pattern}/ on {text!r}: wanted {wanted}, got {done.stdout}{done.stderr}")
    print(f"regex: {passed} passed, {failed} failed, {unsupported} skipped")
    return failed or not passed


sys.exit(main(*sys.argv[1:]))
