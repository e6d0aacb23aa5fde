import shutil
import threading

import pytest

from tests.bot.conftest import ANNA, BORIS, COST, HANDBOOK
from tests.bot.server import ApiError
from tests.documents.writers import drawn_pdf, picture, saved


def test_a_sent_file_is_learned_and_cited_with_its_page(anna):
    assert "/ask" in anna.say("/start").text
    pdf = drawn_pdf(*[[(72, 300, line)] for line in HANDBOOK.split("\n\n")])
    assert anna.send("handbook.pdf", pdf).text == "Learned handbook.pdf (2 p.)."

    answer = anna.say(COST)

    assert answer.text.startswith("35 euros")
    assert answer.inside("blockquote") == ["Membership costs 35 euros a month."]
    assert [bold.startswith("35 euros") for bold in answer.inside("b")] == [True, True]
    assert answer.text.endswith("— handbook.pdf, p. 2")


def test_chats_do_not_share_files(world, anna):
    anna.send("handbook.txt", HANDBOOK)
    assert "memory of this chat is empty" in world.person(BORIS).say(COST).text


def test_a_file_sent_twice_is_stored_once(anna):
    anna.send("handbook.txt", HANDBOOK)
    assert anna.send("copy.txt", HANDBOOK).text.startswith("I already have copy.txt")
    assert anna.names() == ["handbook.txt"]


def test_a_changed_file_replaces_the_old_one_only_when_confirmed(anna):
    anna.send("handbook.txt", HANDBOOK)
    offer = anna.send("handbook.txt", HANDBOOK.replace("35", "40"))
    assert anna.names() == ["handbook.txt"] * 2

    assert anna.press(offer, "Replace the old handbook.txt").text == "Replaced the old handbook.txt."

    assert anna.names() == ["handbook.txt"]
    assert anna.say(COST).text.startswith("40 euros")
    assert "no longer" in anna.refused_press(offer, "Replace the old handbook.txt")


@pytest.mark.parametrize("caption", [COST, f"/ask {COST}", f"/learn {COST}"])
def test_a_question_in_the_caption_is_answered_from_the_file(world, anna, caption):
    anna.upload("handbook.txt", HANDBOOK, caption=caption)
    learned, answer = world.news()
    assert learned.text.startswith("Learned") and answer.text.startswith("35 euros")


def test_an_album_gets_one_report_and_its_caption_waits_for_every_file(world, anna):
    with world.api.changed:
        anna.upload("parking.txt", "Visitors park behind the bakery.", media_group_id="a", caption=COST)
        anna.upload("broken.pdf", b"%PDF-1.7 broken", media_group_id="a")
        anna.upload("handbook.txt", HANDBOOK, media_group_id="a")

    report, answer = world.news()

    assert [line.split()[0] for line in report.text.splitlines()] == ["Learned", "That", "Learned"]
    assert "Cannot read broken.pdf" in report.text
    assert answer.text.startswith("35 euros")


def test_a_slow_file_shows_progress_in_one_message_and_delays_no_other_chat(world, anna):
    boris = world.person(BORIS)
    boris.memory.add_text(HANDBOOK, "handbook")
    file = anna.attach("The safe is in the cellar.", file_name="slow.txt")
    world.api.held_files[file["file_id"]] = gate = threading.Event()
    anna.write(document=file)
    anna.write("Where is the safe?")
    boris.write(COST)

    world.api.wait_for(lambda: {each.chat_id for each in world.api.sent} == {ANNA["id"], BORIS["id"]})
    assert anna.names() == []
    gate.set()

    progress, answer = (each for each in world.news() if each.chat_id == ANNA["id"])
    assert progress.history[0] == "Reading slow.txt…" and progress.text.startswith("Learned slow.txt")
    assert "cellar" in answer.inside("b")[0]


def test_name_type_and_size_are_optional(anna):
    assert anna.send(None, HANDBOOK).text.startswith("Learned file-1 ")


def test_the_size_limit_is_the_servers(world, anna):
    world.api.max_download = 10
    assert anna.send("big.txt", HANDBOOK).text.startswith("big.txt is over the limit of 20 MB")
    world.api.max_download = 2**31
    assert anna.say(document=anna.attach(HANDBOOK, file_name="big.txt", file_size=30 * 2**20)).text.startswith(
        "Learned"
    )


def test_a_failed_download_is_tried_again(world, anna):
    world.api.faults["download"].append(ApiError(502, "Bad Gateway"))
    assert anna.send("handbook.txt", HANDBOOK).text.startswith("Learned")


def test_a_local_server_needs_its_disk_shared(world, anna, tmp_path, caplog):
    world.api.disk = tmp_path / "server"
    assert "give me that server's folder" in anna.send("handbook.txt", HANDBOOK).text
    assert str(world.api.disk) in caplog.text
    world.api.disk.mkdir()
    assert anna.send("handbook.txt", HANDBOOK).text.startswith("Learned")


def test_a_chat_export_is_reported_by_its_new_messages(anna):
    lines = ["01/03/2024, 09:00 - Tom: The key is in the shed.\n", "13/03/2024, 09:05 - Ben: The van is blue.\n"]
    assert "chat history in chat.txt. New messages: 2." in anna.send("chat.txt", "".join(lines)).text
    later = anna.send("chat.txt", "".join([*lines, "14/03/2024, 10:00 - Tom: Tea is at five.\n"]))
    assert "New messages: 1." in later.text and later.buttons == {}


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract reads photos")
def test_the_largest_size_of_a_photo_is_read(anna):
    photo = saved(lambda file: picture(HANDBOOK).crop((0, 100, 900, 300)).save(file, "JPEG"))
    sizes = [anna.attach(b"thumbnail", width=90, height=20), anna.attach(photo, width=900, height=200)]
    assert anna.say(photo=sizes).text.startswith("Learned photo-1.jpg")


def test_a_sticker_is_not_a_file(anna):
    sticker = anna.attach(b"", width=1, height=1, is_animated=False, is_video=False, type="regular")
    assert anna.say(sticker=sticker).text.startswith("I can read text")
