"""Builds the files that a browser needs in order to run a model."""

from .bundle import Runtime, build_runtime
from .javascript import bundle_scripts, fetch_npm_package

__all__ = ["Runtime", "build_runtime", "bundle_scripts", "fetch_npm_package"]
