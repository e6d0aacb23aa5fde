"""The admin page in headless Chromium."""

import json
import re
import shutil
import uuid
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from knowqa_engine import Chat
from knowqa_engine.store import browsing
from knowqa_engine.store.telegram import TelegramStore
from tests.contract.samples import DRAWER, FEE, FEES, UNKNOWN, names, pdf, texts
from tests.service import servers

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
MARKUP = """<img src=x onerror="document.title='ran'">'"></script>{{ 7 * 7 }}"""


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed (apt-get install chromium)")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, service):
    with browser.new_context(base_url=service[0]) as context:
        context.request.post("/sign-in", form={"token": servers.TOKEN})
        page, faults = context.new_page(), []
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: service[0] in request.url or faults.append(request.url))
        yield page
    assert faults == []


def visit(page, memory):
    page.goto(f"/memory?{urlencode({'name': memory.name})}")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_signing_out_and_in(page):
    page.goto("/")
    press(page, "Sign out")
    for token, heading in (("wrong", "Sign in"), (servers.TOKEN, "Memories and libraries")):
        page.get_by_label("Token").fill(token)
        press(page, "Sign in")
        expect(page.locator("h1")).to_have_text(heading)
        expect(page.locator(".error")).to_have_count(int(token == "wrong"))


def test_each_dropped_file_shows_its_outcome(page, memory):
    page.goto("/")
    page.get_by_label("Library's name").fill(memory.name)
    press(page, "Start")
    expect(page.locator("#contents")).to_contain_text("empty")
    files = {"fees.pdf": list(pdf(DRAWER, FEES)), "empty.txt": [], "заметки.txt": list(DRAWER.encode())}
    dragged = page.evaluate_handle(
        """files => {
            const dragged = new DataTransfer();
            for (const [name, bytes] of Object.entries(files))
                dragged.items.add(new File([new Uint8Array(bytes)], name));
            dragged.items.add(new File([new Uint8Array(2 ** 22)], "big.txt"));
            return dragged;
        }""",
        files,
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dragged})
    expect(page.locator("#uploads small")).to_contain_text(["Learned.", "it is empty", "Learned.", "limit of 3 MB"])
    expect(page.locator("#contents li")).to_have_count(2)
    page.get_by_label("Replace").check()
    page.get_by_label("Files", exact=True).set_input_files({"name": "fees.pdf", "mimeType": "", "buffer": pdf(FEES)})
    expect(page.locator("#contents")).to_contain_text("1 page")
    assert names(memory) == ["заметки.txt", "fees.pdf"]


def test_an_answer_is_highlighted_in_its_passage(page, memory):
    memory.add_text(f"Ключ 🔑 is not needed. {FEES}", "fees")
    visit(page, memory)
    page.get_by_label("Question").fill(FEE)
    press(page, "Ask")
    expect(page.locator(".chain mark")).to_have_text(re.compile("^35 euros( a month)?$"))
    expect(page.locator(".chain .link")).to_contain_text(["front desk"])
    page.get_by_label("Question").fill(UNKNOWN)
    press(page, "Ask")
    expect(page.locator(".verdict")).to_contain_text("I don't know.")
    page.get_by_label("Question").fill("x" * 2000)
    press(page, "Ask")
    expect(page.locator("#notice")).to_contain_text("Shorten it")


def test_a_chat_is_approved_and_given_a_library_whose_gaps_are_listed(page, service, memory):
    engine = service[1]
    engine.save_chat(Chat("telegram:5", "Front desk", "requested", "telegram:5"))
    memory.add_text(FEES, "fees")
    page.goto("/")
    press(row := page.locator("#chats li", has_text="Front desk"), "Approve")
    expect(row.locator(".badge")).to_have_text("approved")
    assert engine.chats("telegram:5")[0].access == "approved"
    visit(page, memory)
    page.get_by_label("Chat or memory").select_option("telegram:5")
    press(page, "Share")
    expect(page.locator("#readers li")).to_contain_text("Front desk")
    engine.memory("telegram:5").ask(UNKNOWN)
    page.reload()
    expect(page.locator("#unanswered li")).to_contain_text(UNKNOWN)
    press(page, "Detach")
    expect(page.locator("#readers li")).to_have_count(0)
    assert engine.memory("telegram:5").libraries() == []


def test_on_a_chats_page_attach_gives_it_a_library_and_shares_nothing(page, service, memory):
    engine = service[1]
    for id in ("telegram:6", "telegram:7"):
        engine.save_chat(Chat(id, "Private", "approved", id))
        engine.memory(id).tell(DRAWER)
    memory.add_text(FEES, "fees")
    visit(page, chat := engine.memory("telegram:6"))
    expect(page.locator("select option[value^='telegram:']")).to_have_count(0)
    page.get_by_label("Library").select_option(memory.name)
    press(page, "Attach")
    expect(page.locator("#libraries li")).to_contain_text(memory.name)
    assert (chat.libraries(), memory.libraries()) == ([memory.name], [])


def test_a_group_that_became_a_supergroup_is_one_row_and_a_denial_holds(page, service):
    engine, old = service[1], Chat("telegram:-8", "Choir", "approved", "telegram:-8")
    for id in (old.id, "telegram:-1008"):
        engine.save_chat(replace(old, id=id))
    page.goto("/")
    expect(page.locator("#chats li", has_text="Choir")).to_contain_text(["telegram:-1008"])
    expect(page.locator("#chats li", has_text="Choir")).to_have_count(1)
    engine.save_chat(replace(old, access="denied"))  # from a page that was opened before
    assert engine.chats("telegram:-1008")[0].access == "denied"


def test_the_second_click_of_a_double_click_approves_nobody_else(page, service):
    for id in ("a:1", "a:2"):
        service[1].save_chat(Chat(id, f"Waiting {id}", "requested", id))
    page.goto("/")
    page.locator("#chats li", has_text="a:1").get_by_role("button", name="Approve").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.locator("#chats li", has_text="a:1").locator(".badge")).to_have_text("approved")
    page.reload()
    assert service[1].chats("a:2")[0].access == "requested"


def test_the_owners_chat_cannot_be_denied(page, service):
    TelegramStore(service[1].database, 1).put("owner", "9")
    service[1].save_chat(Chat("telegram:9", "The owner", "approved", "telegram:9"))
    page.goto("/")
    press(page.locator("#chats li", has_text="The owner"), "Deny")
    expect(page.locator("#notice")).to_contain_text("locked out")
    assert service[1].chats("telegram:9")[0].access == "approved"


def test_search_export_and_delete(page, memory):
    memory.add_text(FEES, f"{memory.name[::-1]}.txt")
    for text in (DRAWER, "Кота зовут Мисо."):
        memory.tell(text)
    page.goto("/")
    page.get_by_label("Search").fill(memory.name[::-1].upper())
    press(page, "Search")
    expect(page.locator("#memories li")).to_contain_text(["1 document · 2 facts"])
    page.locator("#memories a").click()
    with page.expect_download() as download:
        press(page, "Export")
    assert json.loads(download.value.path().read_bytes()) == json.loads(memory.export())
    for words, found in (("EUROS", "euros"), ("кота", "Кота")):
        page.get_by_label("Search").fill(words)
        press(page, "Search")
        expect(page.locator("#contents mark")).to_have_text([found])
    press(page, "Forget")
    expect(page.locator("#contents")).to_contain_text("Nothing matches")
    visit(page, memory)
    press(page, "Delete")
    expect(page.locator("#contents li")).to_have_count(1)
    assert (names(memory), texts(memory)) == ([], [DRAWER])
    press(page, "Delete everything")
    expect(page.locator("#contents")).to_contain_text("empty")
    assert texts(memory) == []


def test_users_text_stays_text(page, service):
    memory = service[1].memory(f"{MARKUP}/../?a=b&c#\r\n{uuid.uuid4()}")
    service[1].save_chat(Chat(MARKUP, MARKUP, "requested", memory.name))
    memory.add_text(FEES, MARKUP, uploader=MARKUP)
    memory.tell(MARKUP, MARKUP)
    page.goto("/")
    expect(page.locator("img")).to_have_count(0)
    page.locator("#memories a", has_text=MARKUP).click()
    page.get_by_label("Files", exact=True).set_input_files({"name": MARKUP, "mimeType": "", "buffer": b""})
    page.get_by_label("Question").fill(f"{FEE} {MARKUP}")
    press(page, "Ask")
    for part in ("h1", "#contents", "#uploads .error", "#answer"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    press(page, "Forget")
    expect(page.locator("#contents li")).to_have_count(1)
    assert texts(memory) == []


def test_the_pages_queries_run_on_postgresql(postgresql):
    with servers.serving(postgresql.new_database()) as (_, engine):
        engine.memory("Семья").tell("Ключ (100%) в столе.")
        engine.memory("chat").attach("Семья")
        with engine.database.read() as connection:
            assert browsing.summaries(connection, "сем", 9) == [browsing.Summary("Семья", None, 0, 1, 1)]
            for words, count in (("ключ (100%)", 1), ("к.юч", 0)):
                assert len(browsing.search(connection, "Семья", words, 9, facts=True)) == count
