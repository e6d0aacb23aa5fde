import socket

import pytest

from knowqa_engine.documents import read_file
from tests.documents.samples import texts
from tests.documents.writers import zipped


def test_navigation_and_scripts_are_left_out():
    page = """<!DOCTYPE html><title>Shop</title><style>p {}</style><script>var price = 1</script>
        <nav>Home</nav><div class="menu"><a href="/a">About</a> | <a href="/b">Blog</a></div><p hidden>Draft</p>
        <div class="menu"><p>Soup costs <del>6</del> <b>5</b>&nbsp;euros.<!-- todo --></p></div>
        <footer>Phone: 555 0100</footer>"""
    assert texts(page) == ["Soup costs 5 euros.", "Phone: 555 0100"]


def test_spans_and_captions():
    page = """<table><caption>Menu</caption><tr><th>Kind<th>Cup<th>Pot
        <tr><td rowspan=2>Tea<td>2<td>5<tr><td colspan=2>free</table>"""
    passages = read_file(page.encode(), "menu.html").passages
    assert [passage.text for passage in passages] == ["Kind: Tea\nCup: 2\nPot: 5", "Kind: Tea\nCup: free\nPot: free"]
    assert passages[0].place.heading == "Menu"


@pytest.mark.parametrize(
    "faq",
    [
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
        "<details><summary>{}</summary>{}</details>",
        "<p><b>{}</b></p><p>{}</p>",
        "<p>{}<br>{}</p>",
        "<div><button>{}</button><div hidden>{}</div></div>",
    ],
)
def test_a_question_heads_its_answer(faq):
    (passage,) = read_file(faq.format("Can I pay cash?", "Only in the shop.").encode(), "faq.html").passages
    assert (passage.place.heading, passage.text) == ("Can I pay cash?", "Only in the shop.")


def test_nothing_linked_is_opened(tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        page = f'<!DOCTYPE html SYSTEM "{url}"><link href="{url}"><img src="{url}"><iframe src="{url}"></iframe>Hello.'
        content = (
            f'<!DOCTYPE d SYSTEM "{url}" [<!ENTITY e SYSTEM "{private.as_uri()}">]>'
            '<d><body xmlns="urn:oasis:names:tc:opendocument:xmlns:office:1.0">'
            '<p xmlns="urn:oasis:names:tc:opendocument:xmlns:text:1.0">Hello&e;.</p></body></d>'
        )
        odt = {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "META-INF/manifest.xml": "",
            "content.xml": content,
        }
        assert texts(page) == texts(f"Hello.![]({url})", "a.md") == ["Hello."]
        assert "private" not in texts(zipped(odt))[0]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
