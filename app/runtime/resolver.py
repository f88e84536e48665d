"""Chooses a version of each package that a model needs, from the package index and from Pyodide's lock."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename
from resolvelib import AbstractProvider, BaseReporter, ResolutionImpossible, ResolutionTooDeep, Resolver

from ..support.errors import BuildError
from ..support.progress import console
from . import pyodide
from .libraries import BASE_VERSIONS, Package
from .lock import Lock
from .wheels import PackageNotFoundError, fetch_wheel, read_metadata

#: Each version that is tried must be downloaded, so backtracking stops at this many for one package.
MAX_INDEX_VERSIONS = 10
MAX_RESOLUTION_ROUNDS = 2000

#: A canonical name and a set of extras. The candidate with extras depends on the one without.
type Identifier = tuple[str, frozenset[str]]


@dataclass(frozen=True)
class Dependency:
    requirement: Requirement
    #: Whether a package from the lock requires it. Those were tested with the lock's other versions.
    prefers_lock: bool = False


@dataclass(frozen=True)
class Candidate:
    name: str
    version: str
    #: None for a base package, which every site already has.
    path: Path | None
    is_from_lock: bool = False
    url: str | None = None
    extras: frozenset[str] = frozenset()


def get_marker_environment(lock: Lock) -> dict[str, str]:
    """Return the values that environment markers (PEP 508) have in the browser."""
    return {
        "implementation_name": "cpython",
        "implementation_version": lock.python_version,
        "os_name": "posix",
        "platform_machine": "wasm32",
        "platform_python_implementation": "CPython",
        "platform_release": lock.emscripten_version,
        "platform_system": "Emscripten",
        "platform_version": "#1",
        "python_full_version": lock.python_version,
        "python_version": pyodide.PYTHON_VERSION,
        "sys_platform": "emscripten",
    }


def resolve_packages(requirements: list[Requirement], lock: Lock) -> list[Package]:
    """Download and return the packages that satisfy `requirements`, with dependencies but without base packages."""
    provider = Provider(lock)
    dependencies = [Dependency(requirement) for requirement in provider.select_applicable(requirements)]
    try:
        candidates = Resolver(provider, BaseReporter()).resolve(dependencies, MAX_RESOLUTION_ROUNDS).mapping.values()
    except ResolutionImpossible as error:
        raise BuildError(provider.describe_conflict(error.causes)) from None
    except ResolutionTooDeep:
        names = ", ".join(map(str, requirements))
        raise BuildError(f"Found no compatible versions of {names} for the browser. Pin them in `packages`.") from None
    packages = []
    for candidate in sorted(candidates, key=lambda candidate: candidate.name):
        if not candidate.path or candidate.extras:
            continue
        directory = lock.entries[candidate.name].install_directory if candidate.is_from_lock else pyodide.SITE_PACKAGES
        packages.append(Package(candidate.name, candidate.version, candidate.path, directory))
        if candidate.name in provider.lock_errors:
            console.print(f"The package source lacks {candidate.name}, so it comes from the package index.")
    return packages


class Provider(AbstractProvider[Dependency, Candidate, Identifier]):
    """Finds candidates lazily, so that only those which the resolver tries are downloaded."""

    def __init__(self, lock: Lock) -> None:
        self.lock = lock
        #: Why each source could not supply a package, by the package's name.
        self.lock_errors: dict[str, str] = {}
        self.index_errors: dict[str, str] = {}
        self.index_candidates: dict[str, list[Candidate]] = defaultdict(list)
        self.failed_queries: set[str] = set()

    def identify(self, requirement_or_candidate: Dependency | Candidate) -> Identifier:
        if isinstance(requirement_or_candidate, Candidate):
            return requirement_or_candidate.name, requirement_or_candidate.extras
        requirement = requirement_or_candidate.requirement
        return canonicalize_name(requirement.name), frozenset(requirement.extras)

    def get_preference(self, identifier: Identifier, *args: Any, **kwargs: Any) -> str:
        return identifier[0]

    def find_matches(
        self,
        identifier: Identifier,
        requirements: Mapping[Identifier, Iterator[Dependency]],
        incompatibilities: Mapping[Identifier, Iterator[Candidate]],
    ) -> Callable[[], Iterator[Candidate]]:
        return partial(self._iter_matches, identifier, [*requirements[identifier]], {*incompatibilities[identifier]})

    def is_satisfied_by(self, requirement: Dependency, candidate: Candidate) -> bool:
        url, specifier = requirement.requirement.url, requirement.requirement.specifier
        return url == candidate.url if url else _is_allowed(candidate.version, specifier)

    def get_dependencies(self, candidate: Candidate) -> list[Dependency]:
        if not candidate.path:
            return []
        declared = _read_requirements(candidate.path)
        requirements = self.select_applicable(declared)
        if candidate.extras:
            requirements = [
                item for item in self.select_applicable(declared, candidate.extras) if item not in requirements
            ]
            pin = f" @ {candidate.url}" if candidate.url else f"=={candidate.version}"
            requirements.append(Requirement(candidate.name + pin))
        elif candidate.is_from_lock:
            requirements = self._list_lock_requirements(candidate.name, requirements)
        return [Dependency(requirement, candidate.is_from_lock) for requirement in requirements]

    def select_applicable(self, requirements: list[Requirement], extras: Iterable[str] = ()) -> list[Requirement]:
        """Return the `requirements` whose markers hold in the browser."""
        environments = [get_marker_environment(self.lock) | {"extra": extra} for extra in extras or [""]]
        return [item for item in requirements if not item.marker or any(map(item.marker.evaluate, environments))]

    def describe_conflict(self, causes: Iterable[Any]) -> str:
        """Explain resolvelib's `causes`, each of which has a Dependency and the Candidate that declared it."""
        lines, names = [], set()
        for dependency, parent in causes:
            requirement = dependency.requirement
            requirer = f"{parent.name} {parent.version}" if parent else "The figure"
            lines.append(f"    {requirer} requires {requirement.name}{requirement.specifier}")
            names.add(canonicalize_name(requirement.name))
        for name in sorted(names):
            if name in BASE_VERSIONS:
                lines.append(
                    f"The browser has {name} {BASE_VERSIONS[name]}, which cannot be replaced. In `packages`, choose a "
                    "version that supports it, or else remove the package."
                )
            elif name in self.lock_errors:
                lines.append(self.lock_errors[name])
            else:
                entry = self.lock.entries.get(name)
                lines += [self.index_errors[name]] if name in self.index_errors else []
                lines.append(f"Pyodide's lock has {f'only {name} {entry.version}' if entry else f'no {name}'}.")
        return "\n".join(["The browser's packages could not be resolved.", *dict.fromkeys(lines)])

    def _list_lock_requirements(self, name: str, declared: list[Requirement]) -> list[Requirement]:
        """The lock decides what its packages depend on: it adds shared libraries, and omits what cannot run there.

        A wheel's own version bounds apply to the base packages, and wherever the lock's version is within them.
        """
        dependencies = self.lock.entries[name].dependencies
        requirements = [Requirement(dependency) for dependency in dependencies]
        for requirement in declared:
            dependency = canonicalize_name(requirement.name)
            entry = self.lock.entries.get(dependency) if dependency in dependencies else None
            if dependency in BASE_VERSIONS or (entry and _is_allowed(entry.version, requirement.specifier)):
                requirements.append(Requirement(f"{dependency}{requirement.specifier}"))
        return requirements

    def _iter_matches(
        self, identifier: Identifier, dependencies: list[Dependency], rejected: set[Candidate]
    ) -> Iterator[Candidate]:
        name, extras = identifier
        for candidate in self._iter_candidates(name, dependencies):
            candidate = replace(candidate, extras=extras)
            if candidate not in rejected and all(self.is_satisfied_by(item, candidate) for item in dependencies):
                yield candidate

    def _iter_candidates(self, name: str, dependencies: list[Dependency]) -> Iterator[Candidate]:
        """Yield candidates, the preferred one first."""
        if name in BASE_VERSIONS:
            yield Candidate(name, BASE_VERSIONS[name], None)
            return
        if url := next((item.requirement.url for item in dependencies if item.requirement.url), None):
            yield replace(_create_index_candidate(fetch_wheel(f"{name} @ {url}")), url=url)
            return
        specifier = SpecifierSet(",".join(str(item.requirement.specifier) for item in dependencies))
        index_candidates = self._iter_index_candidates(name, specifier)
        prefers_lock = self.lock.source or any(item.prefers_lock for item in dependencies)
        if not prefers_lock and (newest_candidate := next(index_candidates, None)):
            yield newest_candidate
        entry = self.lock.entries.get(name)
        if entry and _is_allowed(entry.version, specifier):
            if name not in self.lock_errors:
                try:
                    path = self.lock.fetch_file(entry)
                except PackageNotFoundError as error:
                    self.lock_errors[name] = str(error)
                else:
                    yield Candidate(name, entry.version, path, is_from_lock=True)
            if entry.install_directory != pyodide.SITE_PACKAGES:
                # A project of the same name on the index would be unrelated to the shared library.
                return
        yield from index_candidates

    def _iter_index_candidates(self, name: str, specifier: SpecifierSet) -> Iterator[Candidate]:
        """Yield the versions that are already downloaded, and then ask pip for the newest of the others."""
        candidates = self.index_candidates[name]
        index = 0
        while True:
            if index == len(candidates):
                exclusions = SpecifierSet(",".join(f"!={item.version}" for item in candidates))
                query = f"{name}{specifier & exclusions}"
                if index == MAX_INDEX_VERSIONS or query in self.failed_queries:
                    return
                try:
                    candidates.append(_create_index_candidate(fetch_wheel(query)))
                except PackageNotFoundError as error:
                    self.failed_queries.add(query)
                    if not candidates:
                        self.index_errors[name] = str(error)
                    return
            if _is_allowed(candidates[index].version, specifier):
                yield candidates[index]
            index += 1


def _create_index_candidate(path: Path) -> Candidate:
    name, version, *_ = parse_wheel_filename(path.name)
    return Candidate(name, str(version), path)


def _is_allowed(version: str, specifier: SpecifierSet) -> bool:
    return not specifier or specifier.contains(version, prereleases=True)


def _read_requirements(path: Path) -> list[Requirement]:
    try:
        return [Requirement(str(text)) for text in read_metadata(path).get_all("Requires-Dist", [])]
    except InvalidRequirement as error:
        raise BuildError(f"{path.name} has an invalid Requires-Dist field: {error}") from None
