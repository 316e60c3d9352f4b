"""The frozen result of one evaluation, and how it is stored."""

import gzip
import json
import zlib
from dataclasses import asdict, dataclass
from typing import Any, Self

import pandas as pd

from evaluation.stats.inputs import Settings
from foundation.errors import InputError

FORMAT_VERSION = 3
ALL = "all"


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """Everything that `evaluate` found. Proportions run from 0 to 1, and what is undefined is NaN.

    figures: one row a figure, with the columns
        statistic   such as `accuracy`, `auc` or `fleiss_kappa`. docs/methods.md and docs/agreement.md define each
        condition   `all`, or a value of the clips' `condition`
        source      a classifier, `panel`, `average coder` or `average classifier`; for agreement and ratings,
                    `coders` or `classifiers`
        detail      a label, the other side of a comparison, a scale or a panel size, else ""
        value, low, high, p     the figure, its 95% interval, and a p-value where it is a test
        n           how many answers (for agreement, clips) it rests on
        note        a sentence that says why the value or its interval is undefined, else ""

    tables: always these, possibly without rows
        leaderboard `condition`, `rank`, `source`, `kind`, `clips`, `n`, `note`, then `accuracy`, `balanced_accuracy`,
                    `macro_f1`, `auc` and `coverage`, each with `<name>_low` and `<name>_high`. Most accurate first
                    within each condition. `kind` is `classifier`, `panel`, `average coder` or `average classifier`.
                    Only classifiers have a rank, and equal accuracies share one. `note` explains a missing accuracy.
                    `best_rank` and `worst_rank` bound the ranks that the data cannot tell apart.
                    `lacks` names the scored labels that a classifier cannot give
        accuracy_comparisons, auc_comparisons   `condition`, `first`, `second`, `clips`, `difference`, `low`, `high`,
                    `d`, `p_uncorrected`, `p`, `paired`
        one_against_rest_roc    `condition`, `source`, `label`, `fpr`, `tpr`
        confusions  `condition`, `source`, `reference`, `given`, `count`, with every cell, empty ones too
        roc         `condition`, `source`, `fpr`, `tpr`, `threshold`, from (0, 0) to (1, 1), thinned for drawing
        labels      one row a clip: `clip`, `condition`, `intended`, `judgements`, `majority`, `majority_share`,
                    `majority_tie`, `weighted`, `weighted_share`, `weighted_tie`, the same three for `dawid_skene`,
                    then `votes:<label>`. A tied label is NA, with the tied share
        sensitivity `condition`, `reference`, `pooling` (NA without frames), `source`, `accuracy`, `clips`, `rank`
        panel_size  `condition`, `size`, `panels`, `clips`, `exact`, `crossed`, `accuracy`, `auc` and their `_sd`
        ratings     `condition`, `measure`, `scale`, `attribute`, `level`, `label`, `n`, `mean`, `sd` and quartiles
        data_sheet, label_uses  the corpus under each condition, and how often each label was intended and chosen
    and these, which can give away a clip or a coder, as `labels` can
        private_coder_errors    Dawid-Skene's error matrices: `coder`, `reference`, `given`, `probability`
        private_coder_pairs     `condition`, `first`, `second`, `clips`, `raw_agreement`, `kappa`
        private_ratings         as `ratings`, for splits in which a cell rests on one or two coders
        private_clip_answers    one row a clip: `clip`, `reference`, `disagreement`, `coders_right`,
                    `classifiers_right`, then `answer:<source>`
        private_clip_references, private_clip_votes     what each `row` of that table adds to the confusions
        private_column_values   what there is to filter by: `column`, `value`, `clips`

    conditions: `all`, then each condition in order.
    counts: how many `clips`, `subjects`, `coders`, `judgements` and `classifiers` there were.
    left_out: what was left out, such as `clips_without_intended_label`, and how many. No entry is 0.
    notes: plain sentences to show with the figures, one for each entry of `left_out` among them.
    settings: as given, with `reference` resolved, so never `automatic`.
    fingerprint: `Inputs.fingerprint()` of what was evaluated.
    """

    figures: pd.DataFrame
    tables: dict[str, pd.DataFrame]
    conditions: list[str]
    counts: dict[str, int]
    left_out: dict[str, int]
    notes: list[str]
    settings: Settings
    fingerprint: str

    def figure(self, statistic: str, source: str, condition: str = ALL, detail: str = "") -> pd.Series:
        """One row of `figures`. Raises KeyError if the report has no such figure."""
        key = {"statistic": statistic, "source": source, "condition": condition, "detail": detail}
        rows = self.figures[(self.figures[list(key)] == list(key.values())).all(axis=1)]
        if rows.empty:
            raise KeyError(key)
        return rows.iloc[0]

    def __repr__(self) -> str:
        return f"<Report of {len(self.figures):,} figures; tables: {', '.join(self.tables)}>"

    def to_bytes(self) -> bytes:
        """Gzipped JSON at full precision. Equal reports give equal bytes."""
        document = vars(self) | {
            "version": FORMAT_VERSION,
            "figures": _pack(self.figures),
            "tables": {name: _pack(table) for name, table in self.tables.items()},
            "settings": asdict(self.settings),
        }
        return gzip.compress(json.dumps(document, allow_nan=False).encode(), compresslevel=3, mtime=0)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        """The report that `to_bytes` stored. Raises `InputError` for anything else, or another format version."""
        try:
            document = json.loads(gzip.decompress(stored))
            if document.pop("version") != FORMAT_VERSION:
                raise InputError("This report was made by another version of Affectbench. Evaluate again.")
            document["figures"] = _unpack(document["figures"])
            document["tables"] = {name: _unpack(table) for name, table in document["tables"].items()}
            document["settings"] = Settings(**document["settings"])
            return cls(**document)
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError("This report is damaged and cannot be read. Evaluate again.") from error


def _pack(table: pd.DataFrame) -> dict[str, Any]:
    return {
        str(name): {"dtype": str(column.dtype), "values": column.astype(object).where(column.notna(), None).tolist()}
        for name, column in table.items()
    }


def _unpack(columns: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(column["values"], dtype=column["dtype"]) for name, column in columns.items()})
