"""The installed product: the examples build against it with pkg-config, as C and C++, and load it from Python."""
import sys
import unittest

from programs import BUILD, SOURCE, ProgramTest


def unbeaten_codes():
    codes = [str(n) for n in range(111, 1000) if n % 7 == 0 and not any(part in str(n) for part in ("0", "11", "22"))]
    return [x for x in codes if not any(y != x and all(a <= b for a, b in zip(y, x)) for y in codes)]


class Installed(ProgramTest):
    def test_examples(self):
        self.sh(f"make -s -C {BUILD} install DESTDIR=$PWD/root")
        library = next(self.folder.rglob("libkii.so")).parent
        self.env.update(
            PKG_CONFIG_PATH=f"{library}/pkgconfig",
            PKG_CONFIG_SYSROOT_DIR=f"{self.folder}/root",
            LD_LIBRARY_PATH=str(library),
        )
        example = SOURCE / "examples" / "own_automaton.c"
        self.assertEqual(
            self.sh(f"cc {example} $(pkg-config --cflags --libs kii) && ./a.out").split(), unbeaten_codes()
        )
        self.assertEqual(
            self.sh(
                f"cc {example} {library}/libkii.a $(pkg-config --cflags --libs --static kii) && " "./a.out"
            ).split(),
            unbeaten_codes(),
        )
        self.sh(
            "echo 'int main() { return !kii_version(); }' | "
            "c++ -Wall -Wpedantic -Werror -include kii/kii.h -x c++ - $(pkg-config --cflags --libs kii) && ./a.out"
        )
        self.assertEqual(self.sh(f"{sys.executable} {SOURCE}/examples/backend.py | sort"), "pump\nsensor valve\n")
        symbols = self.sh(f"nm -g --defined-only -j {library}/libkii.a; nm -D --defined-only -j {library}/libkii.so")
        self.assertEqual([name for name in symbols.split() if not name.startswith("kii")], [])
        self.assertNotRegex(self.sh(f"nm -D -u -j {library}/libkii.so"), r"\b(_?exit|abort|f?printf|f?puts|stderr)@")


unittest.main()
