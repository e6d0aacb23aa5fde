"""What an admin does in a browser."""

from urllib.parse import urlencode


def visit(page, memory):
    page.goto(f"/memory?{urlencode({'name': memory.name})}")


def drop(page, *paths):
    """As from a file manager."""
    box, session = page.locator("#drop").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": box["x"] + 9, "y": box["y"] + 9, "data": data})


def choose(page, files):
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.get_by_label("Files", exact=True).set_input_files(chosen)


def search(page, words):
    page.get_by_label("Search").fill(words)
    press(page, "Search")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()
