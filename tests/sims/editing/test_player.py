"""The calls "prepare" and "edit", in a real worker."""

import pytest

from sims.editing.output import MAX_OUTPUT_CHARACTERS

MODEL = "spring/model.py"
STEP = "self.x -= 0.01 * self.stiffness / MASS_KG"


def get_result(reply):
    assert "error" not in reply, reply["error"]
    return reply["results"][0]["value"]


def list_notice_keys(reply):
    return [notice["key"] for notice in get_result(reply)["notices"]]


def find_line(source, text):
    return source[: source.index(text)].count("\n") + 1


class TestModule:
    @pytest.fixture(scope="class")
    @classmethod
    def spring(cls, driver):
        return driver.start("spring")

    def test_edit_runs_with_its_data_files(self, spring):
        reply = spring.edit((MODEL, "0.01 *", "0.02 *"), then=[["step", 1]])
        assert reply["readouts"]["x"] == pytest.approx(1 - 0.02 * 4 / 0.5)
        assert get_result(reply)["notices"] == []

    def test_trial_finds_error_in_step_and_leaves_no_trace(self, spring):
        assert spring.edit((MODEL, STEP, "print('once'); 1 / 0"), trial=True)["output"]["text"] == "once\n"
        reply = spring.edit((MODEL, "self.x = 1.0", "self.x = 1.0; print('once')"), trial=True)
        assert (reply["readouts"]["steps"], reply["readouts"]["x"], reply["output"]["text"]) == (0, 1, "once\n")

    def test_syntax_error(self, spring):
        exception = spring.edit((MODEL, "self.x = 1.0", "self.x = 'é' + )"))["exception"]
        expected = {"type": "SyntaxError", "file": MODEL, "line": find_line(spring.sources[MODEL], "self.x = 1.0")}
        assert exception.items() >= (expected | {"column": len("        self.x = 'é' + )")}).items()

    def test_error_in_later_call(self, spring):
        get_result(spring.edit((MODEL, STEP, "self.x = 'é', (lambda: {}['key'])()")))
        reply = spring.request(["step", 1])
        exception, line = reply["exception"], find_line(spring.sources[MODEL], STEP)
        assert (exception["type"], exception["message"], exception["line"]) == ("KeyError", "'key'", line)
        assert exception["frames"][0]["text"][exception["column"] - 9 : exception["end_column"] - 9] == "{}['key']"
        assert [frame["function"] for frame in exception["frames"]] == ["step", "<lambda>"]
        assert "player" not in reply["error"]

    @pytest.mark.parametrize(
        ("statement", "type_name"),
        [("raise SystemExit", "SystemExit"), ("self.step()", "RecursionError"), ("assert False", "AssertionError")],
    )
    def test_unusual_errors(self, spring, statement, type_name):
        exception = spring.edit((MODEL, STEP, statement), trial=True)["exception"]
        assert (exception["type"], exception["line"]) == (type_name, find_line(spring.sources[MODEL], STEP))
        assert len(exception["frames"]) <= 20

    def test_frame_that_cannot_be_sent(self, spring):
        reply = spring.edit((MODEL, '"y": [0.0]', '"y": [print("kept") or object()]'))
        assert reply["exception"]["message"] == "a object cannot be sent to the page"
        assert "kept" in reply["output"]["text"]

    @pytest.mark.parametrize(
        ("old", "new", "key"),
        [
            ("import param", "import param, scipy", "edit_missing_module"),
            ("import param", "import param, sims.water", "edit_missing_module"),
            ("class Spring(", "class Coil(", "edit_missing_model"),
        ],
    )
    def test_advice(self, spring, old, new, key):
        assert spring.edit((MODEL, old, new))["exception"]["notice"]["key"] == key

    def test_output_is_bounded(self, spring):
        get_result(spring.edit((MODEL, STEP, "for i in range(10_000): print(f'{i:04}')")))
        output = spring.request(["step", 1])["output"]
        assert output["text"].endswith("9999\n") and len(output["text"]) == MAX_OUTPUT_CHARACTERS
        assert output["dropped"] == 50_000 - MAX_OUTPUT_CHARACTERS
        assert "output" not in spring.request(["settle", None])

    def test_controls(self, spring):
        declaration = 'load = param.Number(2.0, bounds=(0, 5), step=0.5, label="Load (kg)", doc="On the end.")'
        damping = 'damping = param.Number(0.1, bounds=(0, 1), doc="Of the motion.")'
        reply = spring.edit((MODEL, damping, declaration), (MODEL, "(1, 10)", "(1, 20)"), query={"damping": "0.3"})
        result = get_result(reply)
        assert (result["added"], result["changed"], result["removed"]) == (["load"], ["stiffness"], ["damping"])
        control = {"name": "load", "kind": "slider", "label": "Load", "unit": "kg", "help": "On the end."}
        assert result["controls"][1].items() >= (control | {"widget": {"start": 0, "end": 5, "step": 0.5}}).items()
        assert spring.request(["set", {"load": 3}])["settings"]["load"] == 3

    def test_setting_without_bounds_marks_its_line(self, spring):
        exception = spring.edit((MODEL, "0.1, bounds=(0, 1)", "0.1"))["exception"]
        assert "needs bounds" in exception["message"]
        assert exception["line"] == find_line(spring.sources[MODEL], "damping =")

    def test_edited_default_shows_unless_control_was_moved(self, spring):
        replacements = (MODEL, "Number(4.0", "Number(5.0"), (MODEL, "Number(0.1", "Number(0.2")
        reply = spring.edit(*replacements, query={"damping": "0.7"}, defaults={"stiffness": 2, "shape": "leaf"})
        assert reply["settings"].items() >= {"stiffness": 5, "damping": 0.7, "shape": "leaf"}.items()
        assert get_result(reply)["defaults"] == {"shape": "leaf"}

    def test_presets(self, spring):
        presets = MODEL, "    def setup", '    presets = {"shape": {"coil": {"damping": 0.6}}}\n\n    def setup'
        assert spring.edit(presets, defaults={"damping": 0.3})["settings"]["damping"] == 0.6
        assert list_notice_keys(spring.edit(presets, (MODEL, "Number(0.1", "Number(0.2"))) == ["edit_default_hidden"]

    def test_settings_and_work_survive_new_bounds_and_options(self, spring):
        settings = {"stiffness": 9, "shape": "bar", "marks": ["top", "end"]}
        reply = spring.edit(store=1, then=[["set", settings], ["pointer", {"kind": "click", "x": 0.25, "y": 0}]])
        replacements = (MODEL, "(1, 10)", "(1, 6)"), (MODEL, ', "bar"', ""), (MODEL, '"top", ', "")
        edited = spring.edit(*replacements, work=reply["work"], query=reply["query"])
        assert edited["settings"].items() >= {"stiffness": 6, "shape": "coil", "marks": ["end"]}.items()
        assert edited["readouts"]["anchor"] == 0.25 and not get_result(edited)["work_lost"]
        assert list_notice_keys(edited) == [None, "edit_value_clamped", "edit_options_dropped"]
        rejecting = spring.edit((MODEL, "float(saved)", "saved[0]"), work=reply["work"], query=reply["query"])
        assert get_result(rejecting)["work_lost"]

    def test_outputs_that_the_page_was_not_built_for(self, spring):
        notices = get_result(spring.edit((MODEL, '"y": [0.0]', '"z": [0.0]')))["notices"]
        assert [(notice["key"], notice["values"]) for notice in notices] == [
            ("edit_not_drawn", {"names": "bob.z"}),
            ("edit_not_returned", {"names": "bob.y"}),
        ]

    def test_unlisted_file_is_refused(self, spring):
        reply = spring.request(["edit", {"sources": {"spring/figure.py": ""}}])
        assert "lists no file named spring/figure.py" in reply["error"]


class TestOneFile:
    PATH = "wave_.py"

    @pytest.fixture(scope="class")
    @classmethod
    def wave(cls, driver):
        return driver.start("wave")

    def test_edit_uses_statement_that_was_not_shipped(self, wave):
        reply = wave.edit((self.PATH, "2 * frequency", "UNUSED / 2"))
        assert reply["readouts"]["peak"] == pytest.approx(3.14159265)
        assert list_notice_keys(reply) == []

    def test_new_argument_gets_control(self, wave):
        reply = wave.edit((self.PATH, "(frequency=1.0)", "(frequency=1.0, is_loud=True)"))
        assert (get_result(reply)["added"], list_notice_keys(reply)) == (["is_loud"], [])

    @pytest.mark.parametrize(("old", "new"), [("A wave", "A sine"), ("math.tau", "math.pi")])
    def test_dashboard_change_gives_notice(self, wave, old, new):
        (notice,) = get_result(wave.edit((self.PATH, old, new)))["notices"]
        assert (notice["key"], notice["line"]) == ("edit_dashboard", find_line(wave.sources[self.PATH], old))

    def test_model_that_uses_dashboard_name(self, wave):
        exception = wave.edit((self.PATH, "import interact", "import Plot, interact"), (self.PATH, "2 *", "Plot *"))
        exception = exception["exception"]
        assert (exception["type"], exception["line"]) == ("NameError", find_line(wave.sources[self.PATH], "2 *"))


def test_block_needs_no_lazy_chunk_and_counts_lines_from_its_start(driver):
    requested_names = []
    driver.page.context.on("request", lambda request: requested_names.append(request.url.rpartition("/")[2]))
    block = driver.start(next(name for name in driver.figure_names if name.startswith("ramp")))
    ((path, source),) = block.sources.items()
    assert source.startswith("import numpy")
    reply = block.edit((path, "x = np.arange(3.0)", "x = np.arange(4.0); print(len(x))"), (path, "@njit", "\n\n@njit"))
    assert (reply["plain_python"], reply["readouts"]["top"]) == ([], 2)
    assert reply["output"]["text"] == "4\n"
    reply = block.edit((path, "2 * x", "2 * y"))
    assert reply["exception"]["line"] == find_line(source, "2 * x")
    assert reply["plain_python"] == [{"name": "double", "reason": "edited", "file": path, "line": 7}]
    boot_files = [*block.boot["parts"], *(file for file in block.boot.values() if isinstance(file, dict))]
    assert set(requested_names) == {file["name"].rpartition("/")[2] for file in boot_files}
