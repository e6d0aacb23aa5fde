"""The admin page in headless Chromium."""

import json
import re
import uuid
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from knowqa_engine import Chat
from tests.contract.samples import DRAWER, FEE, FEES, KEY, NEW_FEES, UNKNOWN, names, pdf, texts
from tests.history.exports import message, telegram
from tests.service import servers
from tests.service.browsing import choose, drop, press, search, visit

MARKUP = """<img src=x onerror="document.title='ran'">'"></script>{{ 7 * 7 }}"""


@pytest.fixture
def library(service):
    return service[1].memory(service[1].add_library(uuid.uuid4().hex))


def test_signing_out_and_in(page):
    page.goto("/")
    press(page, "Sign out")
    for token, heading in (("wrong", "Sign in"), (servers.TOKEN, "Libraries")):
        page.get_by_label("Token").fill(token)
        press(page, "Sign in")
        expect(page.locator("h1")).to_have_text(heading)
        expect(page.locator(".error")).to_have_count(int(token == "wrong"))


def test_a_new_library_takes_a_folder_and_says_what_was_not_stored(page, service, tmp_path):
    files = {"fees.pdf": pdf(FEES), "leeds/заметки.txt": DRAWER.encode(), "york/заметки.txt": b"Tea is at five."}
    for name, data in (files | {"york/empty.txt": b"", "big.txt": bytes(2**22), ".DS_Store": b"x"}).items():
        (path := tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    page.goto("/")
    page.get_by_label("Library's name").fill("  Front   desk & co ")
    press(page, "Start")
    expect(page.locator("#contents")).to_contain_text("empty")
    drop(page, tmp_path / "all")
    expect(page.locator("#batch")).to_have_text("3 stored, 2 not stored.")
    expect(page.locator("#uploads li")).to_have_class(["error", "error", "done", "done", "done"])
    for cause in ("it is empty", "limit of 3 MB"):
        expect(page.locator("#uploads")).to_contain_text(cause)
    expect(page.locator("#documents li")).to_have_count(3)
    stored = names(service[1].memory("Front desk & co"))
    assert sorted(stored) == ["all/leeds/заметки.txt", "all/york/заметки.txt", "fees.pdf"]


def test_a_waiting_batch_outlasts_a_search_and_a_later_tick_of_replace(page, library):
    library.add_text(FEES, "fees.txt", uploader="Anna")
    visit(page, library)
    held = []
    page.route("**/add_bytes?*", lambda route: held.append(route), times=2)
    choose(page, {"a.txt": b"Tea is at five.", "b.txt": DRAWER.encode(), "fees.txt": NEW_FEES.encode()})
    page.get_by_label("Replace").check()
    search(page, "membership")
    expect(page.locator("#found mark")).to_have_text(["Membership"])
    expect(page.locator("#batch")).to_have_text("0 stored, 3 to go.")
    for route in held:
        route.continue_()
    expect(page.locator("#batch")).to_have_text("3 stored.")
    expect(page.locator("#uploads li").last).to_contain_text("Earlier versions kept: 1.")
    choose(page, {"fees.txt": b"Membership is free."})
    expect(page.locator("#uploads li").last).to_contain_text("Earlier versions replaced: 2.")
    assert sorted(names(library)) == ["a.txt", "b.txt", "fees.txt"]


def test_an_export_is_restored_into_an_empty_library_only(page, memory, library):
    memory.add_text(FEES, "fees")
    visit(page, library)
    for outcome in ("Restored", "is not empty"):
        choose(page, {"export.json": memory.export()})
        expect(page.locator("#uploads")).to_contain_text(outcome)
    assert names(library) == ["fees"]


def test_a_document_shows_what_was_read_and_is_replaced_or_deleted_there(page, library):
    library.set_timezone("Moscow")
    library.add_text(FEES, "prices.csv")
    library.add_bytes(b"Item,Price,Note\nTea,2,\nCake,3,\n", "prices.csv", uploader="Anna")
    visit(page, library)
    page.locator("#documents li", has_text="version 2 of 2").get_by_role("link").click()
    expect(page.locator("th, td")).to_have_text(["Item", "Price", "Tea", "2", "Cake", "3"])
    expect(page.locator("#about")).to_contain_text(re.compile(r"UTC\+03:00 by\s+Anna.*empty columns", re.DOTALL))
    choose(page, {"menu.txt": b"Tea is free."})
    expect(page.locator("#text")).to_contain_text("Tea is free.")
    assert names(library) == ["prices.csv", "menu.txt"]
    press(page, "Delete")
    expect(page.locator("#documents a")).to_have_text(["prices.csv"])
    assert page.goto("/document?id=999999").status == 404
    expect(page.locator("h1")).to_have_text("Not found")


def test_two_chats_exports_are_no_versions_of_each_other(http, memory):
    for id, text in enumerate((DRAWER, FEES)):
        memory.add_bytes(telegram(message(id, "Anna", text), id=id), "result.json")
    shown = http.get("/memory", params={"name": memory.name}).text
    assert shown.count(">result.json<") == 2 and "version 1" not in shown


def test_a_trial_is_highlighted_in_its_passage_and_not_logged(page, memory, library):
    memory.attach(library.name)
    library.add_text(DRAWER, "key")
    memory.add_text(f"Ключ 🔑 is not needed. {FEES}", "fees")
    visit(page, memory)
    page.get_by_label("Question", exact=True).fill(FEE)
    press(page, "Ask")
    expect(page.locator(".chain mark")).to_have_text(re.compile("^35 euros( a month)?$"))
    expect(page.locator(".chain .link")).to_contain_text(["front desk"])
    page.get_by_label("Question", exact=True).fill(UNKNOWN)
    press(page, "Ask")
    expect(page.locator(".verdict")).to_contain_text("I don't know.")
    page.get_by_label("Question", exact=True).fill("x" * 2000)
    press(page, "Ask")
    expect(page.locator("#notice")).to_contain_text("Shorten it")
    assert library.unanswered() == []


def test_a_trial_of_a_library_sees_only_what_its_readers_do(http, memory, library):
    memory.add_text(DRAWER, "key")
    library.add_text(FEES, "fees")
    library.attach(memory.name)
    for as_reader in (True, False):
        shown = http.post("/try", json={"memory": library.name, "question": KEY, "as_reader": as_reader}).text
        assert ("blue drawer" in shown) != as_reader


def test_a_chat_is_approved_and_given_a_library_whose_questions_are_worked_through(page, service, library):
    engine, chat = service[1], service[1].memory("telegram:5")
    engine.save_chat(Chat(chat.name, "Reception", "requested", chat.name))
    library.add_text(FEES, "fees")
    page.goto("/")
    press(row := page.locator("#waiting li", has_text="Reception"), "Approve")
    expect(row).to_have_count(0)
    assert engine.chats(chat.name)[0].access == "approved"
    visit(page, library)
    page.get_by_label("Chat", exact=True).select_option(chat.name)
    press(page, "Share")
    expect(page.locator("#readers li")).to_contain_text("Reception")
    for question in (UNKNOWN, UNKNOWN.lower(), "Who painted the Mona Lisa?", KEY):
        chat.ask(question)
    library.add_text(DRAWER, "key")
    page.reload()
    page.get_by_role("link", name="Work through them").click()
    expect(page.locator(".gap b")).to_have_text([UNKNOWN, "Who painted the Mona Lisa?"])
    (first := page.locator(".gap").first).locator("summary").click()
    first.get_by_label("Answer").fill("The Dutch crew")
    press(page.locator(".gap").last, "Dismiss")
    expect(page.locator(".gap")).to_have_count(1)
    press(first, "Save")
    expect(page.locator("#gaps")).to_contain_text("No question is waiting")
    assert "Dutch crew" in chat.ask(UNKNOWN).text
    visit(page, library)
    press(page, "Detach")
    expect(page.locator("#readers li")).to_have_count(0)
    assert chat.libraries() == []


def test_on_a_chats_page_attach_gives_it_a_library_and_shares_nothing(page, service, library):
    engine = service[1]
    for id in ("telegram:6", "telegram:7"):
        engine.save_chat(Chat(id, "Private", "approved", id))
        engine.memory(id).tell(DRAWER)
    visit(page, chat := engine.memory("telegram:6"))
    expect(page.locator("select option[value^='telegram:']")).to_have_count(0)
    page.get_by_label("Library").select_option(library.name)
    press(page, "Attach")
    expect(page.locator("#libraries li")).to_contain_text(library.name)
    assert (chat.libraries(), library.libraries()) == ([library.name], [])


def test_a_sender_of_rasa_is_offered_no_change_that_its_setting_would_undo(page, service, library):
    (sender := service[1].memory("rasa:slack:U1")).attach(library.name)
    service[1].memory("rasa:slack:U2").tell(DRAWER)
    visit(page, library)
    expect(page.locator("#readers li button, option[value^='rasa:']")).to_have_count(0)
    visit(page, sender)
    expect(page.locator("#libraries")).to_contain_text("KNOWQA_RASA_LIBRARIES")
    expect(page.locator("#libraries button")).to_have_count(0)


def test_a_long_list_has_pages_and_waiting_chats_first(page, service):
    for number in range(30):
        id = f"class:{number}"
        service[1].save_chat(Chat(id, f"Ёлка {number:02}", "requested" if number == 29 else "approved", id))
    page.goto("/chats")
    search(page, "елка")
    expect(page.locator(".pages small")).to_have_text("1–25 of 30")
    expect(page.locator("#chats li").first).to_contain_text("Ёлка 29")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#chats li")).to_have_count(5)


def test_a_group_that_became_a_supergroup_is_one_row_and_a_denial_holds(page, service):
    engine, old = service[1], Chat("telegram:-8", "Choir", "approved", "telegram:-8")
    for id in (old.id, "telegram:-1008"):
        engine.save_chat(replace(old, id=id))
    page.goto("/chats?q=choir")
    expect(page.locator("#chats li", has_text="Choir")).to_contain_text(["telegram:-1008"])
    expect(page.locator("#chats li", has_text="Choir")).to_have_count(1)
    engine.save_chat(replace(old, access="denied"))  # from a page that was opened before
    assert engine.chats("telegram:-1008")[0].access == "denied"


def test_the_second_click_of_a_double_click_approves_nobody_else(page, service):
    for id in ("a:1", "a:2"):
        service[1].save_chat(Chat(id, f"Waiting {id}", "requested", id))
    page.goto("/chats?q=waiting")
    page.locator("#chats li", has_text="a:1").get_by_role("button", name="Approve").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.locator("#chats li", has_text="a:1").locator(".badge")).to_have_text("approved")
    page.reload()
    assert service[1].chats("a:2")[0].access == "requested"


def test_the_owners_chat_cannot_be_denied(page, service):
    service[1].save_chat(Chat("telegram:9", "The owner", "approved", "telegram:9"))
    page.goto("/chats?q=owner")
    service[1].describe_chat("telegram:9", "The owner", "admin")
    press(page.locator("#chats li", has_text="The owner"), "Deny")
    expect(page.locator("#notice")).to_contain_text("locked out")
    assert service[1].chats("telegram:9")[0].access == "approved"


def test_search_export_and_delete(page, service, library):
    library.add_text(f"# Dues\n\n{FEES}", "contract-137.md")
    for text in (DRAWER, "Ёлка стоит в холле."):
        library.tell(text)
    page.goto("/")
    search(page, "CONTRACT 137")
    page.get_by_role("link", name="contract-137.md").click()
    page.locator("h1 a").click()
    with page.expect_download() as download:
        press(page, "Export")
    assert json.loads(download.value.path().read_bytes()) == json.loads(library.export())
    for words, found in (("dues", "35 euros"), ("key drawer", DRAWER), ("елка", "Ёлка")):
        search(page, words)
        expect(page.locator("#found li").first).to_contain_text(found)
    press(page.locator("#found li").first, "Forget")
    expect(page.locator("#contents")).not_to_contain_text("Ёлка")
    visit(page, library)
    press(page, "Delete")
    expect(page.locator("#contents li")).to_have_count(1)
    assert (names(library), texts(library)) == ([], [DRAWER])
    press(page, "Delete everything")
    press(page, "Delete library")
    expect(page.locator("h1")).to_have_text("Libraries")
    assert texts(library) == [] and library.name not in service[1].all_libraries()


def test_users_text_stays_text(page, service, library):
    memory = service[1].memory(f"{MARKUP}/../?a=b&c#\r\n{uuid.uuid4()}")
    service[1].save_chat(Chat(MARKUP, MARKUP, "requested", memory.name))
    document = memory.add_text(FEES, MARKUP, uploader=MARKUP)
    memory.tell(MARKUP, MARKUP)
    memory.attach(library.name)
    library.add_text(DRAWER, "key")
    memory.report_wrong(MARKUP, library.name)
    for path in ("/questions", f"/document?id={document.id}", f"/memory?{urlencode({'name': MARKUP})}", "/chats"):
        page.goto(path)
        expect(page.locator("main")).to_contain_text("<img src=x")
        expect(page.locator("img")).to_have_count(0)
    page.locator("#chats a", has_text=MARKUP).click()
    choose(page, {MARKUP: b""})
    expect(page.locator("#batch")).to_have_text("0 stored, 1 not stored.")
    search(page, MARKUP)
    expect(page.locator("#found")).to_contain_text(MARKUP)
    page.get_by_label("Question", exact=True).fill(f"{FEE} {MARKUP}")
    press(page, "Ask")
    for part in ("h1", "#uploads .error", "#answer"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
