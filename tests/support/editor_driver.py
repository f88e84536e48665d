"""Drives a figure's editor, in a page or a frame."""

from playwright.sync_api import expect

#: CodeMirror renders only the visible lines, so the text is read from its state.
GET_VIEW = "(element) => element.cmTile.view"
TIMEOUT_MS = 30_000


class EditorDriver:
    def __init__(self, page, frame=None):
        self.page, self.frame = page, frame or page
        self.panel = self.frame.locator(".code-editor .panel")
        self.code = self.panel.locator(".cm-content")
        self.status, self.error = self.panel.locator(".status"), self.panel.locator(".error")

    def open(self):
        self.frame.locator("[data-edit='']").click()
        self.code.wait_for()
        return self

    @property
    def text(self):
        return self.code.evaluate(f"(element) => ({GET_VIEW})(element).state.doc.toString()")

    def replace_text(self, old_text, new_text):
        """Select the only occurrence of `old_text`, and type over it."""
        assert self.text.count(old_text) == 1
        anchor = self.text.index(old_text)
        self.code.evaluate(
            f"""(element, [anchor, head]) => {{
              const view = ({GET_VIEW})(element);
              view.dispatch({{ selection: {{ anchor, head }}, scrollIntoView: true }});
              view.focus();
            }}""",
            [anchor, anchor + len(old_text)],
        )
        self.page.keyboard.insert_text(new_text)

    def click(self, action):
        self.panel.locator(f"[data-action={action}]").click()

    def wait_until_idle(self):
        expect(self.status).not_to_have_attribute("data-state", "busy", timeout=TIMEOUT_MS)

    def wait_for_sandbox(self):
        expect(self.panel).to_have_attribute("data-sandbox", "ready", timeout=TIMEOUT_MS)

    def run(self):
        """Press Ctrl+Enter, and return the error's text, which is empty if the code runs."""
        self.page.keyboard.press("Control+Enter")
        self.wait_until_idle()
        return self.error.inner_text()
