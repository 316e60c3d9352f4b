"""A form field that holds a list of rows, such as labels or scales. static/rounds/rows.js adds and moves them."""

from typing import Any

from django import forms


class RowsWidget(forms.Widget):
    """Every row repeats the same input names, so the page's order is the list's."""

    template_name = "rounds/rows.html"
    use_fieldset = True

    def __init__(self, row_form: type[forms.Form], noun: str) -> None:
        super().__init__()
        self.row_form, self.noun = row_form, noun

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[dict[str, str]]:
        columns = {column: data.getlist(f"{name}-{column}") for column in self.row_form.base_fields}
        return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=False)]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        *rows, empty = (
            self.row_form(initial=row, prefix=name, auto_id=False, use_required_attribute=False)
            for row in [*(value or ()), None]
        )
        return {"name": name, "noun": self.noun, "rows": rows, "empty": empty}


class RowsField(forms.Field):
    """Cleans to a list of dictionaries. A row in which nothing was typed is passed over."""

    def __init__(self, row_form: type[forms.Form], noun: str, **options: Any) -> None:
        super().__init__(widget=RowsWidget(row_form, noun), required=False, **options)
        self.row_form, self.noun = row_form, noun

    def clean(self, value: list[dict[str, str]]) -> list[dict[str, Any]]:
        rows = {number: row for number, cells in enumerate(value, 1) if (row := self.row_form(cells)).has_changed()}
        problems = [
            f"{self.noun.capitalize()} {number}, “{field.label}”: {error}"
            for number, row in rows.items()
            for field in row
            for error in field.errors
        ]
        if problems:
            raise forms.ValidationError(problems)
        return [row.cleaned_data for row in rows.values()]
