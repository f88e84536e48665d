"""Tables as people save, paste and type them."""

from .grid import MAX_CHARACTERS, MAX_ROWS
from .options import AmbiguousTableError
from .table import Table, read_table
from .writer import write_table

__all__ = ["MAX_CHARACTERS", "MAX_ROWS", "AmbiguousTableError", "Table", "read_table", "write_table"]
