"""The service, on loopback. Every reply is checked against the server's own OpenAPI description."""
import http.client
import json
import re
import signal
import socket
import ssl
import subprocess
import time
import unittest

import jsonschema
from programs import ENDLESS, KII, ProgramTest

PAIRS = {"text": 'space sets\nhit "e"\nprefer minimal', "files": {"e": "".join(f"a{i} b{i}\n" for i in range(14))}}
HARD = {
    "text": 'space sets\nhit "e"\nprefer minimal',
    "files": {"e": "".join(f"{i % 97} {i * i % 101} {i ** 3 % 103} {i * 7 % 89}\n" for i in range(300))},
}


class Service(ProgramTest):
    def serve(self, *options, **connection):
        self.log = open(self.folder / "log", "a")
        self.addCleanup(self.log.close)
        self.server = self.start(KII, "serve", "--port", "0", *options, stdout=subprocess.PIPE, stderr=self.log)
        self.port = int(self.server.stdout.readline().rsplit(b":", 1)[1])
        kind = http.client.HTTPSConnection if connection else http.client.HTTPConnection
        self.connect = lambda: kind("127.0.0.1", self.port, timeout=100, **connection)
        self.description = None
        self.description = self.call("GET", "/openapi.json", headers={"Authorization": "Bearer secret"})

    def stop(self):
        self.server.terminate()
        self.assertEqual(self.server.wait(60), 0, (self.folder / "log").read_text()[-3000:])

    def check(self, method, path, reply, values):
        call = self.description["paths"].get(re.sub(r"(?<=problems/)\w+", "{id}", path.split("?")[0]), {})
        answer = call.get(method.lower(), {}).get("responses", {}).get(str(reply.status))
        self.assertEqual(answer is None, reply.status >= 400)
        content = (answer or self.description["components"]["responses"]["Error"]).get("content")
        for value in values[:3] + values[-1:]:
            schema = content[reply.headers.get_content_type()]["schema"]
            jsonschema.validate(value, dict(schema, components=self.description["components"]))

    def call(self, method, path, body=None, status=200, headers={}):
        connection = self.connect()
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
        reply = connection.getresponse()
        text, kind = reply.read().decode(), reply.headers.get_content_type()
        connection.close()
        self.assertEqual(reply.status, status, text)
        values = (
            [json.loads(line) for line in text.splitlines()]
            if "ndjson" in kind
            else [json.loads(text)]
            if "json" in kind
            else [text] * bool(text)
        )
        if self.description:
            self.check(method, path, reply, values)
        return values if "ndjson" in kind or not values else values[0]

    def store(self, body):
        return "/v1/problems/" + self.call("POST", "/v1/problems", body, 201)["id"]

    def send(self, request):
        client = socket.create_connection(("127.0.0.1", self.port))
        self.addCleanup(client.close)
        client.sendall(request.encode())
        return client

    def wait_until_others_are(self, count):
        for _ in range(1000):
            if f"kii_requests_under_way {count + 1}\n" in self.call("GET", "/metrics"):
                return
            time.sleep(0.03)
        self.fail(f"there are not {count} requests under way")

    def test_every_call(self):
        self.serve()
        problem = self.store(
            {
                "text": 'space conjunctions\ntable "t" class c positive y\nrequire consistent',
                "files": {"t": 'a,b,c\n"p""",p,y\nq,q,n\n'},
            }
        )
        self.assertEqual(self.call("GET", "/healthz"), {"status": "ok"})
        self.assertEqual(self.call("GET", problem)["files"], {"t": 22})
        self.assertEqual(self.call("GET", problem + "/count?only=require+selectors=1"), {"count": "2"})
        lines = self.call("GET", problem + "/solutions?n=3&measures=true&order=size")
        self.assertEqual([line.get("selectors") for line in lines], [1, 1, 2, None])
        self.assertEqual((lines[2]["solution"], lines[3]["status"]), ('[a = "p\\""][b = p]', "complete"))
        self.assertEqual(len(self.call("GET", problem + "/sample?n=5&seed=1")), 6)
        for query, result in [
            ({"query": "empty"}, False),
            ({"query": "member", "hypothesis": "[b = p]"}, True),
            ({"query": "subset", "statement": "require errors = 0"}, True),
        ]:
            self.assertEqual(self.call("POST", problem + "/query", query), {"result": result})
        self.assertEqual(
            self.call("POST", problem + "/classify", {"data": "b,a\np,q\n"})["rows"],
            [{"class": "unknown", "covering": "1"}],
        )
        self.assertIn("t:3", self.call("POST", problem + "/explain", {"hypothesis": "true"})["explanation"])
        self.call("DELETE", problem, status=204)
        self.call("GET", problem, status=404)
        self.stop()
        self.assertTrue(all("status" in json.loads(line) for line in (self.folder / "log").read_text().splitlines()))

    def test_mistakes_and_limits(self):
        self.serve("--body-limit", "2K", "--problem-limit", "1", "--time-limit", "1", "--memory-limit", "40M")
        (self.folder / "private").write_text("a b\n")
        error = self.call("POST", "/v1/solve", {"text": 'space sets\nhit "private"'}, 400)
        self.assertEqual((error["line"], error["column"]), (2, 5))
        for body in "{", "[]", {"text": 1}, {"text": "space sets", "n": -1}, {"text": "", "files": {"a": 1}}, {}:
            self.call("POST", "/v1/solve", body, 400)
        self.call("POST", "/v1/solve", {"base": ["none"]}, 404)
        self.call("GET", "/v1/solve", status=405)
        self.call("POST", "/v1/solve", iter([b" " * 3000]), 413)
        self.assertIn(b" 413 ", self.send("POST /v1/solve HTTP/1.1\r\nContent-Length: 9999\r\n\r\n").recv(99))
        for header in {"Origin": "null"}, {"Host": "page.example"}, {"Sec-Fetch-Site": "cross-site"}:
            self.call("GET", "/healthz", status=403, headers=header)
        problem = self.store({"text": 'space strings "ab" matching /.*a.{30}.*/ & /.{90}/ & ~/.*b.{29}b.*/'})
        self.call("POST", "/v1/problems", PAIRS, 429)
        self.call("GET", problem + "/count", status=503)
        self.call("GET", problem + "/solutions?cursor=1.2", status=400)
        self.stop()

    def test_pages_survive_a_crash(self):
        self.serve("--data", "kept", "--threads", "3")
        base = self.store(PAIRS)
        problem = self.store({"text": "forbid item a0", "base": [base.rsplit("/", 1)[1]]})
        self.call("DELETE", base, status=204)
        whole, first = self.call("GET", problem + "/solutions"), self.call("GET", problem + "/solutions?n=5000")
        self.sh("kii serve --port 0 --data kept", 2)
        self.server.send_signal(signal.SIGKILL)
        self.server.wait()
        self.serve("--data", "kept", "--threads", "1")
        self.call("GET", base, status=404)
        rest = self.call("GET", f"{problem}/solutions?cursor={first[-1]['cursor']}")
        self.assertEqual(first[:-1] + rest[:-1], whole[:-1])
        self.assertEqual((whole[-1]["count"], first[-1]["status"], rest[-1]["status"]), (8192, "partial", "complete"))
        self.call("DELETE", problem, status=204)
        self.stop()
        self.assertEqual(self.sh("ls kept"), "")

    def test_the_first_format_of_stored_problems_opens(self):
        (self.folder / "kept").mkdir()
        (self.folder / "kept" / ("a" * 32 + ".json")).write_text(
            '{"version":1,"sequence":1,"problem":{"text":"space sets\\nhit \\"e\\"","files":{"e":"a b"}}}'
        )
        self.serve("--data", "kept")
        self.assertEqual(self.call("GET", f"/v1/problems/{'a' * 32}/count"), {"count": "3"})

    def test_bad_clients_leave_a_good_one_alone(self):
        self.serve("--threads", "2")
        endless, hard = self.store({"text": ENDLESS}), self.store(HARD)
        requests = [
            f"GET {endless}/solutions HTTP/1.1\r\n\r\n",
            "POST /v1/solve HTTP/1.1\r\nContent-Length: 99\r\n\r\n{",
            "POST /v1/solve HTTP/1.1\r\nContent-Length: 1\r\n\r\n{",
            "\x01\x02\r\n\r\n",
        ]
        clients = [self.send(requests[i % 4] if i > 3 else f"GET {hard}/count HTTP/1.1\r\n\r\n") for i in range(200)]
        self.wait_until_others_are(102)
        for _ in range(10):
            self.assertEqual(self.call("POST", "/v1/solve", dict(PAIRS, n=7))[-1]["count"], 7)
        for client in clients:
            client.close()
        self.wait_until_others_are(0)
        self.stop()

    def test_stopping_lets_a_request_finish(self):
        self.serve()
        body = json.dumps(PAIRS)
        client = self.send(f"POST /v1/solve HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n")
        self.wait_until_others_are(1)
        self.server.terminate()
        time.sleep(0.2)
        client.sendall(body.encode())
        self.assertIn(b'"status":"complete","count":16384', client.makefile("rb").read())
        self.assertEqual(self.server.wait(60), 0)

    def test_token_and_tls(self):
        self.sh(
            "echo secret > token; openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=kii "
            "-addext subjectAltName=IP:127.0.0.1"
        )
        self.serve(
            "--token-file",
            "token",
            "--tls-cert",
            "cert",
            "--tls-key",
            "key",
            context=ssl.create_default_context(cafile=self.folder / "cert"),
        )
        self.call("GET", "/metrics", status=401, headers={"Authorization": "Bearer secreT"})
        self.call("GET", "/healthz")
        self.stop()
        self.sh("timeout 5 unshare -rn kii serve --host 0.0.0.0 || exit $(($? == 1 ? 2 : $?))", 2)
        self.assertRegex(self.stderr, "token|unshare")


unittest.main()
