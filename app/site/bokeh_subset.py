"""Removes the modules that a site does not use from BokehJS, which is then half as much to download and to evaluate.

A bundle has one function for each module, and a table of their names. Its index modules import every model in order to
register it, and skip an export that is undefined. So an unused module can be replaced with an empty function.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import bokeh

from ..support.errors import BuildError
from ..support.templates import STATIC_DIRECTORY

BOKEH_DIRECTORY = Path(bokeh.__file__).parent / "server" / "static" / "js"
BUNDLE_PATHS = (BOKEH_DIRECTORY / "bokeh.min.js", BOKEH_DIRECTORY / "bokeh-widgets.min.js")
MODULE_START_PATTERN = re.compile(r"^(?=(?:\d+: )?function _\()", re.MULTILINE)
MODULE_HEAD_PATTERN = re.compile(r"(?P<key>(?:(?P<id>\d+): )?)function _\((?P<require>[\w$]+)")
FOOTER_PATTERN = re.compile(r"^[\]}], (?P<entry>\d+), (?P<ids>\{[^{}]*\})", re.MULTILINE)
CLASS_NAME_PATTERN = re.compile(r"\bclass (\w+)")
INDEX_NAME_PATTERN = re.compile(r"models/(.*/)?(index|main)")
STRING_PATTERN = re.compile(r'"([\w/]+)"')


@dataclass(frozen=True)
class Module:
    source: str
    #: What precedes its function in the bundle: "ID: " in an object, and nothing in an array.
    key: str
    dependency_ids: frozenset[int]


@dataclass(frozen=True)
class Bundle:
    header: str
    modules: dict[int, Module]
    footer: str
    entry_id: int
    ids_by_name: dict[str, int]


def build_bundles(documents: Iterable[Any]) -> dict[str, bytes]:
    """Return BokehJS's scripts by file name, with the modules that the serialised `documents` and the page need."""
    bundles = {path.name: _parse_bundle(path) for path in BUNDLE_PATHS}
    used_ids = _find_used_modules([*bundles.values()], set(_find_type_names([*documents])))
    return {name: _format_bundle(bundle, used_ids).encode() for name, bundle in bundles.items()}


@cache
def _parse_bundle(path: Path) -> Bundle:
    text = path.read_text("utf-8")
    footer = FOOTER_PATTERN.search(text)
    header, *sources = MODULE_START_PATTERN.split(text[: footer.start()] if footer else text)
    modules = {}
    for index, source in enumerate(sources):
        if head := MODULE_HEAD_PATTERN.match(source):
            # A local function may have the same minified name as `require`, which only keeps an extra module.
            calls = re.findall(rf"{re.escape(head['require'])}\((\d+)\)", source)
            modules[int(head["id"] or index)] = Module(source, head["key"], frozenset(map(int, calls)))
    ids_by_name = json.loads(footer["ids"]) if footer else {}
    if not footer or len(modules) != len(sources) or max(ids_by_name.values()) > max(modules, default=-1):
        raise BuildError(f"{path} does not have the module table of Bokeh 3.10. Reinstall livefig's dependencies.")
    return Bundle(header, modules, text[footer.start() :], int(footer["entry"]), ids_by_name)


def _find_type_names(value: Any) -> Iterator[str]:
    """Yield the unqualified class name of each model in a serialised document."""
    if isinstance(value, dict):
        if value.get("type") == "object" and isinstance(value.get("name"), str):
            yield value["name"].rpartition(".")[2]
        value = [*value.values()]
    if isinstance(value, list | tuple):
        for item in value:
            yield from _find_type_names(item)


def _find_used_modules(bundles: list[Bundle], type_names: set[str]) -> set[int]:
    """Return the ids of the modules to keep, which is all of them if one of `type_names` has no known module."""
    modules = {module_id: module for bundle in bundles for module_id, module in bundle.modules.items()}
    ids_by_name = {name: module_id for bundle in bundles for name, module_id in bundle.ids_by_name.items()}
    model_ids = {module_id for name, module_id in ids_by_name.items() if name.startswith("models/")}
    index_ids = {module_id for name, module_id in ids_by_name.items() if INDEX_NAME_PATTERN.fullmatch(name)}
    # Any string in the page's scripts may be the name of a class, or of a module that they pass to Bokeh.require.
    strings = {
        text for path in STATIC_DIRECTORY.rglob("*.js") for text in STRING_PATTERN.findall(path.read_text("utf-8"))
    }
    classes = {module_id: {*CLASS_NAME_PATTERN.findall(module.source)} for module_id, module in modules.items()}
    if type_names.difference(*classes.values()):
        return {*modules}
    pending = [bundle.entry_id for bundle in bundles]
    pending += [ids_by_name[name] for text in strings for name in (text, f"{text}/index") if name in ids_by_name]
    pending += [module_id for module_id in model_ids if classes[module_id] & (type_names | strings)]
    registration_ids = {ids_by_name["models/main"], ids_by_name["models/widgets/main"]}
    used_ids: set[int] = set()
    while pending:
        module_id = pending.pop()
        if module_id in modules and module_id not in used_ids:
            used_ids.add(module_id)
            pending += modules[module_id].dependency_ids - (model_ids if module_id in registration_ids else set())
    # The indexes that only register models are kept without those models.
    return used_ids | index_ids


def _format_bundle(bundle: Bundle, used_ids: set[int]) -> str:
    sources = [
        module.source if module_id in used_ids else f"{module.key}function(){{}},\n"
        for module_id, module in bundle.modules.items()
    ]
    return "".join([bundle.header, *sources, bundle.footer])
