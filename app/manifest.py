"""Reads panel.yaml, and reports errors with their line and column."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any, Literal, get_origin
from urllib.parse import quote, urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import PydanticCustomError
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.error import MarkedYAMLError

from .blocks import Block
from .support.errors import BuildError
from .support.overrides import find_overrides
from .support.progress import console
from .support.site_theme import SiteTheme
from .support.strings import StringTable, StringTableError, create_string_table, read_strings
from .support.user_modules import check_sims_not_shadowed

FILE_NAME = "panel.yaml"
NAME_PATTERN = r"^[a-z][a-z0-9]*([-_][a-z0-9]+)*$"
MAX_NAME_LENGTH = 60
#: The directories that every site has.
RESERVED_NAMES = {"assets", "runtime", "licences"}
#: The stem of a one-file figure, which names both its page and its module.
FILE_STEM_PATTERN = r"[^\W_][\w-]*"
Name = Annotated[str, StringConstraints(pattern=NAME_PATTERN, max_length=MAX_NAME_LENGTH)]
KeyPath = tuple[str | int, ...]

VALIDATION_MESSAGES = {
    "extra_forbidden": "this key is not one that panel.yaml has",
    "missing": "this key is missing or empty",
    "list_type": "expected a list here, as in [a, b]",
    "model_type": "expected keys and values here",
    "string_pattern_mismatch": "a name is lower-case letters, digits and hyphens, and starts with a letter",
    "literal_error": "this livefig reads format version 1; a later format needs a later livefig",
}
#: Replacements for the YAML parser's own messages.
YAML_MESSAGES = {
    "found character '\\t' that cannot start any token": "YAML takes no tabs: indent with spaces",
    "mapping values are not allowed here": "put text that has a colon in quotes, or else check this line's indent",
}


def _normalize_site_url(text: str) -> str:
    """Validate the site's URL, and end it with a slash."""
    parts = urlsplit(text.strip())
    if parts.scheme not in {"http", "https"} or not parts.hostname or parts.query or parts.fragment or parts.username:
        raise PydanticCustomError("url", "give the site's absolute URL, such as https://example.org/figures/")
    return parts._replace(path=quote(parts.path.rstrip("/"), safe="/%~@+") + "/").geturl()


class TextConstructor(RoundTripConstructor):
    """Keeps numbers, booleans and dates as they were written, so that a title of 1.10 does not become 1.1."""


for _tag in ("int", "float", "bool", "timestamp"):
    TextConstructor.add_constructor(f"tag:yaml.org,2002:{_tag}", TextConstructor.construct_scalar)


class StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _normalize_fields(cls, raw_fields: Any) -> Any:
        """Treat an empty key as absent, and one name as a list of one."""
        if not isinstance(raw_fields, dict):
            return raw_fields
        fields = dict(raw_fields)
        for name in fields.keys() & cls.model_fields.keys():
            value = fields[name]
            if value is None:
                del fields[name]
            elif isinstance(value, str) and get_origin(cls.model_fields[name].annotation) is list:
                fields[name] = [value]
        return fields


class Entry(StrictModel):
    """One page of the site. A bare name stands for {name: ...}."""

    name: Name
    #: The figure to show, if it has another name than the page.
    figure: Name | None = None
    title: str | None = None
    defaults: dict[str, Any] = {}
    _default_texts: dict[str, Any] = {}
    _path: Path | None = None
    _block: Block | None = None

    @classmethod
    def from_block(cls, block: Block) -> Entry:
        entry = cls(name=block.name)
        entry._path, entry._block = block.module.path, block
        return entry

    @property
    def block(self) -> Block | None:
        """The code block that defines the figure, if `path` is a post."""
        return self._block

    @property
    def path(self) -> Path | None:
        """The figure's file, if that was given in place of a manifest."""
        return self._path

    def get_default_text(self, setting: str) -> Any:
        """Return the default of `setting` as it was written, before YAML made a number, boolean or date of it."""
        return self._default_texts.get(setting, self.defaults[setting])

    @model_validator(mode="before")
    @classmethod
    def _expand_bare_name(cls, raw_entry: Any) -> Any:
        return {"name": raw_entry} if isinstance(raw_entry, str) else raw_entry


class Section(StrictModel):
    title: str = ""
    figures: list[Entry] = Field(min_length=1)


class Contents(StrictModel):
    version: Annotated[Literal[1], BeforeValidator(lambda text: 1 if text in ("1", "1.0") else text)]
    title: str
    tagline: str = ""
    #: Where the site will be published. oEmbed and social cards need absolute URLs.
    url: Annotated[str, AfterValidator(_normalize_site_url)] | None = None
    #: The directory of the pictures that `livefig snapshot` takes.
    pictures: str = "pictures"
    #: Requirements for every model, besides NumPy, param and what it imports from Pyodide's lock.
    packages: list[str] = []
    #: The URL or path from which the packages in Pyodide's lock are fetched.
    package_source: str | None = None
    #: A directory of files that replace livefig's own modules, such as sims/figures/cloth/solver.py.
    overrides: str | None = None
    #: Whether a project that a reader downloads may have dashboard files that no page lists.
    publish_source: bool = False
    #: Whether pages show their figures' exercises.
    exercises: bool = True
    sections: list[Section] = []
    #: Markdown files, each of which becomes a page whose text drives some of the figures.
    articles: list[str] = []
    #: The language of the interface, as a BCP 47 tag.
    language: str = "en"
    #: Replacements for the interface's strings: {key: text}, or the path of a YAML file of them.
    strings: Any = {}
    theme: SiteTheme = SiteTheme()


@dataclass
class Manifest:
    """A site's contents, and where they were read from."""

    contents: Contents
    #: The project directory.
    root: Path
    path: Path
    tree: Any

    @property
    def is_from_files(self) -> bool:
        """Whether the site is a list of files, with no panel.yaml."""
        return self.tree is None

    @property
    def package_source(self) -> str | None:
        """The `package_source` key, with a relative path resolved against `root`."""
        source = self.contents.package_source
        return str(self.root / os.path.expanduser(source)) if source and "://" not in source else source  # noqa: PTH111

    def find_overrides(self) -> dict[str, Path]:
        """Return the file that replaces each of livefig's modules, by module name."""
        try:
            return find_overrides((self.root / self.contents.overrides).resolve()) if self.contents.overrides else {}
        except ValueError as error:
            raise self.create_error(("overrides",), str(error)) from None

    def iter_entries(self) -> Iterator[tuple[KeyPath, Entry]]:
        """Yield each entry with its key path in the file."""
        for section_index, section in enumerate(self.contents.sections):
            for entry_index, entry in enumerate(section.figures):
                yield ("sections", section_index, "figures", entry_index), entry

    def select_figures(self, names: Iterable[str]) -> Manifest:
        """Return the site with only the figures in `names`, whether or not it listed them, and no articles."""
        entries_by_name = {entry.name: entry for _, entry in self.iter_entries()}
        section = Section(figures=[entries_by_name.get(name) or Entry(name=name) for name in names])
        return replace(self, contents=self.contents.model_copy(update={"sections": [section], "articles": []}))

    def override(self, **settings: Any) -> Manifest:
        """Return the site with other values of keys of panel.yaml, such as `language`, `strings` and `theme`.

        A value of None is ignored. Raise BuildError if one is invalid.
        """
        settings = {name: value for name, value in settings.items() if value is not None}
        try:
            contents = Contents.model_validate(dict(self.contents) | settings)
        except ValidationError as validation_error:
            problems = (_format_setting_error(error["loc"], error["msg"]) for error in validation_error.errors())
            raise BuildError("\n".join(problems)) from None
        # An overridden value is not in the file, so its errors have no line.
        replace(self, contents=contents, tree=None).load_strings()
        return replace(self, contents=contents)

    def load_strings(self) -> StringTable:
        """Return the interface's strings in the site's language."""
        overrides, strings_path = self.contents.strings, None
        if isinstance(overrides, str):
            try:
                overrides = read_strings(strings_path := self.root / overrides) or {}
            except (OSError, YAMLError) as error:
                raise self.create_error(("strings",), f"cannot read {overrides}: {error}") from None
        if not isinstance(overrides, dict):
            raise self.create_error(("strings",), "expected keys and their text, or the path of a YAML file of them")
        try:
            return create_string_table(self.contents.language, overrides)
        except StringTableError as error:
            if strings_path and error.key_path[0] == "strings":
                tree = YAML().load(strings_path.read_bytes())
                raise BuildError(_format_error(strings_path, tree, error.key_path[1:], str(error))) from None
            raise self.create_error(error.key_path, str(error)) from None

    def create_error(self, key_path: KeyPath, problem: str) -> BuildError:
        """Return an error that names the line and column of `key_path`."""
        if self.is_from_files:
            return BuildError(_format_setting_error(key_path, problem))
        return BuildError(_format_error(self.path, self.tree, key_path, problem))


def get_gallery_path() -> Path:
    """Return the gallery's own manifest: a wheel has it inside the package, and a checkout beside it."""
    packaged = Path(__file__).with_name(FILE_NAME)
    return packaged if packaged.exists() else packaged.parent.with_name(FILE_NAME)


def create_file_manifest(paths: Sequence[Path], root: Path | None = None) -> Manifest:
    """Return a site with a page for each Python file, which may be in any directory. FILE.py becomes FILE/."""
    entries: dict[str, Entry] = {}
    for path in dict.fromkeys(path.absolute() for path in paths):
        check_sims_not_shadowed(path.parent)
        if path.suffix != ".py" or not path.is_file():
            raise BuildError(f"{path} is not a Python file. A directory with a {FILE_NAME} is built from inside it.")
        if not re.fullmatch(FILE_STEM_PATTERN, path.stem) or path.stem.lower() in RESERVED_NAMES:
            reserved = ", ".join(sorted(RESERVED_NAMES))
            raise BuildError(f"{path}: a figure's name has letters, digits, - and _, and is not {reserved}. Rename it.")
        if other := entries.get(path.stem.casefold()):
            raise BuildError(f"{other.path} and {path} would both become the page {path.stem}/. Rename one.")
        entry = entries[path.stem.casefold()] = Entry.model_construct(name=path.stem)
        entry._path = path.parent.resolve() / path.name
    contents = Contents(version=1, title="Figures", sections=[Section(figures=[*entries.values()])])
    root = root or Path.cwd()
    return Manifest(contents, root, root / FILE_NAME, None)


def load_manifest(root: Path, files: Sequence[Path] = (), *, require_pages: bool = True) -> Manifest:
    """Return the site of `files` if there are any, or else read the manifest in `root`, or else the gallery's.

    With `require_pages`, the manifest must list a figure or an article.
    """
    if files:
        return create_file_manifest(files, root)
    check_sims_not_shadowed(root)
    has_manifest = (root / FILE_NAME).exists()
    path = root / FILE_NAME if has_manifest else get_gallery_path()
    try:
        source, text_loader = path.read_bytes(), YAML()
        text_loader.Constructor = TextConstructor
        tree, text_tree = YAML().load(source), text_loader.load(source)
    except MarkedYAMLError as error:
        mark, problem = error.problem_mark, YAML_MESSAGES.get(error.problem, error.problem)
        raise BuildError(f"{path}:{mark.line + 1}:{mark.column + 1}: {problem}") from None
    except (YAMLError, ValueError) as error:
        raise BuildError(f"{path}: {error}") from None
    try:
        contents = Contents.model_validate(text_tree)
    except ValidationError as validation_error:
        problems = [
            (error["loc"], VALIDATION_MESSAGES.get(error["type"], error["msg"])) for error in validation_error.errors()
        ]
        raise BuildError("\n".join(_format_error(path, tree, *problem) for problem in problems)) from None
    if not has_manifest:
        console.print(f"{root} has no {FILE_NAME}, so this is the built-in gallery. `livefig new NAME` starts a site.")
        contents.pictures = Contents.model_fields["pictures"].default

    manifest = Manifest(contents, root, path, tree)
    if require_pages and not (contents.sections or contents.articles):
        raise manifest.create_error(("sections",), f"{VALIDATION_MESSAGES['missing']}, and there are no `articles`")
    manifest.load_strings()
    used_names: set[str] = set()
    for key_path, entry in manifest.iter_entries():
        if entry.name in used_names | RESERVED_NAMES:
            reason = "listed twice" if entry.name in used_names else "the name of one of the site's own directories"
            raise manifest.create_error(
                key_path, f"{entry.name} is {reason}; write {{name: another, figure: {entry.name}}}"
            )
        used_names.add(entry.name)
        if entry.defaults:
            # Only a setting's type can decide between the text and YAML's typed value, so both are kept.
            typed_defaults = reduce(getitem, (*key_path, "defaults"), tree)
            entry._default_texts = entry.defaults
            entry.defaults = {str(name): value for name, value in typed_defaults.items() if value is not None}
    return manifest


def _format_setting_error(key_path: KeyPath, problem: str) -> str:
    return ": ".join([*(key for key in key_path if isinstance(key, str)), problem])


def _format_error(path: Path, tree: Any, key_path: KeyPath, problem: str) -> str:
    """Prefix a problem with the line and column of the deepest part of `key_path` that the file has."""
    line = column = 0
    for key in key_path:
        if key not in (getattr(getattr(tree, "lc", None), "data", None) or {}):
            break
        line, column = tree.lc.data[key][:2]
        tree = tree[key]
    keys = [key for key in key_path if isinstance(key, str)]
    return f"{path}:{line + 1}:{column + 1}: " + (f"{keys[-1]}: " if keys else "") + problem
