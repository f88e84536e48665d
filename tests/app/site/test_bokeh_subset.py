"""A site's BokehJS has the models that its figures use, and no others."""

import bokeh.models
from bokeh.model import Model

from livefig.site import bokeh_subset


def build_script(*type_names):
    document = {"roots": [{"attributes": {"child": {"type": "object", "name": name}}} for name in type_names]}
    return b"\n".join(bokeh_subset.build_bundles([document]).values())


def test_unused_models_are_removed():
    script = build_script("Figure", "Slider")
    assert b"class Figure " in script and b"class Plot " in script and b"class Slider " in script
    assert b"class DatePicker " not in script and b"class TileRenderer " not in script
    assert b"class DatePicker " in build_script("DatePicker")


def test_models_that_the_page_creates_are_kept():
    script = build_script("Figure")
    assert b"class LogTicker " in script and b"class LogTickFormatter " in script and b"class LogScale " in script


def test_unknown_model_keeps_every_module():
    assert build_script("NoSuchModel") == b"\n".join(path.read_bytes() for path in bokeh_subset.BUNDLE_PATHS)


def test_every_model_is_registered_in_subset(page):
    full_script = build_script("NoSuchModel").decode()
    filter_registered = """([script, names]) => {
      delete globalThis.Bokeh;
      (0, eval)(script);
      return names.filter((name) => Bokeh.require("base").default_resolver.get(name));
    }"""
    classes = [item for item in vars(bokeh.models).values() if isinstance(item, type) and issubclass(item, Model)]
    names = page.evaluate(filter_registered, [full_script, sorted({item.__qualified_model__ for item in classes})])
    assert len(names) > 250
    for start in range(0, len(names), 25):
        group = names[start : start + 25]
        script = build_script(*group).decode()
        assert len(script) < len(full_script)
        assert page.evaluate(filter_registered, [script, group]) == group
