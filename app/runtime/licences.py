"""Collects the licence notices of a package that a site redistributes."""

import re
from pathlib import Path

from ..support.progress import console
from .wheels import read_metadata

#: Code that a package vendors often has a notice beside it, outside the metadata directory.
LICENCE_PATTERN = re.compile(r"\.dist-info/licenses/|(^|/)(LICEN[CS]E|COPYING|COPYRIGHT|NOTICE)(?![^/]*\.pyi?$)[^/]*$")
METADATA_FIELDS = ("License-Expression", "License", "Author", "Home-page", "Project-URL")


def write_notice(directory: Path, archive_path: Path, files: dict[str, bytes]) -> None:
    """Write NAME-VERSION.txt with the notices among `files`, the contents of the wheel or zip at `archive_path`."""
    sections = [f"==== {name}\n\n".encode() + files[name] for name in sorted(filter(LICENCE_PATTERN.search, files))]
    stem = "-".join(archive_path.stem.split("-")[:2]) if archive_path.suffix == ".whl" else archive_path.stem
    if not sections:
        metadata = read_metadata(archive_path)
        lines = [f"{field}: {value}" for field in METADATA_FIELDS for value in metadata.get_all(field, [])]
        lines += [text for text in map(str, metadata.get_all("Classifier", [])) if text.startswith("License ::")]
        problem = f"{archive_path.name} has no licence file."
        sections = ["\n".join([problem, *lines]).encode(errors="replace")]
        console.print(f"Warning: {problem} Check its terms before you publish the site.", style="yellow")
    # Some hosts do not serve a file whose name starts with an underscore.
    (directory / f"{stem.lstrip('_.')}.txt").write_bytes(b"\n\n".join([*sections, b""]))
