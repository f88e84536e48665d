"""Lists the packages, and copies the gallery's panel.yaml and articles into the wheel. See also pyproject.toml."""

from pathlib import Path

from setuptools import find_namespace_packages, setup
from setuptools.command.build_py import build_py

#: Each package's directory. Setuptools finds packages by itself only where the two have the same name.
PACKAGE_DIRECTORIES = {"sims": "sims", "livefig": "app", "livefig.static": "static"}


class BuildWithGallery(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            self.copy_file("panel.yaml", str(Path(self.build_lib, "livefig", "panel.yaml")))
            self.copy_tree("articles", str(Path(self.build_lib, "livefig", "articles")))


subpackages = [
    f"{package}.{name}"
    for package, directory in PACKAGE_DIRECTORIES.items()
    for name in find_namespace_packages(directory)
]
setup(
    packages=[*PACKAGE_DIRECTORIES, *subpackages],
    package_dir=PACKAGE_DIRECTORIES,
    cmdclass={"build_py": BuildWithGallery},
)
