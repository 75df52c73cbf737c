"""Where the app's own files lie."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# app.py, pages/ and .streamlit/ lie inside an installed package, and beside it in a checkout.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
