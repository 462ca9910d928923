"""A course as its people use it: in a real browser, from a link to a released grade."""

import io
import json
import zipfile
from contextlib import ExitStack

import pytest
from course_support import FAILS_UNSEEN, SECRET, make_course, served
from marking_support import keys
from playwright.sync_api import expect
from support import RIGHT, WRONG, wait_for, write

PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}
TRAP = "<img src=x onerror=document.title='ran'>"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    due = 'due = "2099-01-15 23:59 Europe/Oslo"'
    folder = make_course(tmp_path_factory.mktemp("browser"), ["ada", "bao", "cleo", "dev"], lab=due, other=due)
    with served(folder) as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a person's link in a browser of their own. No script may fail, and no request may carry the link."""
    faults = []

    def open_link(person, **options):
        page = stack.enter_context(browser.new_context(**options)).new_page()
        page.on("pageerror", faults.append)
        token = server.tokens[person]
        page.on("request", lambda sent: token in sent.url + sent.headers.get("referer", "") and faults.append(sent.url))
        page.goto(server.link(person))
        if options.get("java_script_enabled") is False:
            page.get_by_label("Your link").fill(server.link(person))
            page.keyboard.press("Enter")
        page.get_by_role("heading", name="Assignments").wait_for()
        return page

    with ExitStack() as stack:
        yield open_link
    assert not faults


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth && innerWidth <= 360")


def hand_in(page):
    page.get_by_role("button", name="Hand in").click()


def test_from_a_link_to_a_released_grade_and_a_reply_with_a_restart(server, visit):
    ada = visit("ada", timezone_id="Asia/Tokyo", locale="en-GB", color_scheme="dark", **PHONE)
    expect(ada.locator("time").first).to_contain_text("16 Jan 2099, 07:59")
    ada.get_by_role("link", name="Counting lab").click()
    expect(ada.get_by_role("link", name="Starter files in Python")).to_be_visible()
    assert fits(ada)
    ada.get_by_text("Or paste your code").click()
    ada.get_by_label("Your code").fill(f"# {TRAP}\n{WRONG}")
    hand_in(ada)
    expect(ada.locator("main")).to_contain_text("Add one.")
    assert fits(ada) and "ran" not in ada.title()

    ada.get_by_role("link", name="go back to the assignment").click()
    ada.locator(".scripted #hand-in").wait_for()
    ada.get_by_label("Choose files").set_input_files(
        {"name": "count.py", "mimeType": "", "buffer": FAILS_UNSEEN.encode()}
    )
    server.kill()
    hand_in(ada)
    expect(ada.get_by_role("alert")).to_contain_text("did not get through")
    server.start()
    hand_in(ada)
    expect(ada.locator(".scripted #receipt")).to_contain_text("Try 2")  # Without its script, no page follows.
    server.restart()
    expect(ada.locator("main")).to_contain_text("hidden")
    assert "This try counts" in ada.content() and SECRET not in ada.content()

    server.wait_for_grade("ada", "lab", "10")
    sam, pat = visit("Sam"), visit("Pat")
    sam.locator("#assignment-lab").get_by_role("link", name="Mark", exact=True).click()
    sam.wait_for_url("**/marking/all/")
    sam.locator("#items").get_by_text("before").click()
    keys(sam, "c", "Say what n is.", "Tab", "1", "Enter")
    server.wait_for_grade("ada", "lab", "9")
    ada.reload()
    assert "Say what n is." not in ada.content()

    pat.locator("#assignment-lab").get_by_text("Release the grades").click()
    pat.locator("#assignment-lab").get_by_role("button", name="Release now").click()
    expect(pat.locator("#assignment-lab")).to_contain_text("Released")
    ada.goto(server.address)
    expect(ada.locator(".assignment").first).to_contain_text("9 / 10")
    ada.get_by_role("link", name="Counting lab").click()
    ada.get_by_role("link", name="See the marks and comments").click()
    assert all(part in ada.content() for part in ("Say what n is.", SECRET)) and fits(ada)

    ada.get_by_text("Ask about this grade").click()
    ada.get_by_label("About").select_option("before")
    ada.get_by_label("Your question").fill(f"Why? {TRAP}")
    ada.get_by_role("button", name="Send it").click()
    expect(ada.locator("#questions")).to_contain_text("in the markers' queue")
    keys(sam, "q")
    expect(sam.get_by_role("heading", name="The student asks")).to_be_visible()
    keys(sam, "n")
    expect(sam.locator(".appeal")).to_contain_text(f"Why? {TRAP}")
    keys(sam, "+", "It has no docstring.", "Enter", "n")
    expect(sam.get_by_role("heading", name="The queue is empty")).to_be_visible()
    ada.reload()
    expect(ada.locator("#questions")).to_contain_text("It has no docstring.")
    sam.get_by_role("link", name="Course", exact=True).click()
    expect(sam.get_by_role("heading", name="Assignments")).to_be_visible()


def test_a_folder_a_zip_and_a_notebook_by_drop_and_by_keyboard(visit, server, tmp_path):
    page, archive = visit("bao"), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("work/count.py", RIGHT)
    cell = {"cell_type": "code", "source": RIGHT, "metadata": {}, "outputs": []}
    notebook = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4})
    folder = write(tmp_path / "work", {"src/count.py": RIGHT, ".git/config": "x"})
    write(tmp_path, {"work.zip": archive.getvalue(), "count.ipynb": notebook})
    for dropped, listed in ((folder, "work/src/count.py"), (tmp_path / "work.zip", ""), (tmp_path / "count.ipynb", "")):
        page.goto(f"{server.address}/assignments/other")
        devtools = page.context.new_cdp_session(page)
        for step in ("dragEnter", "dragOver", "drop"):
            data = {"items": [], "files": [str(dropped)], "dragOperationsMask": 1}
            devtools.send("Input.dispatchDragEvent", {"type": step, "x": 20, "y": 300, "data": data})
        expect(page.locator("#chosen code")).to_have_text([listed or dropped.name])
        expect(page.get_by_role("button", name="Hand in")).to_be_focused()
        page.keyboard.press("Enter")
        page.wait_for_url("**/tries/*")
        assert server.graded("bao", page.url.rpartition("/")[2])["result"]["total"] == 10


def test_a_browser_without_scripts_can_hand_in(visit, server, tmp_path):
    page = visit("cleo", java_script_enabled=False)
    page.get_by_role("link", name="Counting other").click()
    page.get_by_label("Choose files").set_input_files(write(tmp_path, {"count.py": WRONG}) / "count.py")
    hand_in(page)
    expect(page.locator("#receipt")).to_contain_text("Try 1")
    assert server.graded("cleo", page.url.rpartition("/")[2])["result"]["total"] == 6


@pytest.mark.thorough
def test_markers_work_at_once_while_the_dashboard_follows_the_class(visit, server):
    pat = visit("Pat")
    pat.locator("#assignment-other").get_by_role("link", name="Dashboard").click()
    first = server.submit("dev", "other", WRONG)
    expect(pat.frame_locator("iframe").locator("body")).to_contain_text("Dev Example")
    server.graded("dev", first)
    markers = visit("Sam"), visit("Kim")
    expect(markers[1].locator("#assignment-other")).to_contain_text("Mark your part (2 of 2)")
    for page in markers:
        page.locator("#assignment-other").get_by_role("link", name="Mark", exact=True).click()
        page.wait_for_url("**/marking/all/")
        keys(page, "i", "/", "Dev", "Enter", "w")
    keys(markers[0], "m", "7", "Enter")
    keys(markers[1], "m", "8", "Enter")
    expect(markers[1].locator("#said")).to_contain_text("another marker")
    server.wait_for_grade("dev", "other", "7")
    server.submit("dev", "other", RIGHT)
    wait_for(lambda: "older upload" in server.ask("Sam", "/staff/student?id=dev").text)
    markers[0].reload()
    expect(markers[0].locator("#waits")).to_contain_text("older upload")
