"""Starts Shield under `python -I -S`, which keeps the work tree and PYTHONPATH out of the import path.

usage: launch.py IMPORT_PATH ARGUMENT...
"""

import os
import sys

sys.path += sys.argv[1].split(os.pathsep)
try:
    from shield.entry import main
except Exception:
    sys.stderr.write("shield: error: Shield cannot be imported; reinstall it, then run `shield install`\n")
    sys.exit(2)
main(sys.argv[2:])
