"""The one way to refuse a user's input. Pages, the API, jobs and commands all show it as it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

PROBLEMS_SHOWN = 20


@dataclass(frozen=True)
class Problem:
    """What is wrong and what to do, and where: `row` counts from 1, as the user's spreadsheet does."""

    message: str
    file: str | None = None
    row: int | None = None
    column: str | None = None

    def __str__(self) -> str:
        place = [self.file, self.row and f"row {self.row}", self.column and f"column “{self.column}”"]
        prefix = ", ".join(part for part in place if part)
        return f"{prefix}: {self.message}" if prefix else self.message


class InputError(Exception):
    """The input was refused, and nothing was changed."""

    def __init__(
        self, message: str, *, file: str | None = None, row: int | None = None, column: str | None = None
    ) -> None:
        super().__init__(message)
        self.problems = [Problem(message, file, row, column)]
        self.total = 1

    @classmethod
    def of(cls, problems: Sequence[Problem], total: int | None = None) -> Self:
        """Several problems at once. Pass `total` where only the first few were spelled out."""
        error = cls(problems[0].message)
        error.problems = list(problems[:PROBLEMS_SHOWN])
        error.total = total or len(problems)
        return error

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems]
        if self.total > len(lines):
            lines.append(f"… and {self.total - len(lines):,} more.")
        return "\n".join(lines)
