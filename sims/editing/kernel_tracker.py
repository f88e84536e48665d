"""Gives a function compiled code only if its fingerprint equals that of the function that the build compiled.

`sims.jit.function` finds compiled code by name and line, which is right only for the original source. The tracker
patches that module, so it needs an interpreter that runs no other figure.
"""

from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from itertools import accumulate
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from sims.jit.function import CompiledFunction, Variant, _resolve_class, get_function_key, variants
from sims.jit.patching import patch_attribute

from .fingerprint import Fingerprint, Fingerprinter
from .plain_python import patch_square_root, run_as_python
from .source_files import SourceFiles

#: The key of a function that has no compiled code.
NO_KEY = ""


class Match(NamedTuple):
    #: The key of the original function whose compiled code applies, or NO_KEY.
    key: str
    fingerprint: Fingerprint


class KernelTracker:
    """Records the functions of the original model until `finish_recording`, and matches any later one against them."""

    def __init__(self, files: SourceFiles) -> None:
        self._files = files
        self._fingerprinter = Fingerprinter(files)
        self._is_recording = True
        #: Numba reads globals at a function's first call, so an original is recorded then.
        self._uncalled_originals: dict[CompiledFunction, None] = {}
        #: By qualified name, which closures and redefinitions share.
        self._originals: defaultdict[str, list[Match]] = defaultdict(list)
        #: {"module:Class": fields} for the original named tuples. Compiled code identifies a class by name alone.
        self._original_fields: dict[str, tuple[str, ...]] = {}
        #: The functions of the edited model. A match is None before the first call.
        self._matches: WeakKeyDictionary[CompiledFunction, Match | None] = WeakKeyDictionary()
        self._reports: WeakKeyDictionary[CompiledFunction, dict[str, Any]] = WeakKeyDictionary()

    def install_patches(self) -> None:
        patch_square_root()

        @patch_attribute(CompiledFunction, "__init__")
        def register_function(original: Any, function: CompiledFunction, definition: Any) -> None:
            original(function, definition)
            if self._files.is_model_module(definition.__globals__.get("__name__", "")):
                (self._uncalled_originals if self._is_recording else self._matches)[function] = None

        @patch_attribute(CompiledFunction, "__call__")
        def call_function(original: Any, function: CompiledFunction, /, *arguments: Any, **named: Any) -> Any:
            function._variants = variants.get(function.key, ())
            return original(function, *arguments, **named)

        @patch_attribute(CompiledFunction, "_dispatch")
        def dispatch_call(_: Any, function: CompiledFunction, arguments: tuple[Any, ...]) -> Any:
            for variant in function._variants:
                if (result := variant.call(*arguments)) is not NotImplemented:
                    return result
            if function in self._matches and function not in self._reports:
                self._report_function(function, "types")
            return run_as_python(function, arguments)

        @patch_attribute(Variant, "matches_constant")
        def match_constant(original: Any, variant: Variant, index: int, value: Any) -> bool:
            if not (is_match := original(variant, index, value)) or isinstance(value, CompiledFunction):
                return is_match
            if self._is_recording:
                self._original_fields[variant.constants[index]] = value._fields
            return value._fields == self._original_fields.get(variant.constants[index])

        CompiledFunction.key = property(self._get_key)  # type: ignore[assignment,method-assign]

    def import_compiled_modules(self) -> None:
        """Import each module that has compiled code, since the original model may do so only in some later call."""
        for name in {key.partition(":")[0].rpartition(".")[0] for key in variants}:
            # The name may end with a class or an enclosing function.
            with suppress(ImportError):
                for prefix in accumulate(name.split("."), "{}.{}".format):
                    import_module(prefix)

    def has_undefined_originals(self) -> bool:
        """Return whether the build compiled a closure that the original model has not created yet."""
        keys = {original.key for originals in self._originals.values() for original in originals}
        keys.update(map(get_function_key, self._uncalled_originals))
        return any(self._files.is_model_module(key) for key in variants.keys() - keys)

    def finish_recording(self) -> None:
        for function in [*self._uncalled_originals]:
            self._get_key(function)
        for name in {name for key_variants in variants.values() for item in key_variants for name in item.constants}:
            # The others name functions, or classes that are not globals.
            with suppress(KeyError, AttributeError):
                self._original_fields.setdefault(name, _resolve_class(name)._fields)
        self._is_recording = False

    def clear_matches(self) -> None:
        """Forget the functions of an earlier edit, which must not be called again."""
        self._matches.clear()
        self._reports.clear()

    def report_uncalled_functions(self) -> None:
        """Report those that would run as plain Python if they were called now."""
        for function in [function for function, match in self._matches.items() if not match]:
            self._match_function(function)

    def list_plain_functions(self) -> list[dict[str, Any]]:
        """Return the "name", "reason", "file" and "line" of each function that runs as plain Python."""
        return [*{(*report.values(),): report for report in self._reports.values()}.values()]

    def _get_key(self, function: CompiledFunction) -> str:
        if function in self._matches:
            match = self._matches[function]
            if not match or (match.key and not match.fingerprint.inputs.is_unchanged):
                match = self._matches[function] = self._match_function(function)
            return match.key
        if "key" not in vars(function):
            vars(function)["key"] = get_function_key(function)
        if function in self._uncalled_originals:
            del self._uncalled_originals[function]
            original = Match(vars(function)["key"], self._fingerprinter.compute_fingerprint(function))
            self._originals[_get_qualified_name(function)].append(original)
        return vars(function)["key"]

    def _match_function(self, function: CompiledFunction) -> Match:
        fingerprint = self._fingerprinter.compute_fingerprint(function)
        originals = self._originals.get(_get_qualified_name(function), [])
        for original in originals:
            if original.fingerprint.contents == fingerprint.contents:
                self._reports.pop(function, None)
                return Match(original.key, fingerprint)
        is_same_code = any(original.fingerprint.definition == fingerprint.definition for original in originals)
        self._report_function(function, "dependency" if is_same_code else "edited" if originals else "new")
        return Match(NO_KEY, fingerprint)

    def _report_function(self, function: CompiledFunction, reason: str) -> None:
        file = self._files.find_file(function.py_func)
        path, line = file.locate_line(function.py_func.__code__.co_firstlineno) if file else (None, None)
        self._reports[function] = {"name": function.py_func.__name__, "reason": reason, "file": path, "line": line}


def _get_qualified_name(function: CompiledFunction) -> str:
    return f"{function.py_func.__module__}.{function.py_func.__qualname__}"
