"""The admin page's routes. They only show things: the page makes its changes through the API."""

from dataclasses import asdict
from typing import Annotated, Any, get_args
from urllib.parse import parse_qs

from fastapi import APIRouter, Body, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from knowqa_engine import limits
from knowqa_engine.answer import Pipeline
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.service import evidence, pages
from knowqa_engine.service.access import Access, require_same_origin
from knowqa_engine.service.lanes import Lanes
from knowqa_engine.store import browsing

ROWS = 200  # of each list; a search finds the others


def router(engine: LocalEngine, access: Access, lanes: Lanes) -> APIRouter:
    routes = APIRouter(include_in_schema=False)

    def page(request: Request, template: str, **values: Any) -> Response:
        # A group that became a supergroup has a new row, whose memory is still named after the old one.
        former = {chat.memory for chat in engine.chats() if chat.memory != chat.id}
        chats = [chat for chat in engine.chats() if chat.id not in former]
        return pages.render(
            template,
            session=access.session(request),
            rows=ROWS,
            chats=[asdict(chat) for chat in chats],
            titles={chat.memory: chat.title for chat in chats},
            **values,
        )

    @routes.get("/sign-in")
    async def sign_in_form() -> Response:
        return pages.render("sign_in.html")

    @routes.post("/sign-in")
    async def sign_in(request: Request) -> Response:
        require_same_origin(request)
        form = parse_qs((await request.body()).decode(errors="replace"))
        if not access.is_token(form.get("token", [""])[0].encode()):
            return pages.render("sign_in.html", status=401, wrong=True)
        await run_in_threadpool(access.start_session, request, response := RedirectResponse("/", 303))
        return response

    @routes.post("/sign-out")
    def sign_out(request: Request) -> Response:
        access.end_session(request, response := Response(status_code=204))
        return response

    @routes.get("/")
    def overview(request: Request, q: str = "") -> Response:
        words = limits.checked(q.strip(), "search")
        with engine.database.read() as connection:
            found = browsing.summaries(connection, words, ROWS)
        return page(request, "overview.html", q=words, memories=found)

    @routes.get("/memory")
    def contents(request: Request, name: str, q: str = "") -> Response:
        memory, words = engine.memory(name), limits.checked(q.strip(), "search")
        with engine.database.read() as connection:
            facts = browsing.search(connection, name, words, ROWS, facts=True)
            passages = browsing.search(connection, name, words, ROWS, facts=False) if words else []
            readers = browsing.readers(connection, name, ROWS)
            others = [each.name for each in browsing.summaries(connection, "", ROWS) if each.name != name]
        return page(
            request,
            "memory.html",
            name=name,
            q=words,
            documents=[each for each in reversed(memory.documents()) if words.lower() in each.name.lower()][:ROWS],
            facts=[(each, evidence.of_match(each.text, words)) for each in facts],
            passages=[(each, evidence.of_match(each.text, words)) for each in passages],
            libraries=memory.libraries(),
            readers=readers,
            others=others,
            unanswered=memory.unanswered()[:ROWS],
            pipelines=get_args(Pipeline),
        )

    @routes.post("/try")
    async def try_question(
        memory: Annotated[str, Body()], question: Annotated[str, Body()], pipeline: Annotated[Pipeline, Body()]
    ) -> Response:
        def ask() -> Response:
            answer = engine.memory(memory).ask(question, pipeline)
            shown = answer.citations or ((answer.closest,) if answer.closest else ())
            with engine.database.read() as connection:
                passages = browsing.texts(connection, [citation.episode for citation in shown])
            return pages.render("answer.html", question=question, answer=answer, passages=passages)

        return await lanes.questions.run(ask)

    return routes
