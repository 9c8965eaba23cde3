"""Runs every `console` block of the README and the manual. The blocks of one page share a folder."""
import re
import unittest

from programs import SOURCE, ProgramTest


class Manual(ProgramTest):
    def test_examples(self):
        ran, top = 0, self.folder
        for page in [SOURCE / "README.md", *sorted((SOURCE / "doc").glob("*.md"))]:
            self.folder = top / page.stem
            self.folder.mkdir()
            (self.folder / "examples").symlink_to(SOURCE / "examples")
            for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.S | re.M):
                for command, output in re.findall(r"^\$ (.*\n(?:>.*\n)*)((?:(?!\$ ).*\n)*)", block, re.M):
                    command = re.sub(r"^> ?", "", command, flags=re.M)
                    with self.subTest(page=page.name, command=command):
                        self.assertEqual(self.sh(f"exec 2>&1\n{command}true"), output)
                    ran += 1
        self.assertGreater(ran, 10)


unittest.main()
