"""Compiles small WebAssembly shared libraries and extension modules, for tests of dynamic linking."""

from livefig.runtime.compiler.linker import TRIPLE, run_zig

#: CPython's PyModuleDef on wasm32, and the functions that the extension modules call.
PYTHON_HEADER = """
struct { long refcount; void *type, *init; long index; void *copy; const char *name, *doc; long size; void *rest[5]; }
    static definition = { .refcount = 1 << 30, .name = "extension", .size = -1 };
void *PyModule_Create2(void *, int);
int PyModule_AddIntConstant(void *, const char *, long);
"""


def compile_side_module(path, source, *linker_arguments):
    """Compile the C `source` to the shared library at `path`, and return its contents."""
    source_path, object_path = path.with_suffix(".c"), path.with_suffix(".o")
    source_path.write_text(source)
    commands = [
        ["clang", f"--target={TRIPLE}", "-fPIC", "-fvisibility=default", "-c", source_path, "-o", object_path],
        ["wasm-ld", "-shared", "--experimental-pic", "--unresolved-symbols=import-dynamic", object_path, "-o", path],
    ]
    commands[1] += linker_arguments
    for command in commands:
        process = run_zig(*command)
        assert process.returncode == 0, process.stderr
    return path.read_bytes()
