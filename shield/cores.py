"""How many forked workers can run at once."""

import os
import sys


def usable_cores() -> int:
    if not hasattr(os, "fork"):
        return 1
    return (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()) or 1
