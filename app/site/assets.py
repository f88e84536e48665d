"""The files that a site's pages share: scripts, fonts, images and third-party licence notices."""

from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from ..runtime import bundle_scripts, fetch_npm_package
from ..runtime.cache import compute_digest
from ..runtime.javascript import fetch_npm_dependencies
from ..support.templates import STATIC_DIRECTORY
from . import bokeh_subset

HUB_ENTRY = STATIC_DIRECTORY / "embed" / "hub.js"

INTER = ("@fontsource-variable/inter", "6.0.3")
SERIF = ("@fontsource-variable/source-serif-4", "5.3.2")
MATHS = ("@fontsource/stix-two-math", "5.3.0")
THREE = ("three", "0.188.0")
#: The bundler names this after static/stages/scene/stage.js, through which alone a page reaches three.js.
SCENE_CHUNK_PATTERN = "stage-*.js"
MEDIABUNNY = ("mediabunny", "1.66.10")
MENU_LIBRARIES = (("gifenc", "1.0.3"), MEDIABUNNY, ("papaparse", "5.7.2"))
#: The libraries that read a reader's files, and those that they import.
TABLE_LIBRARIES = (("chardet", "2.2.4"), ("fflate", "0.8.4"), ("read-excel-file", "9.3.20"), ("saxen", "11.2.0"))
#: With their dependencies, these are all the packages that the editor's script bundles, apart from fflate.
EDITOR_LIBRARIES = (
    ("@codemirror/commands", "6.11.2"),
    ("@codemirror/lang-python", "6.2.1"),
    ("@codemirror/search", "6.7.3"),
    ("@noble/hashes", "2.5.1"),
)
FONTS = {
    "sans": (INTER, "inter-latin-wght-normal.woff2"),
    "serif": (SERIF, "source-serif-4-latin-wght-normal.woff2"),
    "italic": (SERIF, "source-serif-4-latin-wght-italic.woff2"),
    "maths": (MATHS, "stix-two-math-latin-400-normal.woff2"),
}


@dataclass
class Assets:
    """Collects files under the names that they have in the site."""

    files: dict[str, Path | bytes] = field(default_factory=dict)

    def add(self, path: Path) -> str:
        """Include a file under a name with its content hash, and return that name."""
        name = f"assets/{path.stem.lstrip('._')}.{compute_digest(path)}{path.suffix}"
        self.files[name] = path
        return name

    def add_classic_script(self, entry: Path) -> dict[str, Any]:
        """Bundle `entry` as a classic script that runs once per page, and return what script.html takes."""
        (path,) = bundle_scripts([entry], split=False).values()
        code = f'self.livefigStarted||(self.livefigStarted=1,(()=>{{"use strict";{path.read_text("utf-8")}}})());'
        name = f"assets/{entry.stem}.{compute_digest(code)}.js"
        self.files[name] = code.encode()
        return {"name": name, "size": len(code.encode()), "code": code}

    def add_notice(self, path: Path, figure: str) -> None:
        """Include a figure's credits. If another notice has the same name, `figure` is its prefix."""
        name = path.name
        while self.files.setdefault(f"licences/{name}", path) != path:
            name = f"{figure}-{name}"

    def add_shared_files(self, has_scenes: bool, dashboards: list[Any]) -> dict[str, Any]:
        """Include what every figure's page needs, and return the names.

        three.js is included only if `has_scenes`, and of Bokeh only what `dashboards` use.
        """
        modules = {
            f"assets/{name}": path for name, path in bundle_scripts([STATIC_DIRECTORY / "page" / "page.js"]).items()
        }
        modules = {name: path for name, path in modules.items() if has_scenes or not path.match(SCENE_CHUNK_PATTERN)}
        self.files |= modules
        hub_script = self.add_classic_script(HUB_ENTRY)
        self._add_licences(has_scenes)
        return {
            "plain_script": self.add_classic_script(STATIC_DIRECTORY / "page" / "guard" / "plain.js"),
            "guard_script": self.add_classic_script(STATIC_DIRECTORY / "page" / "guard" / "guard.js"),
            "common_boot": {
                "hub_script": {key: hub_script[key] for key in ("name", "size")},
                "modules": [{"name": name, "size": path.stat().st_size} for name, path in modules.items()],
                "scripts": self._add_bokeh(dashboards),
            },
            "fonts": {
                role: self.add(fetch_npm_package(*package) / "files" / name) for role, (package, name) in FONTS.items()
            },
        }

    def _add_bokeh(self, dashboards: list[Any]) -> list[dict[str, Any]]:
        scripts = {
            f"assets/{Path(name).stem}.{compute_digest(code)}.js": code
            for name, code in bokeh_subset.build_bundles(dashboards).items()
        }
        self.files |= scripts
        return [{"name": name, "size": len(code)} for name, code in scripts.items()]

    def _add_licences(self, has_scenes: bool) -> None:
        for name, version in (*MENU_LIBRARIES, *TABLE_LIBRARIES, INTER, SERIF, MATHS, *[THREE] * has_scenes):
            self.files[f"licences/{name.rpartition('/')[2]}.txt"] = next(
                fetch_npm_package(name, version).glob("LICENSE*")
            )
        self.files["licences/codemirror.txt"] = _read_editor_licences()
        # The MPL requires that recipients are told where the source is.
        self.files["licences/mediabunny-source.txt"] = (
            "Mediabunny is bundled unmodified. Its source is in the npm package {}@{}.\n".format(*MEDIABUNNY).encode()
        )
        for name in ("bokeh", "livefig"):
            texts = [file.read_binary() for file in distribution(name).files or () if file.name.startswith("LICENSE")]
            self.files[f"licences/{name}.txt"] = b"\n\n".join(texts)


def _read_editor_licences() -> bytes:
    """Return each distinct licence of the editor's packages, under the names of those that have it."""
    names_by_text: dict[bytes, set[str]] = {}
    for library in EDITOR_LIBRARIES:
        for specifier, directory in fetch_npm_dependencies(*library).items():
            text = next(directory.glob("LICENSE*")).read_bytes()
            names_by_text.setdefault(text, set()).add(specifier.removeprefix("npm:").rpartition("@")[0])
    return b"\n\n".join(
        sorted(f"{', '.join(sorted(names))}\n\n".encode() + text for text, names in names_by_text.items())
    )
