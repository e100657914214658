"""What a whole command costs."""

import os
import resource
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    code: int
    said: str
    wall: float
    cpu: float
    megabytes: float
    """The most that any one of its processes held."""


def cost_of(*arguments, most_bytes=resource.RLIM_INFINITY):
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "sorites", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes)),
    )
    said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return Cost(process.returncode, said, wall, cpu, usage.ru_maxrss / 1024)
