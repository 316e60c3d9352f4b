from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
# A wheel carries templates and static files inside the package; a checkout keeps them beside it.
ASSETS = _ROOT / "affectbench" if (_ROOT / "affectbench/templates").is_dir() else _ROOT
