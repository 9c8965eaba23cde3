"""What the tests of the programs share. They run in the build folder."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path.cwd()
SOURCE = Path(__file__).resolve().parent.parent
KII = str(BUILD / "kii")
ENDLESS = "space strings [a-z] matching /.{20}/"


class ProgramTest(unittest.TestCase):
    """Each test has a scratch folder, and finds the programs on its path."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.env = dict(os.environ, PATH=f"{BUILD}:{os.environ['PATH']}", LC_ALL="C.UTF-8")

    def sh(self, command, status=0):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self.folder,
            env=self.env,
            timeout=200,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        self.assertEqual(done.returncode, status, f"{command}\n{done.stderr}")
        self.stderr = done.stderr
        return done.stdout

    def start(self, *command, **options):
        process = subprocess.Popen(command, cwd=self.folder, env=self.env, **options)
        self.addCleanup(lambda: (process.kill(), process.communicate()))
        return process
