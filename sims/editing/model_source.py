"""Reduces a file that has both a model and its dashboard to what the model needs, with the same line numbers."""

import ast
from collections.abc import Iterator
from typing import Any

#: These exist only on the host.
DRAWING_PACKAGES = {"bokeh", "livefig", "matplotlib", "panel"}
#: What `livefig` exports that the browser has too, in BROWSER_MODULE.
BROWSER_NAMES = {"Curve", "Point", "fixed", "interact"}
BROWSER_MODULE = "sims.interact"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


class HostNameError(NameError):
    """The model uses a name that only its dashboard may use."""

    def __init__(self, node: ast.Name, filename: str) -> None:
        super().__init__(
            f"the model uses {node.id}, which exists only while the figure is built, and not in the browser. "
            "Use it only in figure(), or in plot=."
        )
        self.node, self.filename = node, filename


def extract_model_text(text: str, model_name: str, filename: str) -> str:
    """Return the statements that the global `model_name` depends on. A file that draws nothing is returned whole.

    Raise SyntaxError or HostNameError.
    """
    tree = ast.parse(text, filename)
    if not any(_get_package(node, alias) in DRAWING_PACKAGES for node, alias in _list_imports(tree)):
        return text
    module = ModuleGraph(tree)
    host_values = {}
    for keyword in list_interact_keywords(tree):
        if module.is_host_only(module.get_references(keyword.value)):
            host_values[keyword] = keyword.value
            keyword.value = ast.Constant(...)
    statements, names = module.select_statements(model_name)
    edits: list[tuple[ast.stmt | ast.expr, str]] = []
    for statement in statements:
        host_names = module.host_names & module.get_references(statement)
        for node in ast.walk(statement):
            if isinstance(node, ast.keyword) and node in host_values:
                edits.append((host_values[node], "..."))
            elif isinstance(node, ast.Name) and node.id in host_names:
                raise HostNameError(node, filename)
    for statement in tree.body:
        if isinstance(statement, IMPORTS):
            edits.append((statement, _rewrite_import(statement, names)))
        elif statement not in statements:
            edits.append((statement, ""))
    return _apply_edits(text, edits)


class ModuleGraph:
    """The dependencies among a module's top-level statements."""

    def __init__(self, tree: ast.Module) -> None:
        self.statements = [node for node in tree.body if not isinstance(node, IMPORTS) and not _is_main_guard(node)]
        imports = {_get_bound_name(alias): (node, alias) for node, alias in _list_imports(tree)}
        self.imported_names = set(imports)
        self.livefig_aliases = {
            name for name, (node, alias) in imports.items() if isinstance(node, ast.Import) and alias.name == "livefig"
        }
        self.host_names = {
            name
            for name, (node, alias) in imports.items()
            if _get_package(node, alias) in DRAWING_PACKAGES and not _is_in_browser(node, alias)
        }
        #: Stands for an attribute of `livefig` that the browser lacks.
        self.host_names.add("livefig.*")

    def get_references(self, node: ast.AST) -> set[str]:
        """Return the global names that `node` uses."""
        names = set(_find_global_names(node))
        for child in ast.walk(node):
            if isinstance(child, ast.Attribute) and getattr(child.value, "id", None) in self.livefig_aliases:
                names |= set() if child.attr in BROWSER_NAMES else {"livefig.*"}
        return names

    def get_closure(self, names: set[str]) -> set[str]:
        """Return `names`, and every name that their definitions use, directly or not."""
        closure, pending = set(names), list(self.statements)
        while defining := [statement for statement in pending if closure & _get_bound_names(statement)]:
            closure = closure.union(*map(self.get_references, defining))
            pending = [statement for statement in pending if statement not in defining]
        return closure

    def is_host_only(self, names: set[str]) -> bool:
        return bool(self.get_closure(names) & self.host_names)

    def select_statements(self, model_name: str) -> tuple[list[ast.stmt], set[str]]:
        """Return the statements that define or may mutate what `model_name` needs, and the names that they use."""
        names = {model_name, "DATA_FILES"}
        while True:
            names = self.get_closure(names)
            selected = [
                item
                for item in self.statements
                if names & _get_bound_names(item) or self._may_mutate(item, names, model_name)
            ]
            if (used_names := set().union(*map(self.get_references, selected))) <= names:
                return selected, names
            names |= used_names

    def _may_mutate(self, statement: ast.stmt, names: set[str], model_name: str) -> bool:
        """Such statements are `TABLE[0] = 1`, `fill(TABLE)`, `np.random.seed(0)` and a definition under `@register`."""
        parts: list[ast.AST] = [*statement.decorator_list] if isinstance(statement, DEFINITIONS) else [statement]
        closure = self.get_closure(set().union(*map(self.get_references, parts)))
        if isinstance(statement, ast.Assign) and all(isinstance(target, ast.Name) for target in statement.targets):
            return False
        # `figure.servable()` and the like use the finished model, and are no part of it.
        if closure & self.host_names or (model_name in closure and not isinstance(statement, ast.Assign)):
            return False
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            callee = statement.value.func
            if getattr(callee, "id", None) == "print":
                return False
            if self.get_references(callee) & names & self.imported_names:
                return True
        functions = {item.name for item in self.statements if isinstance(item, ast.FunctionDef)}
        return bool(closure & names - self.imported_names - functions)


def _find_global_names(node: ast.AST) -> Iterator[str]:
    """A function's parameters and local variables are excluded."""
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        body = node.body if isinstance(node.body, list) else [node.body]
        local_names = {item.arg for item in ast.walk(node.args) if isinstance(item, ast.arg)}.union(
            *map(_get_bound_names, body)
        )
        local_names -= {name for item in ast.walk(node) if isinstance(item, ast.Global) for name in item.names}
        for child in ast.iter_child_nodes(node):
            yield from (name for name in _find_global_names(child) if child not in body or name not in local_names)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _find_global_names(child)


def _get_bound_names(node: ast.AST) -> set[str]:
    """Return the names that `node` binds in its own scope."""
    if isinstance(node, DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.alias):
        return {_get_bound_name(node)}
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Load) else {node.id}
    if isinstance(node, ast.Lambda | ast.comprehension):
        return set()
    return set().union(*map(_get_bound_names, ast.iter_child_nodes(node)))


def _get_bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


def _list_imports(tree: ast.Module) -> list[tuple[ast.Import | ast.ImportFrom, ast.alias]]:
    return [(node, alias) for node in tree.body if isinstance(node, IMPORTS) for alias in node.names]


def _get_package(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    module = alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
    return module.partition(".")[0]


def _is_in_browser(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> bool:
    if isinstance(node, ast.Import):
        return alias.name == "livefig"
    return node.module == "livefig" and alias.name in {*BROWSER_NAMES, "*"}


def list_interact_keywords(tree: ast.Module) -> list[ast.keyword]:
    names = {"interact", *(_get_bound_name(alias) for _, alias in _list_imports(tree) if alias.name == "interact")}
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    calls = [call for call in calls if getattr(call.func, "id", getattr(call.func, "attr", None)) in names]
    return [keyword for call in calls for keyword in call.keywords if keyword.arg]


def _rewrite_import(node: ast.Import | ast.ImportFrom, used_names: set[str]) -> str:
    """Return the part of an import that the model uses, with `livefig` replaced by BROWSER_MODULE."""
    statements = []
    for alias in node.names:
        is_used = _get_bound_name(alias) in {*used_names, "*"} or _get_package(node, alias) == "__future__"
        if is_used and _get_package(node, alias) not in DRAWING_PACKAGES:
            fields: dict[str, Any] = (
                {"module": node.module, "level": node.level} if isinstance(node, ast.ImportFrom) else {}
            )
            statements.append(ast.unparse(type(node)(names=[alias], **fields)))
        elif is_used and _is_in_browser(node, alias):
            is_module = isinstance(node, ast.Import)
            statements.append(
                f"import {BROWSER_MODULE} as {_get_bound_name(alias)}"
                if is_module
                else f"from {BROWSER_MODULE} import {ast.unparse(alias)}"
            )
    return "; ".join(statements)


def _apply_edits(text: str, edits: list[tuple[ast.stmt | ast.expr, str]]) -> str:
    """Replace each node's text, and pad it to as many lines."""
    # Column offsets count bytes of UTF-8.
    data = text.encode()
    line_starts = [0]
    for line in data.split(b"\n"):
        line_starts.append(line_starts[-1] + len(line) + 1)
    for node, replacement in sorted(edits, key=lambda edit: (edit[0].lineno, edit[0].col_offset), reverse=True):
        assert node.end_lineno and node.end_col_offset is not None
        first_line = get_first_line(node)
        start = line_starts[first_line - 1] + node.col_offset
        end = line_starts[node.end_lineno - 1] + node.end_col_offset
        shares_line = isinstance(node, ast.stmt) and (node.col_offset or data[end:].lstrip(b" ")[:1] == b";")
        line_break = "\\\n" if shares_line else "\n"
        padded = (replacement or "pass" * bool(shares_line)) + line_break * (node.end_lineno - first_line)
        data = data[:start] + padded.encode() + data[end:]
    return data.decode().rstrip() + "\n"


def get_first_line(node: ast.stmt | ast.expr) -> int:
    return min(item.lineno for item in (node, *getattr(node, "decorator_list", ())))
