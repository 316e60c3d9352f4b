"""The coder table: a row for each coder."""

from collections.abc import Mapping

import pandas as pd

from annotation.tables.cleaning import Cleaner, Repeats, with_other_columns
from annotation.tables.roles import CODER_ROLES
from foundation.files import Source
from foundation.tables import column_names, find_columns, quoted, read_table


def read_coders(
    source: Source | pd.DataFrame, *, mapping: Mapping[str, str | None] | None = None, repeats: Repeats = None
) -> pd.DataFrame:
    """`coder`, then the other columns as text attributes.

    `mapping` is {"coder": column}. A coder listed twice is refused unless `repeats` is "first" or "last".
    """
    table = read_table(source, column_names(CODER_ROLES, mapping))
    found = find_columns(table, CODER_ROLES, ["coder"], mapping)
    cleaner = Cleaner(table, with_other_columns(table, found, CODER_ROLES))
    cleaner.require("coder")
    for role in cleaner.found:
        cleaner.unify(role)
    cleaner.settle_repeats(["coder"], repeats, lambda at: f"The coder {quoted(cleaner.text('coder')[at])} is listed")
    return cleaner.finish({role: cleaner.text(role) for role in cleaner.found})
