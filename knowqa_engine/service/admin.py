"""The admin page's routes. They show things: the page makes its changes through the API."""

from dataclasses import replace
from operator import attrgetter
from typing import Annotated, Any, get_args
from urllib.parse import parse_qs

import sqlalchemy as sa
from fastapi import APIRouter, Body, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from knowqa_engine import limits, records
from knowqa_engine.answer import Answer, Pipeline
from knowqa_engine.errors import NotFound
from knowqa_engine.local import asking, gaps
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.records import Document
from knowqa_engine.service import evidence, listing, pages
from knowqa_engine.service.access import Access, require_same_origin
from knowqa_engine.service.lanes import Lanes
from knowqa_engine.service.listing import Page
from knowqa_engine.store import browsing, histories, memories
from knowqa_engine.store.browsing import Summary
from knowqa_engine.store.documents import find as find_documents

FOUND = 10  # passages
FEW_ROWS = 5  # of a list that others come after
PASSAGES = 200  # of a document on one page

_name = attrgetter("name")

Id = Annotated[int, Query(gt=0, le=limits.MAX_ID)]


def router(engine: LocalEngine, access: Access, lanes: Lanes) -> APIRouter:
    routes = APIRouter(include_in_schema=False)

    def show(request: Request, template: str, **values: Any) -> Response:
        return pages.render(template, session=access.session(request), query=dict(request.query_params), **values)

    def summaries() -> dict[str, Summary]:
        with engine.database.read() as connection:
            return browsing.summaries(connection)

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
    def libraries(request: Request, q: str = "", page: int = 1, documents: int = 1) -> Response:
        known, q = summaries(), _words(q)
        with engine.database.read() as connection:
            named = listing.found(q, browsing.document_names(connection), _name) if q else []
        # A search finds chats too: it is the first box that an admin sees.
        found = Page(listing.found(q, (each for each in known.values() if q or each.is_library), _names), page)
        return show(
            request,
            "libraries.html",
            known=known,
            waiting=[each for each in known.values() if each.is_waiting],
            memories=found,
            gaps={each.name: len(engine.memory(each.name).unanswered()) for each in found.shown if each.readers},
            documents=Page(named, documents),
        )

    @routes.get("/chats")
    def chats(request: Request, q: str = "", page: int = 1) -> Response:
        found = listing.found(_words(q), (each for each in summaries().values() if not each.is_library), _names)
        found.sort(key=lambda each: (not each.is_waiting, each.chat is None))
        return show(request, "chats.html", memories=Page(found, page))

    @routes.post("/decide")
    def decide(id: Annotated[str, Body()], access: Annotated[records.Access, Body()]) -> None:
        """The chat may have had another name when the page was made."""
        for chat in engine.chats(id):
            engine.save_chat(replace(chat, access=access))

    @routes.get("/questions")
    async def questions(request: Request, library: str | None = None, page: int = 1) -> Response:
        def listed(libraries: list[str]) -> Page[tuple[str, records.UnansweredQuestion]]:
            every = [(name, gap) for name in libraries for gap in engine.memory(name).unanswered()]
            return Page(sorted(every, key=lambda each: (each[1].times, each[1].last_asked), reverse=True), page)

        def work() -> Response:
            known = summaries()
            chosen = [each.name for each in known.values() if each.readers and library in (None, each.name)]
            shown = listed(chosen).shown
            for name in chosen:
                gaps.retry(engine, name, [gap for its, gap in shown if its == name])
            return show(request, "questions.html", known=known, library=known.get(library or ""), gaps=listed(chosen))

        return await lanes.questions.run(work)

    @routes.get("/memory")
    async def contents(
        request: Request, name: str, q: str = "", page: int = 1, facts: int = 1, readers: int = 1
    ) -> Response:
        def work() -> Response:
            memory, known, words = engine.memory(name), summaries(), _words(q)
            if name not in known and name not in engine.memories():
                raise NotFound(f"There is no library or chat {name!r}. It may have been deleted.")
            documents, found = memory.documents(), memory.search(words, FOUND) if words else []
            with engine.database.read() as connection:
                told = Page([] if words else browsing.episode_ids(connection, name, None)[::-1], facts)
                episodes = browsing.episodes_by_id(connection, name, [*told.shown, *(each.episode for each in found)])
                attached, versions = set(memories.readers(connection, name)), _versions(connection, name, documents)
            return show(
                request,
                "memory.html",
                this=known.get(name, Summary(name)),
                known=known,
                documents=Page(
                    listing.found(words, reversed(documents), _name), page, FEW_ROWS if words else Page.size
                ),
                versions=versions,
                facts=told,
                found=[(each, evidence.marked(each.quote, words)) for each in found],
                episodes=episodes,
                libraries=memory.libraries(),
                readers=Page([each for each in known.values() if each.name in attached], readers, FEW_ROWS),
                others=[each for each in known.values() if each.takes_libraries and each.name not in attached],
                gaps=memory.unanswered(),
                pipelines=get_args(Pipeline),
            )

        return await lanes.of("search" if q else "documents").run(work)

    @routes.get("/document")
    def document(request: Request, id: Id, page: int | None = None, at: int | None = None) -> Response:
        """`at` is an episode, whose page is shown."""
        with engine.database.read() as connection:
            name = browsing.holder(connection, id)
            if name is None:
                raise NotFound("There is no such document. It may have been deleted or replaced.")
            this, ids = browsing.summaries(connection)[name], browsing.episode_ids(connection, name, id)
            versions = _versions(connection, name, find_documents(connection, name))[id]
            passages = Page(ids, page or (ids.index(at) // PASSAGES + 1 if at in ids else 1), PASSAGES)
            episodes = browsing.episodes_by_id(connection, name, passages.shown)
        return show(
            request,
            "document.html",
            this=this,
            document=next(each for each in versions if each.id == id),
            versions=versions,
            passages=passages,
            sections=listing.sections(episodes.values()),
            at=at,
        )

    @routes.post("/try")
    async def try_question(
        memory: Annotated[str, Body()],
        question: Annotated[str, Body()],
        as_reader: Annotated[bool, Body()],
        pipeline: Annotated[Pipeline, Body()] = "auto",
    ) -> Response:
        def ask() -> Response:
            name = engine.memory(memory).name
            answer = asking.trial(engine, name, limits.question(question), pipeline, as_reader=as_reader)
            with engine.database.read() as connection:
                passages = browsing.episodes_by_id(connection, name, _cited(answer))
            return pages.render("answer.html", question=question, answer=answer, passages=passages)

        return await lanes.questions.run(ask)

    return routes


def _words(query: str) -> str:
    return limits.checked(query.strip(), "search")


def _names(memory: Summary) -> str:
    return f"{memory.title} {memory.name} {memory.chat.id if memory.chat else ''}"


def _versions(connection: sa.Connection, memory: str, documents: list[Document]) -> dict[int, list[Document]]:
    return listing.versions(documents, {each.id for each in histories.states(connection, memory)})


def _cited(answer: Answer) -> list[int]:
    return [each.episode for each in (*answer.citations, answer.closest) if each]
