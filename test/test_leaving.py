import subprocess
import sys

STUCK = """
import ctypes, time
from courtside_ros.leaving import exiting_after
with exiting_after(1):
    pass
time.sleep(1.1)
print("a finished block disarms it")
with exiting_after(1):
    ctypes.PyDLL(None).pause()  # which keeps the GIL
"""


def test_a_process_that_is_stuck_in_c_exits_cleanly_with_its_output():
    done = subprocess.run([sys.executable, "-c", STUCK], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, "a finished block disarms it\n")
