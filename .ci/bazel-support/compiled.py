"""Prints the outputs that Bazel's execution log shows as compiled in a sandbox, and not as taken from a cache."""

import json
import sys
from pathlib import Path

# The log is one object after another.
actions = json.loads("[" + Path(sys.argv[1]).read_text().replace("\n}{", "\n},{") + "]")
compiled = [action for action in actions if not action["cacheHit"]]
if outside := [action["runner"] for action in compiled if "sandbox" not in action["runner"]]:
    sys.exit(f"actions ran outside the sandbox: {outside}")
print(*sorted(Path(output).name for action in compiled for output in action["listedOutputs"]))
