"""The command: exit statuses, failed writes, signals, and files that other tools read and write."""
import os
import pty
import re
import resource
import signal
import subprocess
import unittest

from programs import BUILD, ENDLESS, KII, ProgramTest


class Command(ProgramTest):
    def test_statuses(self):
        self.assertEqual(self.sh("echo 'space sets' | kii count - -e 'items a b' --only 'require item a'"), "2\n")
        self.assertEqual(self.sh("kii query member -x -e 'space strings'"), "true\n")
        self.assertEqual(self.sh("kii solve -e 'space sets' -e 'require size > 0'", 1), "")
        self.assertIn("kii explain", self.stderr)
        self.sh("kii solve -e 'space sets' -e 'items a' -e 'prefer minimal' -e 'prefer maximal'", 1)
        self.assertRegex(self.stderr, "then.*pareto")
        for wrong in "solve", "solve --nope", "count -n 1", "solve -n x", "pick", "solve -e 'space strings'", "nope":
            self.assertEqual(self.sh(f"kii {wrong}", 2), "")
        for endless, limit in (ENDLESS, 0.05), ('space strings "ACGT" matching /.{2000}/', 0.2):
            for threads in 1, 2:
                self.sh(f"kii solve -e '{endless}' --threads {threads} --time-limit {limit} > /dev/null", 3)
                self.assertIn("incomplete", self.stderr)

    def test_threads_share_a_listing_that_is_mostly_output(self):
        (self.folder / "pairs").write_text("".join(f"{2 * i} {2 * i + 1}\n" for i in range(23)))
        problem = "-e 'space sets' -e 'hit pairs' -e 'prefer minimal'"
        for way in "2", "2 --unordered", "64", "64 --unordered":
            self.sh(f"kii solve {problem} --stats --threads {way} > /dev/null")
            self.assertRegex(self.stderr, r"steals: [1-9]")

    def test_writes(self):
        self.assertEqual(self.sh(f"kii solve -e '{ENDLESS}' | head -1"), "a" * 20 + "\n")
        for command in "solve", "count", "dot":
            self.sh(f"kii {command} -e '{ENDLESS}' > /dev/full", 2)
            self.assertIn("No space left", self.stderr)

    def test_a_failed_write_keeps_the_old_model(self):
        self.sh(r"printf 'x,c\na,p\nb,q\n' > t.csv; kii learn t.csv --class c -o m; cp m before")
        self.sh("rm t.csv; mkfifo t.csv")
        command = "trap '' XFSZ; exec kii learn t.csv --class c -o m"
        process = self.start("sh", "-c", command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        with open(self.folder / "t.csv", "w") as table:  # the limit comes after the runtimes have made their own files
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (4096, 4096))
            table.write(f"x,c\na,{'p' * 5000}\nb,q\n")
        self.assertIn(b"too large", process.communicate(timeout=60)[1])
        self.assertEqual(process.returncode, 2)
        self.assertEqual(self.sh("cmp m before; ls"), "before\nm\nt.csv\n")

    def test_progress_and_interrupt(self):
        screen, terminal = pty.openpty()
        process = self.start(
            KII,
            "solve",
            "-e",
            ENDLESS,
            stdout=subprocess.DEVNULL,
            stderr=terminal,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        shown = os.read(screen, 1000)
        self.assertIn(b"subsets searched", shown)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(20), 3)
        self.assertIn(b"incomplete", os.read(screen, 100000))

    @unittest.skipIf(re.search(b"__[at]san", (BUILD / "kii").read_bytes()), "sanitizers need address space")
    def test_threads_that_the_system_refuses_are_done_without(self):
        problem = "-e 'space strings \"abcd\" matching /.{12}/'"
        self.assertEqual(self.sh(f"ulimit -v 1000000; kii solve --threads 1024 {problem} | wc -l"), "16777216\n")

    def test_a_model_reads_new_rows_as_its_problem_does(self):
        self.sh(r"printf 'pay,own,ok\n10,TRUE,no\n30,FALSE,no\n90,TRUE,yes\n' > t.csv")
        self.sh(r"printf 'pay,own\n31,yes\n30,yes\n-,TRUE\n31,no\n' > new.csv")
        self.sh("echo 'ok(X) :- pay(X, P), P > 30, own(X).' > t.pl")
        problem = "-e 'table t.csv class ok positive yes' -e 'theory t.pl goal ok correct' -e 'feature pay missing -'"
        self.assertEqual(self.sh(f"kii solve -e 'space rules' {problem}"), "[pay > 30][own = TRUE]\n")
        self.assertEqual(self.sh(f"kii learn {problem} -o m > log; kii predict m new.csv | xargs"), "ok yes no no no\n")
        self.assertEqual(
            self.sh(f"kii classify -e 'space rules' {problem} --data new.csv | cut -d, -f2 | xargs"),
            "covering 1 0 0 0\n",
        )

    def test_a_proof_that_runs_out_of_time_leaves_a_model(self):
        rows = "".join(f"{i * 7919 % 1000},{i * 104729 % 997},{'pq'[i % 3 == 0]}\n" for i in range(1000))
        (self.folder / "t.csv").write_text("a,b,c\n" + rows)
        learn = "kii learn t.csv --class c --method optimal -e 'feature b increasing' -e 'require term_length <= 2'"
        self.assertIn("not proven optimal", self.sh(f"{learn} --time-limit 0.3"))

    def test_encoding(self):
        self.sh(r"printf 'caf\xe9 b\n' > e; echo é | iconv -t utf-16 > f")
        self.sh("kii count -e 'space sets' -e 'hit e'", 2)
        self.assertRegex(self.stderr, "^e:1:4: .*--encoding")
        self.assertEqual(self.sh("kii solve -n1 -e 'space sets' -e 'hit f' --encoding utf-16"), "é\n")

    def test_graphviz_takes_any_name(self):
        problem = r"""-e 'space strings matching /a"\\&<b>|x+/' -e 'prefer dictionary then min length'"""
        self.assertIn("integrate", self.sh(f"kii dot {problem} | dot -Tsvg"))
        self.assertIn("&amp;", self.sh(f"kii dot --automaton {problem} | dot -Tsvg"))

    def test_foma_and_openfst(self):
        listing = 'kii solve -e \'space strings "ab c" matching automaton "{}" & /.{{0,3}}/\''
        self.sh("foma -q -e 'regex [a (% ) b]* | c ?;' -e 'write att foma.att' -s")
        wanted = "\nab\nca\ncb\nc \ncc\na b\n"
        self.assertEqual(self.sh(listing.format("foma.att")), wanted)
        self.sh("kii dot --att -e 'space strings matching /(a ?b)*|c[ab c]/' > ours.att")
        self.sh("foma -q -e 'read att ours.att' -e 'write att back.att' -s")
        self.assertEqual(self.sh(listing.format("back.att")), wanted)
        self.sh(
            r"printf '<eps>\t0\na\t1\nb\t2\nc\t3\n \t4\n' > s; F=--fst_field_separator=$'\t'; "
            r'fstcompile "$F" --isymbols=s --osymbols=s --keep_isymbols --keep_osymbols ours.att | '
            'fstreverse | fstreverse | fstprint "$F" > fst.att'
        )
        self.assertEqual(self.sh(listing.format("fst.att")), wanted)

    def test_bench(self):
        lines = [line.split() for line in self.sh("kii bench --threads 3 | head -4").splitlines()[1:]]
        self.assertEqual([(line[2], line[-1]) for line in lines], [(threads, lines[0][-1]) for threads in "123"])

    def test_completion(self):
        self.assertEqual(
            self.sh(
                "source <(kii --completion); COMP_WORDS=(kii pick); COMP_CWORD=2; "
                "_kii kii --dis pick; echo ${COMPREPLY[*]}"
            ),
            "--distance\n",
        )


unittest.main()
