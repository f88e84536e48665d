"""`python -m livefig.runtime.compiler MODULE --out DIR`: compile a model's kernels and say which vectorised."""

import importlib
import re
import sys
from pathlib import Path

import click
import llvmlite.binding as llvm

from ...support import user_modules
from ...support.errors import BuildError
from . import environment, frontend, module  # noqa: F401
from .deadline import RunningTime
from .linker import LIBM
from .tracing import trace_model


def summarize_listing(listing: str) -> str:
    """Say how much of a listing is vector arithmetic, and which functions of the maths library it calls."""
    vector = re.findall(r"^\s*([if]\d+x\d+)\.(?!splat|extract|replace|shuffle)", listing, flags=re.M)
    lanes = len(re.findall(r"\.(?:extract|replace)_lane", listing))
    calls = sorted(set(re.findall(rf"^\s*call\s+((?:{'|'.join(LIBM.split())})f?)$", listing, flags=re.M)))
    shapes = ", ".join(f"{vector.count(shape)} {shape}" for shape in sorted(set(vector)))
    verdict = f"vectorised ({shapes}; {lanes} lane moves)" if vector else "scalar"
    return verdict + (f"; calls {', '.join(calls)}" if calls else "")


@click.command()
@click.argument("modules", nargs=-1, required=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Write each .wasm and listing here.")
def main(modules: tuple[str, ...], out: Path | None) -> None:
    """Compile the kernels that MODULES define or import, and say which of them vectorised.

    For functions with no annotations or signature, give MODULE:CLASS, and that model is run to find their types.
    """
    frontend.Options.runs_on_host = any(":" in name for name in modules)
    try:
        with user_modules.enable_imports(Path.cwd(), ", ".join(modules)):
            for name in modules:
                trace_model(name, RunningTime()) if ":" in name else importlib.import_module(name)
            variants, warnings = module.compile_functions()
            binaries = [(module.link_variants([variant]) / "module.wasm").read_bytes() for variant in variants]
    except BuildError as error:
        sys.exit(str(error))
    for warning in warnings:
        click.echo(warning, err=True)
    names: list[str] = []
    for variant, binary in zip(variants, binaries, strict=True):
        names.append(name := re.sub("[<>]", "", variant.function.key.partition(":")[0]))
        name += f".{names.count(name)}" if names.count(name) > 1 else ""
        optimised = llvm.parse_assembly((variant.directory / "kernel.ll").read_text("utf-8"))
        listing = frontend.get_target_machine().emit_assembly(optimised)
        click.echo(f"{name}: {len(binary):,} bytes, {summarize_listing(listing)}")
        if out:
            out.mkdir(parents=True, exist_ok=True)
            (out / f"{name}.wasm").write_bytes(binary)
            (out / f"{name}.s").write_text(listing, "utf-8")


if __name__ == "__main__":
    main()
