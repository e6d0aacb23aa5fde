"""Who gets in: the bearer of the token, or a browser that signed in with it."""

import hmac

from fastapi import Request, Response
from itsdangerous import BadSignature, TimestampSigner

from knowqa_engine.errors import InvalidInput, InvalidSettings
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.service.failures import Refused
from knowqa_engine.service.settings import token_bytes
from knowqa_engine.store import service

COOKIE = "knowqa_session"
CSRF_HEADER = "X-CSRF-Token"
SESSION_SECONDS = 12 * 3600


class Access:
    """Its secrets are in the database, so that all replicas accept the same token and cookies."""

    def __init__(self, engine: LocalEngine) -> None:
        configured = engine.models.settings.token
        self._database = engine.database
        with self._database.write() as connection:
            if configured:  # it may replace one that leaked, which must not come back when the setting is lost
                service.drop_secret(connection, "token")
            self.token = token_bytes(configured) if configured else service.secret(connection, "token").encode()
            # With the token as salt, a new token ends all sessions.
            self._signer = TimestampSigner(service.secret(connection, "sessions"), salt=self.token)

    def is_token(self, candidate: bytes) -> bool:
        return hmac.compare_digest(candidate.strip(), self.token)

    def check(self, request: Request) -> None:
        if (header := request.headers.get("Authorization")) is not None:
            scheme, _, candidate = header.encode("latin-1").partition(b" ")
            if scheme.lower() == b"bearer" and self.is_token(candidate):
                return
        elif session := self.session(request):
            if request.method != "GET":
                require_same_origin(request)
                if not hmac.compare_digest(request.headers.get(CSRF_HEADER, "").encode(), session.encode()):
                    raise _cross_site()
            return
        wrong = InvalidSettings(
            "The engine's token is missing or wrong. Set KNOWQA_TOKEN to what `knowqa serve --show-token` prints."
        )
        raise Refused(401, wrong, {"WWW-Authenticate": "Bearer"})

    def session(self, request: Request) -> str | None:
        """The session's id. Pages repeat it in `CSRF_HEADER`, which another site can neither read nor set."""
        try:
            id = self._signer.unsign(request.cookies.get(COOKIE, ""), SESSION_SECONDS).decode()
        except BadSignature:
            return None
        with self._database.read() as connection:
            return id if service.has_session(connection, id) else None

    def start_session(self, request: Request, response: Response) -> None:
        with self._database.write() as connection:
            cookie = self._signer.sign(service.start_session(connection, SESSION_SECONDS)).decode()
        secure = request.url.scheme == "https"
        response.set_cookie(COOKIE, cookie, SESSION_SECONDS, secure=secure, httponly=True, samesite="strict")

    def end_session(self, request: Request, response: Response) -> None:
        id = self.session(request)
        with self._database.write() as connection:
            service.end_session(connection, id)
        response.delete_cookie(COOKIE)


def require_same_origin(request: Request) -> None:
    if request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        raise _cross_site()


def _cross_site() -> Refused:
    return Refused(403, InvalidInput("This request did not come from the admin page. Reload the page."))
