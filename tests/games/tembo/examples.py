"""The twelve worked example games that come with the rules."""

import json
from pathlib import Path

_LINES = (Path(__file__).parents[2] / "data" / "tembo-examples.jsonl").read_text(encoding="utf-8").splitlines()
EXAMPLES = [json.loads(line) for line in _LINES]
