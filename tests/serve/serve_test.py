"""Tests of `warploom serve`, through its port: serve_test.py BIN_FOLDER [unittest's arguments]."""

import os
import select
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from client import Server, failure_in, order_for, pack, unpack

PROGRAMS = Path(sys.argv.pop(1)).resolve()
KERNEL = 'extern "C" __global__ void twice(int* a) { a[threadIdx.x] *= 2; }\n'
TILE_KERNEL = '#include <cuda_tile.h>\nextern "C" __tile_global__ void k(int* a) { a[cuda::tiles::bid().x] = 1; }\n'
# Each level doubles the one below.
RUNAWAY = "#define L0 a[0]++;\n" + "".join(f"#define L{i + 1} L{i} L{i}\n" for i in range(40))
RUNAWAY += "__global__ void k(volatile int* a) { L40 }"
SECRET = b"the_exam_answers"


class ServerTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.site = self.folder / "site"
        self.site.mkdir()
        (self.site / "index.html").write_text("the page")
        self.secret = self.folder / "secret.h"
        self.secret.write_bytes(SECRET + b" oops\n")

    def start(self, *options, **environment):
        return self.enterContext(Server(PROGRAMS, self.site, *options, environment=environment))

    def made(self, server, order, **how):
        status, answer = server.ask(order, **how)
        self.assertEqual((status, answer.get("failure")), (200, None))
        return answer

    def assert_refused(self, reply, status, message):
        self.assertEqual((reply[0], failure_in(reply[1])), (status, message))

    def refusal_to_start(self, *words, **environment):
        command = [PROGRAMS / "warploom", "serve", *words]
        done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **environment}, timeout=100)
        self.assertEqual(done.returncode, 2)
        return done.stderr


def clerks_of(server):
    threads = Path(f"/proc/{server.process.pid}/task")
    try:
        return [child for thread in threads.iterdir() for child in (thread / "children").read_text().split()]
    except (FileNotFoundError, ProcessLookupError):  # a thread has just ended
        return clerks_of(server)


def wait_until(condition):
    for _ in range(2000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("it never happened")


class Serving(ServerTest):
    def test_the_sites_files_are_served_and_no_others(self):
        (self.site / "engine.wasm").write_bytes(b"\0asm")
        (self.site / "lesson.gz").write_bytes(b"\x1f\x8b")
        (self.site / "link.h").symlink_to(self.secret)
        server = self.start()
        self.assertEqual(server.get("/").read(), b"the page")
        self.assertEqual(server.get("/compile").read(), b"warploom")
        self.assertEqual(server.get("/engine.wasm").getheader("Content-Type"), "application/wasm")
        self.assertIsNone(server.get("/lesson.gz").getheader("Content-Encoding"))
        for path in "/../secret.h", "/%2e%2e/secret.h", "/link.h", f"/{self.secret}":
            self.assertIn(server.get(path).status, (403, 404), path)

    def test_every_compiler_answers(self):
        server = self.start()
        source = '#include <cuda_fp16.h>\n#include "by.h"\ntemplate <class T> __global__ void k(T* a) { *a = BY * N; }'
        made = self.made(server, order_for(source, {"by.h": "#define BY 111"}, ["N=7"], "k<int>"))
        self.assertIn(b"777", made["ptx"])
        self.assertEqual(made["symbol"], b"_Z1kIiEvPT_")
        flags = ["-o", "output", "-arch=sm_90", "-lineinfo", "--maxrregcount=32"]
        cubin = self.made(server, pack({"tool": "ptxas", "input": made["ptx"], "flag": flags}))["output"]
        listing = self.made(server, pack({"tool": "nvdisasm", "input": cubin, "flag": ["--print-code"]}))["output"]
        self.assertIn(b"STG.E", listing)
        tiles = self.made(server, order_for(TILE_KERNEL))["tile_ir"]
        flags = ["-o", "output", "--gpu-name", "sm_90", "--lineinfo"]
        cubin = self.made(server, pack({"tool": "tileiras", "input": tiles, "flag": flags}))["output"]
        self.assertTrue(cubin.startswith(b"\x7fELF"))

    def test_a_mistake_comes_back_on_its_line(self):
        _, answer = self.start().ask(order_for("__global__ void k() {\n  missing = 1;\n}"))
        remark = unpack(answer["remark.0"])
        self.assertEqual((remark["file"], remark["line"]), (b"kernel.cu", b"\2\0\0\0"))

    def test_host_code_is_not_run_and_nothing_is_kept(self):
        (self.folder / "kept").mkdir()
        server = self.start(WARPLOOM_CACHE=str(self.folder / "kept"), TMPDIR=str(self.folder / "kept"))
        host = f'#include <cstdio>\nint main() {{ fopen("{self.folder}/kept/ran", "w"); }}\n'
        self.assertIn(b".entry twice", self.made(server, order_for(KERNEL + host))["ptx"])
        self.assertEqual(list((self.folder / "kept").iterdir()), [])

    def test_what_is_no_order_is_refused(self):
        server = self.start()
        self.assert_refused(server.ask(b"hello there"), 200, "system.not_a_parcel")
        self.assert_refused(server.ask(pack({"name": ["a.cu"]})), 200, "system.damaged_parcel")
        self.assert_refused(server.ask(pack({"tool": "sh", "input": ""})), 200, "compile.tool_missing")
        self.made(server, order_for(KERNEL))

    def test_it_says_why_it_cannot_start(self):
        self.assertIn("is not a site", self.refusal_to_start(self.folder))
        self.assertIn("NVRTC was not found", self.refusal_to_start(self.site, WARPLOOM_CUDA=str(self.folder)))
        self.assertIn("at least 12", self.refusal_to_start(self.site, WARPLOOM_TOKEN="short"))
        self.assertIn("cannot listen", self.refusal_to_start(self.site, "--port", str(self.start().link.port)))


class Access(ServerTest):
    def test_with_no_token_it_answers_only_this_computers_own_pages(self):
        server = self.start()
        self.assertEqual((server.link.hostname, server.link.query), ("127.0.0.1", ""))
        self.assertEqual(server.get("/", {"Host": "localhost:80"}).status, 200)
        for name in "elsewhere.example", "127.0.0.1.example":
            self.assert_refused(server.ask(order_for(KERNEL), {"Host": name}), 403, "serve.other_name")
        self.assert_refused(server.ask(order_for(KERNEL), {"Content-Type": "text/plain"}), 415, "serve.not_an_order")

    def test_for_other_computers_it_makes_a_token_and_needs_it(self):
        server = self.start("--listen", "0.0.0.0")
        token = server.link.query.removeprefix("token=")
        self.assertEqual(len(token), 32)
        for wrong in {}, {"Authorization": "Bearer " + "x" * 32}, {"Cookie": f"warploom_token={token[:-1]}"}:
            self.assert_refused(server.ask(order_for(KERNEL), wrong), 401, "serve.needs_token")
            self.assertEqual(server.get("/", wrong).status, 401)
        self.assertIn("令牌", server.get("/?token=wrong", {"Accept-Language": "zh-CN"}).read().decode())
        self.made(server, order_for(KERNEL), headers={"Authorization": f"Bearer {token}"})

    def test_the_link_leaves_a_cookie_in_place_of_its_token(self):
        server = self.start(WARPLOOM_TOKEN="room-101-monday")
        response = server.get("/?lesson=banks&token=room-101-monday")
        self.assertEqual((response.status, response.getheader("Location")), (303, "./?lesson=banks"))
        cookie = {"Cookie": "theme=dark; " + response.getheader("Set-Cookie").split(";")[0], "Host": "lab.example"}
        self.assertEqual(server.get("/", cookie).read(), b"the page")
        self.made(server, order_for(KERNEL), headers=cookie)


class Confinement(ServerTest):
    def ways_to_name_the_secret(self):
        path = str(self.secret)
        for name in (
            path,
            path[1:],
            f"/proc/self/root{path}",
            f"{'../' * 20}{path}",
            f"/proc/self/fd/100/{'../' * 20}{path}",
        ):
            yield order_for(f'#include "{name}"\n{KERNEL}')
            yield order_for(f"#include <{name}>\n{KERNEL}int main() {{}}")
        yield order_for(f'#define NAME "{path}"\n%:inc\\\nlude NAME\n{KERNEL}')
        yield order_for(f"#include NAME\n{KERNEL}", defines=[f'NAME="{path}"'])
        yield order_for(f'#if __has_include("{path}")\n#error it is there\n#endif\n{KERNEL}')
        yield order_for(f'__device__ char bytes[] = {{\n#embed "{path}"\n}};\n{KERNEL}')
        yield order_for(f'#line 1 "{path}"\n__global__ void k() {{ missing = 1; }}')
        yield order_for(KERNEL, defines=[f"A --pre-include={path}"])
        yield order_for(KERNEL, instance=f'twice\n#include "{path}"\n')
        inline = f'__global__ void k(int* a) {{ asm(".loc 9 1 1"); *a = 1; }}\nasm(".file 9 \\"{path}\\"");'
        yield order_for(inline, as_written=True)
        ptx = f'.version 8.0\n.target sm_90\n.file 1 "{path}"\n.entry k() {{\n.loc 1 1 1\nret;\n}}\n'
        yield pack({"tool": "ptxas", "input": ptx, "flag": ["-o", "output", "-arch=sm_90", "-g"]})

    def test_the_answer_is_the_same_whether_or_not_a_file_is_there(self):
        server = self.start()
        orders = list(self.ways_to_name_the_secret())
        answers = [server.ask(order) for order in orders]
        self.secret.unlink()
        for order, answer in zip(orders, answers, strict=True):
            with self.subTest(order):
                self.assertNotIn(SECRET, pack(answer[1]))
                self.assertEqual(answer, server.ask(order))

    def test_the_same_source_does_read_it_for_its_own_user(self):
        (self.folder / "own.cu").write_text(f'#define NAME "{self.secret}"\n#include NAME\n{KERNEL}')
        done = subprocess.run([PROGRAMS / "warploom", "run", self.folder / "own.cu"], capture_output=True)
        self.assertIn(SECRET, done.stderr)

    def test_a_tool_takes_no_flag_that_names_a_file(self):
        order = pack({"tool": "ptxas", "input": "", "flag": [f"--options-file={self.secret}"]})
        self.assert_refused(self.start().ask(order), 200, "compile.unknown_flag")

    def test_a_tool_can_open_only_its_own_folder(self):
        toolkit = self.folder / "toolkit"
        (toolkit / "bin").mkdir(parents=True)
        for part in "lib", "include":
            (toolkit / part).symlink_to(Path(os.environ["WARPLOOM_CUDA"], part))
        # Given its input, a shell stands for a tool that would open whatever that names.
        (toolkit / "bin" / "ptxas").symlink_to("/bin/sh")
        script = f"read line <{self.secret}; echo x >{self.folder}/written; echo got $line >output"
        made = self.made(self.start(WARPLOOM_CUDA=str(toolkit)), pack({"tool": "ptxas", "input": script}))
        self.assertEqual(made["output"], b"got\n")
        self.assertFalse((self.folder / "written").exists())


class Limits(ServerTest):
    def test_size(self):
        server = self.start()
        self.assert_refused(server.ask(order_for(KERNEL + " " * (4 << 20))), 413, "serve.large_order")
        self.assert_refused(server.ask(order_for(KERNEL, {f"{i}.h": "" for i in range(256)})), 200, "serve.many_files")
        ptx = ".version 8.0\n.target sm_90\n.global .b8 big[70000000] = {1};\n"
        order = pack({"tool": "ptxas", "input": ptx, "flag": ["-o", "output", "-arch=sm_90"]})
        self.assert_refused(server.ask(order), 200, "serve.large_answer")

    def test_time(self):
        self.assert_refused(self.start("--compile-seconds", "1").ask(order_for(RUNAWAY)), 200, "compile.timed_out")

    def test_memory(self):
        server = self.start("--compile-memory", "400")
        _, answer = server.ask(order_for("__device__ int big[200000000] = {1};\n__global__ void k() { big[7]++; }"))
        self.assertIn(b"memory", answer["failure"])
        self.made(server, order_for(KERNEL))

    def test_rate(self):
        server = self.start("--per-minute", "2")
        for _ in range(2):
            self.made(server, order_for(KERNEL))
        self.assert_refused(server.ask(order_for(KERNEL)), 429, "serve.too_often")
        self.made(server, order_for(KERNEL), source="127.0.0.2")

    def test_the_line_has_an_end_and_is_fair_and_leaving_it_stops_the_work(self):
        server = self.start("--at-once", "1", "--waiting", "2", "--compile-seconds", "100")
        first = server.begin(order_for(RUNAWAY))
        wait_until(lambda: clerks_of(server))
        hogs = [server.begin(order_for(RUNAWAY)) for _ in range(3)]
        answered = select.select([hog.sock for hog in hogs], [], [])[0][0]
        refused = hogs.pop([hog.sock for hog in hogs].index(answered)).getresponse()
        self.assert_refused((refused.status, unpack(refused.read())), 503, "serve.busy")
        hogs.pop().close()

        def other_is_waiting():
            self.other = server.begin(order_for(KERNEL), source="127.0.0.2")
            return not select.select([self.other.sock], [], [], 1)[0]

        wait_until(other_is_waiting)
        first.close()
        self.assertIn("ptx", unpack(self.other.getresponse().read()))
        self.assertEqual(select.select([hogs[0].sock], [], [], 0)[0], [])
        hogs[0].close()
        wait_until(lambda: not clerks_of(server))


if __name__ == "__main__":
    unittest.main()
