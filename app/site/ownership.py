"""Records which project last built each output directory, so that another project cannot overwrite its pages.

The record is kept in the user's cache, because it has a local path and the output directory is published.
"""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..manifest import Manifest
from ..runtime.cache import compute_digest, get_cache_directory
from ..support.errors import BuildError
from .output import LEDGER_FILE


class Owner(BaseModel):
    #: A file URI, since a path need not be valid Unicode.
    root: str
    title: str


def check_owner(manifest: Manifest, output_directory: Path) -> None:
    """Raise BuildError if the site in `output_directory` has both another project root and another title.

    A moved or cloned project keeps its title, and a retitled project keeps its root.
    """
    if (owner := _find_other_owner(manifest, output_directory)) and (output_directory / LEDGER_FILE).exists():
        raise BuildError(
            f'{output_directory.resolve()} has another site, "{owner.title}", built from {Path.from_uri(owner.root)}.\n'
            "Nothing was changed. To overwrite it, build again with --replace. To keep it, choose another --out."
        )


def check_file_owner(manifest: Manifest, path: Path) -> None:
    """As `check_owner`, for the single file at `path`."""
    if (owner := _find_other_owner(manifest, path)) and path.exists():
        raise BuildError(
            f'{path.resolve()} is a figure of "{owner.title}", built from {Path.from_uri(owner.root)}.\n'
            "Nothing was changed. To overwrite it, build again with --replace. To keep it, choose another --out."
        )


def _find_other_owner(manifest: Manifest, output_path: Path) -> Owner | None:
    try:
        owner = Owner.model_validate_json(_get_record_path(output_path).read_bytes())
    except OSError, ValidationError:
        return None
    current = _get_owner(manifest)
    return owner if owner.root != current.root and owner.title != current.title else None


def record_owner(manifest: Manifest, output_directory: Path) -> None:
    path = _get_record_path(output_directory)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_get_owner(manifest).model_dump_json(), "utf-8")


def _get_owner(manifest: Manifest) -> Owner:
    return Owner(root=manifest.root.resolve().as_uri(), title=manifest.contents.title)


def _get_record_path(output_directory: Path) -> Path:
    return get_cache_directory() / "outputs" / f"{compute_digest(str(output_directory.resolve()))}.json"
