"""Renders the HTML pages. Everything in them is escaped, and only their own style and script may run."""

import base64
import hashlib
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from knowqa_engine import wording
from knowqa_engine.service import evidence, failures
from knowqa_engine.service.access import CSRF_HEADER

_FOLDER = Path(__file__).parent / "templates"
# Written into each page, so that no route has to serve them to a visitor who has not signed in.
_STYLE = (_FOLDER / "admin.css").read_text("utf-8")
_SCRIPT = "".join((_FOLDER / name).read_text("utf-8") for name in ("admin.js", "uploads.js"))


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


_HEADERS = {
    "Content-Security-Policy": f"default-src 'none'; style-src {_hash(_STYLE)}; script-src {_hash(_SCRIPT)}; "
    "img-src data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
}


def _link(path: str, **query: object) -> str:
    return f"{path}?{urlencode(query)}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.globals.update(style=Markup(_STYLE), script=Markup(_SCRIPT), csrf_header=CSRF_HEADER)
_templates.globals.update(wording=wording, excerpt=evidence.of_quote, link=_link)
_templates.filters.update(counted=_counted)


def render(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(template).render(values), status, _HEADERS)


def failure(request: Request, error: Exception) -> Response:
    """A page for a browser that was going to show one, and JSON for a program."""
    if "text/html" not in request.headers.get("Accept", ""):
        return failures.response(error)
    status, explained = failures.explain(error)
    return render("sign_in.html" if status == 401 else "error.html", status, failure=explained, code=status)
