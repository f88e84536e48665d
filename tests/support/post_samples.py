"""Sample blocks, and checks that the tests of every blog generator share."""

import re
import textwrap
from html import unescape

WAVE = """\
from livefig import interact

@interact(scale=(0.0, 9.0))
def wave(scale=2.0):
    return {"x": [0, 1], "y": [0, scale]}
"""
#: Has the same function name as WAVE, and needs SIBLING_FILES.
SIBLING_WAVE = """\
from pathlib import Path
from livefig import interact
from offsets import OFFSET

DATA_FILES = ["gain.txt"]
GAIN = float(Path(__file__).with_name("gain.txt").read_text())

@interact(scale=(0.0, 9.0))
def wave(scale=2.0):
    return {"x": [0, 1], "y": [0, GAIN * scale + OFFSET]}
"""
SIBLING_FILES = {"offsets.py": "OFFSET = 1\n", "gain.txt": "10"}


def format_fence(code, options="", prefix=""):
    return textwrap.indent(f"```python livefig {options}".rstrip() + f"\n{code}```\n", prefix, lambda line: True)


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, "utf-8")


def find_line(path, text):
    (number,) = (number for number, line in enumerate(path.read_text("utf-8").split("\n"), 1) if text in line)
    return number


def list_figure_directories(page_path):
    """Return the directory of each figure on a built page, after checking that it and the one script exist."""
    html = page_path.read_text("utf-8")
    urls = [unescape(url).partition("?")[0] for url in re.findall(r'<live-fig [^>]*src="([^"]*)"', html)]
    scripts = re.findall(r'<script src="([^"]*embed\.js)"', html)
    assert [(page_path.parent / script).is_file() for script in scripts] == [True] * bool(urls)
    directories = [(page_path.parent / url).resolve() for url in urls]
    assert all((directory / "embed.html").is_file() for directory in directories)
    return directories


def read_final_values(page):
    """Start each figure on an open page, and return the last value of its column y."""
    return page.evaluate(
        """() => Promise.all([...document.querySelectorAll("live-fig")].map(async (figure) => {
          await figure.ready;
          return Object.values(figure.frame()).find((layer) => layer.y).y.at(-1);
        }))"""
    )
