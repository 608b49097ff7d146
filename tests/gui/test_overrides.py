import subprocess
import sys

FAULTY_EVENT = """
from mlexplorer.gui.app import application
app = application()
from mlexplorer.gui.plot.key import Key  # after the start, as a dialog would be
key = Key()
key.entries = 5
try:
    key.grab()
except TypeError:
    print("caught")
"""


def test_an_error_from_c_in_an_event_does_not_end_the_process():
    done = subprocess.run([sys.executable, "-c", FAULTY_EVENT], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "caught\n"), done.stderr
