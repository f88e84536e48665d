"""Writes a site into an output directory that may also contain unrelated files."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from ..runtime.cache import get_cache_directory
from ..support.errors import BuildError
from ..support.progress import console
from .staging import open_staging_area

#: Lists the files that a build wrote, with content hashes, so that a file edited since is no longer treated as ours.
LEDGER_FILE = "livefig-files.json"
Ledger = dict[str, list[str]]


def publish_site(files: Mapping[str, Path | bytes], output_directory: Path, *, replace: bool = False) -> None:
    """Write `files` to `output_directory` and delete the stale files of earlier builds. Touch nothing else.

    Unless `replace` is true, raise BuildError instead of deleting the page of a figure or an article.
    """
    contents = {name: file if isinstance(file, bytes) else file.read_bytes() for name, file in files.items()}
    # While this lock is held, any draft directory belongs to a build that was killed.
    with FileLock(get_cache_directory() / "publish.lock"):
        _update_site(contents, output_directory.resolve(), replace)


def _update_site(contents: dict[str, bytes], root: Path, replace: bool) -> None:
    hashes = {name: _hash_bytes(data) for name, data in contents.items()}
    ledger = _read_ledger(root)
    disk_hashes = {name: _hash_file(root / name) for name in ledger.keys() | hashes.keys()}
    changed = [name for name in contents if disk_hashes[name] != hashes[name]]
    stale = [name for name in ledger if name not in hashes and disk_hashes[name] and not _is_blocked(root / name, root)]

    foreign = {name for name in changed if disk_hashes[name] and disk_hashes[name] not in ledger.get(name, ())}
    foreign |= {name for name in changed if _is_blocked(root / name, root)}
    if foreign:
        raise BuildError(
            f"{root} has files that livefig did not make, or that were changed since, where the site would go:\n  "
            + "\n  ".join(sorted(foreign)[:10])
            + "\nNothing was changed. Move them, or choose another --out."
        )
    if not replace:
        _refuse_page_deletion(stale, root)

    # A file is published after those it refers to: new files before replacements, and within each, HTML last.
    changed.sort(key=lambda name: (disk_hashes[name] is not None, name.endswith(".html")))
    final_ledger = {name: [hashes[name]] for name in hashes}
    # This ledger is valid whichever files have been replaced when the process is killed.
    interim_ledger = ledger | {name: [*ledger.get(name, ()), hashes[name]] for name in hashes}
    with open_staging_area(root) as staging:
        staging.commit({LEDGER_FILE: _encode_ledger(interim_ledger)} | {name: contents[name] for name in changed})
        undeleted = _delete_files((name for name in stale if disk_hashes[name] in ledger[name]), root)
        staging.commit({LEDGER_FILE: _encode_ledger(final_ledger | {name: ledger[name] for name in undeleted})})


def _refuse_page_deletion(stale_names: list[str], root: Path) -> None:
    """Posts elsewhere may embed a page, and it may belong to another project, so only `--replace` deletes one."""
    pages = sorted(f"{path.parent}/" for path in map(PurePosixPath, stale_names) if path.match("*/index.html"))
    if pages:
        raise BuildError(
            f"{root} has pages from an earlier build that this panel.yaml does not list:\n  "
            + "\n  ".join(pages)
            + "\nNothing was changed. To delete them, build again with --replace. To keep them, choose another --out."
        )


def _delete_files(names: Iterable[str], root: Path) -> list[str]:
    """Delete files and the directories that they leave empty. Return the names that could not be deleted."""
    undeleted = []
    for name in names:
        path = root / name
        try:
            path.unlink()
            if not any(path.parent.iterdir()):
                os.removedirs(path.parent)
        except PermissionError as error:
            console.print(f"Warning: could not delete {error.filename}: {error.strerror}.", style="yellow")
            undeleted.append(name)
    return undeleted


def _read_ledger(root: Path) -> Ledger:
    if not (root / LEDGER_FILE).exists():
        return {}
    try:
        return TypeAdapter(Ledger).validate_json((root / LEDGER_FILE).read_bytes())
    except ValidationError:
        raise BuildError(
            f"{root / LEDGER_FILE} is not a list that livefig wrote. Move it, or choose another --out."
        ) from None


def _encode_ledger(ledger: Ledger) -> bytes:
    return json.dumps(ledger, indent=0).encode()


def _is_blocked(path: Path, root: Path) -> bool:
    """Return whether `path` is a directory, is outside `root`, or has a symlink or a file among its parents."""
    if path.resolve() != path or root not in path.parents:
        return True
    return path.is_dir() or any(parent.is_file() for parent in path.parents)


def _hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _hash_file(path: Path) -> str | None:
    return _hash_bytes(path.read_bytes()) if path.is_file() else None
