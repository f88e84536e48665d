"""Minimal wheels and a minimal npm registry, for tests of the build's downloads."""

import base64
import hashlib
import io
import json
import ssl
import tarfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile, ZipInfo


def write_zip(path, files):
    """Write a zip file with fixed timestamps, so that equal `files` give equal hashes and share cache entries."""
    with ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data)
    return path


def write_wheel(directory, name, version="1.0", tag="py3-none-any", requirements=(), files=None):
    """Write a wheel with `files`, or else one empty module, and return its path."""
    info, requirement_fields = f"{name}-{version}.dist-info", "".join(f"Requires-Dist: {r}\n" for r in requirements)
    metadata_files = {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requirement_fields}",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/RECORD": "",
    }
    return write_zip(directory / f"{name}-{version}-{tag}.whl", (files or {f"{name}.py": ""}) | metadata_files)


def write_lock(directory, dependencies=None):
    """Write a pyodide-lock.json of the wheels and zip files in `directory`. `dependencies` are by package name."""
    packages = {}
    for path in sorted([*directory.glob("*.whl"), *directory.glob("*.zip")]):
        name, version = path.stem.split("-")[:2]
        is_wheel = path.suffix == ".whl"
        packages[name] = {
            "name": name,
            "version": version,
            "file_name": path.name,
            "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "install_dir": "site" if is_wheel else "dynlib",
            "imports": [name] if is_wheel else [],
            "depends": (dependencies or {}).get(name, []),
        }
    info = {"abi_version": "2026_0", "arch": "wasm32", "platform": "emscripten_5_0_3", "python": "3.14.2"}
    (directory / "pyodide-lock.json").write_text(json.dumps({"info": info, "packages": packages}))
    return directory / "pyodide-lock.json"


def write_npm_package(directory, registry_url, name, source, dependencies):
    """Write version 1.0.0 of a package whose index.js is `source`."""
    manifest = {"name": name, "version": "1.0.0", "type": "module", "main": "index.js", "dependencies": dependencies}
    tarball = directory / f"{name}.tgz"
    with tarfile.open(tarball, "w:gz") as archive:
        for file_name, text in {"package.json": json.dumps(manifest), "index.js": source}.items():
            member = tarfile.TarInfo(f"package/{file_name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    integrity = "sha512-" + base64.b64encode(hashlib.sha512(tarball.read_bytes()).digest()).decode()
    versions = {"1.0.0": manifest | {"dist": {"tarball": registry_url + tarball.name, "integrity": integrity}}}
    (directory / name).write_text(json.dumps({"name": name, "dist-tags": {"latest": "1.0.0"}, "versions": versions}))


@contextmanager
def run_npm_registry(directory, certificate=None):
    """Serve the packages `outer` and its dependency `inner`, over TLS if `certificate` is a PEM file with its key."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=directory)) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}/"
        write_npm_package(directory, url, "outer", 'export { value } from "inner";', {"inner": "1.0.0"})
        write_npm_package(directory, url, "inner", "export const value = 1234;", {})
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield url
        finally:
            server.shutdown()
