#!/usr/bin/env python3
"""KII from Python, through ctypes: minimal diagnoses of conflicts that are passed from memory.

Usage: backend.py [PATH/TO/libkii.so]
"""
import ctypes as c
import sys
from collections.abc import Iterator

ALL = 2**64 - 1


class Error(c.Structure):
    _fields_ = [
        ("status", c.c_int),
        ("line", c.c_uint32),
        ("column", c.c_uint32),
        ("file", c.c_char * 1024),
        ("message", c.c_char * 1024),
    ]


class Limits(c.Structure):
    _fields_ = [("seconds", c.c_double), ("bytes", c.c_size_t), ("cancel", c.c_void_p)]


class File(c.Structure):
    _fields_ = [("name", c.c_char_p), ("data", c.c_char_p), ("size", c.c_size_t)]


class Source(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("text", c.c_char_p),
        ("size", c.c_size_t),
        ("directory", c.c_char_p),
        ("encoding", c.c_char_p),
        ("files", c.POINTER(File)),
        ("file_count", c.c_size_t),
        ("sealed", c.c_int),
        ("limits", Limits),
    ]


class Batch(c.Structure):
    _fields_ = [("data", c.c_void_p), ("size", c.c_size_t), ("count", c.c_uint64)]


def solve(kii: c.CDLL, text: str, files: dict[str, bytes]) -> Iterator[str]:
    """Yields the solutions. Nothing is searched faster than the caller takes it."""
    kii.kii_context_new.restype = c.c_void_p
    context, problem, solver = c.c_void_p(kii.kii_context_new()), c.c_void_p(), c.c_void_p()
    error, batch = Error(), Batch()
    listed = (File * len(files))(*(File(name.encode(), data, len(data)) for name, data in files.items()))
    source = Source(text=text.encode(), files=listed, file_count=len(files), sealed=1)

    def check(status: int) -> None:
        if status:
            raise ValueError(f"{error.file.decode()}:{error.line}:{error.column}: {error.message.decode()}")

    try:
        check(kii.kii_problem_read(context, c.byref(source), c.byref(problem), c.byref(error)))
        check(kii.kii_solver_new(problem, None, c.byref(solver), c.byref(error)))
        check(kii.kii_begin(solver, c.c_uint64(ALL), None, c.byref(error)))
        while True:
            check(kii.kii_next(solver, c.byref(batch), c.byref(error)))
            if not batch.size:
                return
            yield from c.string_at(batch.data, batch.size).decode().split("\n")[:-1]
    finally:
        kii.kii_solver_free(solver)
        kii.kii_problem_release(problem)
        kii.kii_context_free(context)


if __name__ == "__main__":
    library = c.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libkii.so.0")
    conflicts = b"pump valve\npump sensor\n"
    for diagnosis in solve(library, 'space sets\nhit "conflicts"\nprefer minimal', {"conflicts": conflicts}):
        print(diagnosis)
