"""Which library files a worker with no network holds."""

import pytest

from livefig.runtime.offline import OPTIONAL_IMPORT_PATTERN, OPTIONAL_PATH_PATTERN


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f():\n    import email.parser", True),
        ("import os, xml", True),
        ("lazy from http import client", True),
        ("from importlib import resources, metadata", True),
        ("importlib.import_module('sqlite3')", True),
        ("np.testing.assert_equal(a, b)", True),
        ("import codecs, traceback, importlib", False),
        ("from sims.trace import Trace\nfrom .html import escape", False),
        ("from urllib.parse import quote", False),
    ],
)
def test_import_of_optional_module_is_detected(source, expected):
    assert bool(OPTIONAL_IMPORT_PATTERN.search(source.encode())) is expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("email/parser.pyc", True),
        ("trace.pyc", True),
        ("site-packages/numpy/testing/__init__.pyc", True),
        ("traceback.pyc", False),
        ("urllib/parse.pyc", False),
        ("site-packages/numpy/random/__init__.pyc", False),
    ],
)
def test_optional_path_is_detected(path, expected):
    assert bool(OPTIONAL_PATH_PATTERN.match(f"/lib/python3.14/{path}")) is expected
