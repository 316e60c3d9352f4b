"""Tells which column plays which role."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache

from foundation.errors import InputError
from foundation.tables.header import column_key
from foundation.tables.problems import listed, quoted
from foundation.tables.table import Table

# For each role, groups of other names, each group a space-separated string. The role's own name comes first, then
# each group in turn. Two columns from one group are a doubt that the user must settle.
Roles = Mapping[str, Sequence[str]]


class UnclearColumnsError(InputError):
    """It is not clear which column is which. Carries what a page needs to ask: answer with `mapping`."""

    columns: list[str]
    proposal: dict[str, str | None]  # every role, with the column that was found for it
    sample: list[list[str]]

    @classmethod
    def about(cls, table: Table, message: str, proposal: Mapping[str, str | None]) -> "UnclearColumnsError":
        error = cls(f"{message} The columns are {listed(table.columns, 30)}.", file=table.file, row=table.header_row)
        error.columns, error.proposal, error.sample = table.columns, dict(proposal), table.sample
        return error


def column_names(roles: Roles, mapping: Mapping[str, str | None] | None = None) -> frozenset[str]:
    """The keys of every name that these roles' columns may have: `known` for `read_table`."""
    groups = [_keys(group) for others in roles.values() for group in others]
    own = [*roles, *filter(None, (mapping or {}).values())]
    return frozenset(map(column_key, own)).union(*groups)


def find_columns(
    table: Table, roles: Roles, required: Collection[str] = (), mapping: Mapping[str, str | None] | None = None
) -> dict[str, str]:
    """{role: column} for the roles that the table has. `mapping` overrides the names; None there means "none"."""
    mapping = mapping or {}
    if unknown := [role for role in mapping if role not in roles]:
        raise InputError(f"No column can be chosen for {listed(unknown)}. Choose for {listed(list(roles), 30)}.")
    found: dict[str, str] = {}
    doubts: dict[str, str] = {}
    free = dict(zip(table.columns, table.keys, strict=True))

    def claim(role: str, keys: Collection[str], exact: str | None = None) -> None:
        candidates = [exact] if exact in free else [column for column, key in free.items() if key in keys]
        if len(candidates) == 1:
            found[role] = candidates[0]
            del free[candidates[0]]
        elif candidates:
            doubts[role] = f"{listed(candidates)} could each be the {role} column. Rename the one you mean to “{role}”."

    for role, column in mapping.items():
        if column:
            claim(role, {column_key(column)}, exact=column)
            if role not in found:
                doubts[role] = f"{quoted(column)} was chosen for {role}, but is missing or already has another role."
    open_roles = [role for role in roles if role not in mapping]
    for role in open_roles:
        if column_key(role) in table.by_key:
            claim(role, {column_key(role)})
    for role in open_roles:
        for group in roles[role]:
            if role not in found and role not in doubts and not _keys(group).isdisjoint(table.by_key):
                claim(role, _keys(group))
    for role in required:
        if role not in found:
            doubts.setdefault(role, f"There is no {role} column. Name it “{role}” in the header.")
    if doubts:
        raise UnclearColumnsError.about(table, " ".join(doubts.values()), {role: found.get(role) for role in roles})
    return found


@cache
def _keys(group: str) -> frozenset[str]:
    return frozenset(map(column_key, group.split()))
