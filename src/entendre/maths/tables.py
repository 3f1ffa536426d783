"""Tables of named fields that grow inside compiled code."""

import numpy as np

from entendre.maths.arrays import Table
from entendre.maths.compiled import inner


@inner
def with_room(table: Table, rows: int) -> Table:
    """The table itself if it has that many rows, or else a copy with twice as many."""
    if rows <= len(table):
        return table
    larger = np.empty(2 * rows, table.dtype)
    for row in range(len(table)):
        larger[row] = table[row]
    return larger
