"""The project's files that a module imports, at any depth and however lazily."""

import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent


def files_of(module):
    """A module's own file and those of its packages; none if it is not the project's."""
    parts = module.split(".")
    for length in range(1, len(parts) + 1):
        stem = "/".join(parts[:length])
        yield from (
            name for name in (f"{stem}.py", f"{stem}/__init__.py") if (ROOT / name).is_file()
        )


def imported_files(module):
    found, waiting = set(), set(files_of(module))
    while waiting:
        found.add(file := waiting.pop())
        for node in ast.walk(ast.parse((ROOT / file).read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    waiting |= set(files_of(prefix + alias.name)) - found
    return found
