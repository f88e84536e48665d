"""Finds interface text that bypasses the string table, in templates and scripts."""

import re
from html.parser import HTMLParser

from jinja2 import nodes
from pygments.lexers import JavascriptLexer
from pygments.token import Comment, String

from livefig.support.templates import templates

TEXT_ATTRIBUTES = {"alt", "aria-label", "aria-description", "aria-valuetext", "label", "placeholder", "title"}
#: A capitalised word or two consecutive words, neither of which is part of an identifier, a selector or a path.
PROSE_PATTERN = re.compile(r"(?:^|\s)(?:[A-Z][a-z]+|[a-z]+,? [a-z]{2,})(?=$|[\s…]|[.,:;?!](?:\s|$))")
#: CSS declarations, GLSL and Python.
CODE_PATTERN = re.compile(
    r"^\s*([a-z-]+: [^;]+;|import )|\b(auto auto|void main|uniform|varying|vec[234]|float)\b|__import__"
)
#: The code before a literal that is compared, used as a selector or a style, or addressed to a programmer.
NON_INTERFACE_CONTEXT_PATTERN = re.compile(
    r"([=!]==|\bcase|\b(query\w*|closest|matches|matchMedia|includes|get|has|require|createStyledDiv|warn|"
    r"TypeError|RangeError|CompileError)\((\w+, )?|\b(className|cssText)\s*[:=])\s*$"
)
#: The code before a literal that is shown, even if it is a single lower-case word.
INTERFACE_CONTEXT_PATTERN = re.compile(
    r"(\b(textContent|innerText|title|placeholder|ariaLabel|ariaValueText)\s*[:=]|\b(showToast|showNotice)\()\s*$"
)


class TextCollector(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts, self.open_tag = [], None

    def handle_starttag(self, tag, attributes):
        self.open_tag = tag
        self.texts += [value for name, value in attributes if name in TEXT_ATTRIBUTES and value]

    def handle_endtag(self, tag):
        self.open_tag = None

    def handle_data(self, data):
        if self.open_tag not in {"code", "script", "style"}:
            self.texts.append(data)


def find_template_text(source):
    tree, collector = templates.parse(source), TextCollector()
    collector.feed(" ".join(node.data for node in tree.find_all(nodes.TemplateData)))
    literals = [node.value for node in tree.find_all(nodes.Const) if isinstance(node.value, str)]
    # A macro or a block may consist of an attribute alone.
    texts = [re.sub(r"""data-[\w-]+(=["'].*?["'])?""", "", text).strip() for text in collector.texts]
    markup_texts = [text for text in texts if re.search(r"[^\W\d_]{2}", text)]
    return markup_texts + [text for text in literals if PROSE_PATTERN.search(text)]


def iter_script_literals(source):
    """Yield each string literal with the code before it. A template literal's substitutions become `0`."""
    code, open_templates = "", []
    for token_type, text in JavascriptLexer().get_tokens(source):
        if token_type in (String.Double, String.Single):
            yield code[-80:], text[1:-1]
        elif token_type is String.Interpol:
            open_templates[-1]["is_in_text"] = text == "}"
            open_templates[-1]["text"] += "0" * (text == "}")
        elif token_type is String.Backtick:
            if not (open_templates and open_templates[-1]["is_in_text"]):
                open_templates.append({"context": code[-80:], "text": "", "is_in_text": True})
            elif text == "`":
                template = open_templates.pop()
                yield template["context"], template["text"]
            else:
                open_templates[-1]["text"] += text
        if token_type not in Comment:
            code += text


def find_script_text(source):
    texts = []
    for context, literal in iter_script_literals(source):
        text = re.sub(r"<\w+ [^>]*>|</?\w+>", " ", literal)
        if INTERFACE_CONTEXT_PATTERN.search(context) and re.search("[A-Za-z]{2}", text):
            texts.append(literal)
        elif not (NON_INTERFACE_CONTEXT_PATTERN.search(context) or CODE_PATTERN.search(text)):
            texts += [literal] * bool(PROSE_PATTERN.search(text) or re.search(r"\b0 [a-z]{2,}( 0|[.:]|$)", text))
    return texts
