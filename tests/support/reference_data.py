"""The known answers in tests/reference."""

import json
from pathlib import Path


def load_reference(name):
    return json.loads((Path(__file__).parents[1] / "reference" / f"{name}.json").read_text("utf-8"))
