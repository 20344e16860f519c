"""Sixty students press Run at the same moment, each with a text of their own, on two cores: serve.py BIN_FOLDER."""

import os
import resource
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS / "serve"))
from client import Server, order_for  # noqa: E402

EXERCISE = TESTS.parent / "scenarios" / "exercises" / "5_padding"
TARGET_SECONDS = 30


def submissions():
    """Each text, and whether it should compile."""
    answer = (EXERCISE / "answer.cu").read_text()
    kinds = [
        (42, answer, True),
        (12, answer.replace("__syncthreads();", "__syncthreads()"), False),
        (6, "#include <cooperative_groups.h>\n" + answer, True),
    ]
    every = [(text, compiles) for count, text, compiles in kinds for _ in range(count)]
    return [(f"// student {number}\n{text}", compiles) for number, (text, compiles) in enumerate(every)]


def main(programs, site):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    (site / "index.html").touch()
    students = submissions()
    together = threading.Barrier(len(students))
    with Server(programs, site, "--at-once", "2") as server:

        def seconds_for(student):
            text, compiles = student
            together.wait()
            start = time.perf_counter()
            status, answer = server.ask(order_for(text))
            if status != 200 or ("cubin" if compiles else "remark.0") not in answer:
                sys.exit(f"a student got the status {status} and {answer.get('failure')}")
            return time.perf_counter() - start

        with ThreadPoolExecutor(len(students)) as pool:
            waits = list(pool.map(seconds_for, students))
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    missed = "" if max(waits) < TARGET_SECONDS else "  MISSED"
    print(f"seconds until all {len(waits)} have their answer {max(waits):7.2f}  target {TARGET_SECONDS}{missed}")
    print(f"seconds until half have                {statistics.median(waits):7.2f}")
    print(f"CPU seconds of that                    {usage.ru_utime + usage.ru_stime:7.2f}")
    return bool(missed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1]).resolve(), Path(scratch)))
