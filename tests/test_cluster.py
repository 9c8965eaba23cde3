"""kii-mpi gives what one process gives. MPICH listens on every interface, so it runs where there is only loopback."""
import random
import shlex
import subprocess
import sys
import unittest

from programs import BUILD, ENDLESS, ProgramTest


class Cluster(ProgramTest):
    def alone(self, command, status=0):
        return self.sh(f"unshare -rn bash -c {shlex.quote('ip link set lo up; ' + command)}", status)

    def test_ranks_agree_with_one_process(self):
        random.seed(1)
        rows = (" ".join(map(str, random.sample(range(26), 7))) + "\n" for _ in range(70))
        (self.folder / "e").write_text("".join(rows))
        sets = "-e 'space sets' -e 'hit e' -e"
        for problem in (
            f"{sets} 'prefer minimal' --format csv",
            f"{sets} 'prefer min size within 1 then max count(1 2 3)'",
            """-e 'space strings "ab" matching /.{0,12}/' -e 'forbid /.*aaa.*/'""",
        ):
            wanted, count = self.sh(f"kii solve {problem}").splitlines(), self.sh(f"kii count {problem}")
            for ranks in 1, 2, 5:
                got = self.alone(
                    f"mpiexec -n {ranks} kii-mpi solve --threads {1 + (ranks == 2)} {problem}"
                ).splitlines()
                self.assertEqual(sorted(got), sorted(wanted))
                self.assertTrue("csv" not in problem or got[0] == wanted[0])
            self.assertEqual(self.alone(f"mpiexec -n 2 kii-mpi count {problem}"), count)
        self.alone(f"mpiexec -n 2 kii-mpi solve {sets} 'require size < 2'", 1)

    def test_a_lost_rank_is_an_error(self):
        rank = f"kii-mpi solve --threads 1 -e '{ENDLESS}'"
        self.alone(f"! mpiexec -n 1 {rank} : -n 1 timeout -s KILL 2 {rank} > /dev/null")


if not (BUILD / "kii-mpi").exists() or subprocess.run(["unshare", "-rn", "true"]).returncode:
    sys.exit(77)
unittest.main()
