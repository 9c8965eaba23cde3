"""The report, in headless Chromium."""
import html
import os
import re
import shutil
import sys
import unittest

from programs import ProgramTest

NAME = "</script><img src=x onerror=document.title='pwned'>&amp;"
USE = """<script>
document.querySelectorAll('#solutions th')[2].click(); document.querySelectorAll('#solutions th')[2].click();
document.getElementById('filter').value = 'B';
document.getElementById('filter').dispatchEvent(new Event('input'));
</script>"""


class Report(ProgramTest):
    def shown(self, script=""):
        page = self.folder / "r.html"
        page.write_text(page.read_text() + script)
        return self.sh(
            f"chromium --headless {'--no-sandbox' * (os.geteuid() == 0)} --disable-gpu --no-first-run "
            "--disable-background-networking --disable-component-update --disable-sync --disable-quic "
            f"--user-data-dir=profile --dump-dom {page.as_uri()}"
        )

    def test_names_stay_text_and_the_table_sorts_and_filters(self):
        (self.folder / "w.csv").write_text(f"item,weight\n{NAME},1/3\nb,10\nc,2\n")
        self.sh("kii report -o r.html -e 'space sets' -e 'weights w.csv' -e 'require size <= 2'")
        page = self.shown(USE)
        self.assertIn("<title>KII report</title>", page)
        self.assertNotIn("<img", page)
        self.assertIn("<h1>7 solutions</h1>", page)
        self.assertIn("without it: 8 solutions", page)
        visible = re.findall(r"<tr><td>(.*?)</td>", page[page.index('id="solutions"') : page.index("</tbody>")])
        self.assertEqual([html.unescape(cell) for cell in visible], ["b c", f'"{NAME}" b', "b"])

    def test_a_sample_and_a_conflict_are_labelled(self):
        self.assertIn("a uniform sample", self.sh("kii report -e 'space strings [a-z] matching /.{5}/'"))
        self.assertIn("the shortest solutions", self.sh("kii report -e 'space strings [ab]'"))
        self.assertIn("cannot hold together", self.sh("kii report -e 'space sets' -e 'require size = 1'"))


if not shutil.which("chromium"):
    sys.exit(77)
unittest.main()
