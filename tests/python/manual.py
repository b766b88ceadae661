"""The examples of docs/python.md."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def examples():
    text = (ROOT / "docs/python.md").read_text("utf-8")
    return re.findall(r"^```python\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
