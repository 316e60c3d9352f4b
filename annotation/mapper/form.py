"""The mapper's form. Its page extends `mapper/page.html`, and posts back on every change to show the preview:

    form = MapperForm(request.POST or None, columns=..., sample=..., roles=..., proposal=...)
    if "confirm" in request.POST and form.is_valid():
        use(form.mapping, form.spellings)

Any field that a subclass adds is shown under the roles.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict

from foundation.tables import listed, quoted


class ColumnRole(NamedTuple):
    name: str
    title: str
    hint: str = ""
    required: bool = False
    rare: bool = False  # folded away while no column has it
    holds_labels: bool = False  # the preview shows its cells as the labels that they mean


class MapperForm(forms.Form):
    """`sample` holds a few rows, and `proposal` is {role: column}."""

    use_required_attribute = False

    def __init__(
        self,
        data: QueryDict | None,
        *,
        columns: Sequence[str],
        sample: Sequence[Sequence[str]],
        roles: Sequence[ColumnRole],
        proposal: Mapping[str, str | None],
    ) -> None:
        super().__init__(data)
        self.columns, self.roles = list(columns), roles
        self.sample = [[*row, *[""] * (len(columns) - len(row))] for row in sample]
        self._spelling_fields: dict[str, str] = {}
        for role in roles:
            self.fields[f"role-{role.name}"] = forms.ChoiceField(
                label=role.title,
                help_text=role.hint,
                required=role.required,
                choices=[("", "Choose a column" if role.required else "none"), *zip(columns, columns, strict=True)],
                initial=proposal.get(role.name),
                error_messages={"required": "Choose its column."},
            )

    def ask_spellings(
        self, proposal: Mapping[str, str | None], labels: Sequence[str], *, no_label: str = "Choose a label"
    ) -> None:
        """Ask which of `labels` each of the file's words means. `proposal` is {word: label}."""
        for word, label in proposal.items():
            # Named after the word, since the words on offer change with the chosen columns.
            name = f"word-{hashlib.sha256(word.encode(errors='replace')).hexdigest()[:16]}"
            self._spelling_fields[word] = name
            choices = [("", no_label), *zip(labels, labels, strict=True)]
            self.fields[name] = forms.ChoiceField(label=word, required=False, choices=choices, initial=label)
            if self.is_bound and name not in self.data:
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data[name] = label or ""

    @property
    def mapping(self) -> dict[str, str | None]:
        """{role: column} as chosen so far."""
        chosen = {role.name: self[f"role-{role.name}"].value() for role in self.roles}
        return {role: column if column in self.columns else None for role, column in chosen.items()}

    @property
    def spellings(self) -> dict[str, str | None]:
        """{word: label} as chosen so far."""
        return {word: self[name].value() or None for word, name in self._spelling_fields.items()}

    def clean(self) -> dict[str, Any] | None:
        mapping = self.mapping
        for column in dict.fromkeys(filter(None, mapping.values())):
            titles = [role.title for role in self.roles if mapping[role.name] == column]
            if len(titles) > 1:
                self.add_error(None, f"{quoted(column)} is chosen for {listed(titles)}. A column has one role.")
        return self.cleaned_data

    def role_fields(self) -> dict[str, list[forms.BoundField]]:
        """The `usual` ones, and the `rare` ones."""
        mapping = self.mapping
        groups: dict[str, list[forms.BoundField]] = {"usual": [], "rare": []}
        for role in self.roles:
            groups["rare" if role.rare and not mapping[role.name] else "usual"].append(self[f"role-{role.name}"])
        return groups

    def spelling_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._spelling_fields.values()]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith(("role-", "word-"))]

    def word_reader(self) -> Callable[[str], str | None]:
        """Gives the label that the preview shows for a word."""
        return self.spellings.get

    def preview(self) -> tuple[list[str], list[list[str]]]:
        """The header and the rows that the sample makes."""
        mapping, meaning = self.mapping, self.word_reader()
        shown = [(role, self.columns.index(column)) for role in self.roles if (column := mapping[role.name])]
        rows = [
            [(role.holds_labels and meaning(row[at].strip())) or row[at] for role, at in shown] for row in self.sample
        ]
        return [role.title for role, _ in shown], rows
