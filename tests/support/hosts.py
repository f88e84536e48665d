"""Starts a real `panel serve` or JupyterLab on the loopback address."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from livefig.dev import static_server

TOY_SITE_DIRECTORY = Path(__file__).parent.parent / "sites" / "toy"


@contextmanager
def run_server(arguments, directory, **environment):
    """Run a Python module, with `{port}` in its arguments filled in, and yield its URL once it is listening."""
    with static_server.create_listener() as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *(str(argument).replace("{port}", str(port)) for argument in arguments)]
    path = os.pathsep.join(filter(None, [str(TOY_SITE_DIRECTORY), os.environ.get("PYTHONPATH")]))
    with subprocess.Popen(command, cwd=directory, env=os.environ | {"PYTHONPATH": path} | environment) as process:
        try:
            while not _is_listening(port):
                assert process.poll() is None, f"{arguments[0]} did not start"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def run_panel_server(*scripts):
    options = ["--address=127.0.0.1", "--port={port}", "--allow-websocket-origin=127.0.0.1:{port}"]
    return run_server(["panel", "serve", *scripts, *options], scripts[0].parent)


def run_jupyter_lab(directory, token):
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port={port}", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    directories = {name: str(directory / ".home") for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")}
    return run_server(["jupyterlab", *options], directory, JUPYTER_TOKEN=token, **directories)
