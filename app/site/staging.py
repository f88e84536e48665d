"""Replaces a set of files as one transaction, through a draft directory on the same file system."""

import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from secrets import token_hex

from ..support.errors import BuildError

DRAFT_PREFIX = "livefig-draft-"
DRAFT_PATTERN = re.compile(rf"{DRAFT_PREFIX}[a-z0-9_]{{8}}")
#: Windows cannot rename or replace an open file, and virus scanners and servers open files briefly.
RETRY_DELAYS_S = (0.05, 0.15, 0.3, 0.5, 1.0)


class StagingArea:
    """Writes files into `draft_directory`, and then moves them to their paths under `root`."""

    def __init__(self, root: Path, draft_directory: Path) -> None:
        self._root = root
        self._draft_paths = (draft_directory / str(index) for index in count())

    def commit(self, contents: Mapping[str, bytes]) -> None:
        """Write `contents`, by relative path, in order. If any write fails, restore every file."""
        drafts = {self._root / name: self._write_draft(data) for name, data in contents.items()}
        backups = {target: shutil.copy2(target, next(self._draft_paths)) for target in drafts if target.exists()}
        try:
            for target, draft in drafts.items():
                target.parent.mkdir(parents=True, exist_ok=True)
                _move_with_retries(draft, target)
        except BaseException as error:
            # If the rollback fails too, stopping it there leaves every published page with the files that it needs.
            for moved in reversed([path for path, draft in drafts.items() if not draft.exists()]):
                if moved in backups:
                    _move_with_retries(Path(backups[moved]), moved)
                else:
                    moved.unlink()
                    with suppress(OSError):
                        moved.parent.rmdir()
            if isinstance(error, PermissionError):
                raise BuildError(
                    f"Could not write {target}: {error.strerror}. The site was left as it was. "
                    "If another program has this file open, close it and build again."
                ) from None
            raise

    def _write_draft(self, data: bytes) -> Path:
        path = next(self._draft_paths)
        path.write_bytes(data)
        return path


@contextmanager
def open_staging_area(root: Path) -> Iterator[StagingArea]:
    """Create a draft directory in `root`. Remove it afterwards, and first remove those of killed builds."""
    for path in list(root.glob(f"{DRAFT_PREFIX}*")):
        if DRAFT_PATTERN.fullmatch(path.name):
            shutil.rmtree(path, ignore_errors=True)
    # On Windows, tempfile's mode of 0o700 becomes an owner-only ACL, which files keep when they are moved out.
    draft_directory = root / f"{DRAFT_PREFIX}{token_hex(4)}"
    draft_directory.mkdir(parents=True)
    try:
        yield StagingArea(root, draft_directory)
    finally:
        shutil.rmtree(draft_directory, ignore_errors=True)


def _move_with_retries(source: Path, target: Path) -> None:
    for delay_s in RETRY_DELAYS_S:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(delay_s)
    source.replace(target)
