"""The exception for errors in the author's project."""

from pathlib import Path


class BuildError(Exception):
    """A build failure whose message names the cause and the remedy, so it is shown without a traceback."""

    @classmethod
    def at_line(cls, file: Path | str, line: int | None, problem: str) -> BuildError:
        """Create an error that names `file` and `line`, and quotes that line."""
        lines = Path(file).read_text("utf-8-sig", errors="replace").split("\n")
        source_line = "".join(lines[(line or 1) - 1 : line or 1]).strip()
        return cls(f"{file}, line {line or 1}: {problem}\n    {source_line}".rstrip())
