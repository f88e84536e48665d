"""Links compiled functions and the support library into one WebAssembly side module, with Zig's clang and wasm-ld."""

import re
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import numba
import ziglang

from ...support.errors import BuildError
from ..cache import compute_digest, get_cached_directory

SUPPORT_DIRECTORY = Path(__file__).with_name("support")
NUMBA_DIRECTORY = Path(numba.__file__).parent
TRIPLE = "wasm32-unknown-emscripten"
FEATURES = ["simd128", "bulk-memory", "nontrapping-fptoint", "sign-ext", "mutable-globals"]
LIBM = """acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fma fmax fmin fmod hypot
    ldexp log log10 log1p log2 nextafter pow round sin sincos sinh tan tanh"""
#: What a kernel may import from Pyodide. The support library imports more, all of which a test checks.
KERNEL_IMPORTS = {
    *(name + precision for name in LIBM.split() for precision in ("", "f")),
    *("memcpy", "memmove", "memset", "memcmp", "__multi3", "__powidf2", "__powisf2", "PyTuple_GetItem"),
}
SUPPORT_IMPORTS = {
    *re.findall(r"\b(Py[A-Za-z]*_\w+)\(", (SUPPORT_DIRECTORY / "calls.c").read_text("utf-8")),
    *("malloc", "realloc", "free", "frexp", "lgamma", "tgamma", "PyErr_NoMemory"),
}
#: Definitions that are copied from Numba's C sources, whose other parts need the host's headers.
FUNCTION_PATTERN = r"^[^\n]+\n{}\(.*?\n\}}"
RANDOM_FUNCTIONS = "numba_rnd_shuffle numba_rnd_init get_next_int32 get_next_double loggam numba_poisson_ptrs"
HELPER_FUNCTIONS = (
    "nocopy_empty_reshape numba_attempt_nocopy_reshape numba_gettyperecord numba_get_PyUnicode_ExtendedCase"
)
EXCERPTS = {
    "_random.c": [r"#define MT_N.*?\} rnd_state_t;", *map(FUNCTION_PATTERN.format, RANDOM_FUNCTIONS.split())],
    "_helperlib.c": [r'#include "_unicodetype_db.h"', *map(FUNCTION_PATTERN.format, HELPER_FUNCTIONS.split())],
}


class MissingSymbolError(Exception):
    """An object file refers to `symbol`, which neither the support library nor Pyodide defines."""

    def __init__(self, symbol: str) -> None:
        super().__init__(symbol)
        self.symbol = symbol


def run_zig(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    executable = Path(ziglang.__file__).with_name("zig")
    return subprocess.run([executable, *arguments], capture_output=True, encoding="utf-8", errors="replace")


@cache
def get_support_key() -> str:
    return compute_digest(*sorted(SUPPORT_DIRECTORY.iterdir()), Path(__file__), version("numba"), version("ziglang"))


def get_support_directory() -> Path:
    """Return the cached directory of the support library's object files, and of the list of allowed imports."""

    def compile_support(directory: Path) -> None:
        excerpts = [
            re.findall(pattern, (NUMBA_DIRECTORY / name).read_text("utf-8"), flags=re.S | re.M)[0]
            for name, patterns in EXCERPTS.items()
            for pattern in patterns
        ]
        (directory / "excerpts.h").write_text("\n".join([*excerpts, ""]), "utf-8")
        (directory / "imports.txt").write_text("\n".join(sorted(KERNEL_IMPORTS | SUPPORT_IMPORTS)), "utf-8")
        builtin_headers = Path(ziglang.__file__).with_name("lib") / "include"
        options = [f"--target={TRIPLE}", "-O3", "-fPIC", "-fvisibility=hidden", "-fcx-limited-range", "-nostdinc", "-w"]
        options += [f"-m{feature}" for feature in FEATURES]
        options += [f"-I{path}" for path in (SUPPORT_DIRECTORY, directory, NUMBA_DIRECTORY, builtin_headers)]
        for source in (*SUPPORT_DIRECTORY.glob("*.c"), *NUMBA_DIRECTORY.glob("cext/*.c")):
            definitions = ["-DNUMBA_SOURCE", "-Os"] if source.parent != SUPPORT_DIRECTORY else []
            process = run_zig("clang", *options, *definitions, "-c", source, "-o", directory / f"{source.stem}.o")
            if process.returncode:
                raise BuildError(f"{source.name} could not be compiled for the browser.\n{process.stderr}")

    return get_cached_directory("support", get_support_key(), compile_support)


def link_module(object_paths: list[Path], exports: list[str]) -> bytes:
    """Return a side module that has only what `exports` need, or raise MissingSymbolError."""
    support = get_support_directory()
    options = ["-shared", "--experimental-pic", "-Bsymbolic", "--strip-all", "--compress-relocations", "-O2"]
    options += ["--fatal-warnings", "--unresolved-symbols=report-all", "--no-demangle", "--no-export-dynamic"]
    options += [f"--allow-undefined-file={support / 'imports.txt'}"]
    options += [f"--export={name}" for name in ("livefig_initialize", *exports)]
    with TemporaryDirectory() as temporary_directory:
        output = Path(temporary_directory, "module.wasm")
        process = run_zig("wasm-ld", *options, *object_paths, *sorted(support.glob("*.o")), "-o", output)
        if missing := re.search(r"(?:undefined symbol: |against symbol `)([^\s`]+)", process.stderr):
            raise MissingSymbolError(missing[1])
        if process.returncode:
            raise BuildError(f"The model's compiled functions could not be linked.\n{process.stderr}")
        return output.read_bytes()
