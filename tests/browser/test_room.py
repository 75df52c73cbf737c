"""A live room, with a teacher and phones in real browsers."""

import asyncio
import base64
import io
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from bayeslab.rooms.database import PLACE, Database
from bayeslab.rooms.store import Store
from benchmarks.room import lecture
from benchmarks.serving import serve
from tests.browser.driver import PHONE
from tests.browser.rooms import downloaded, guess, heard_by, join, send, start
from tests.browser.test_everyone import SIDEWAYS, serious_faults


def test_a_class_guesses_on_plain_http_and_nothing_gives_the_room_or_the_result_away(
    new_tab, server
):
    site = server.address.replace("127.0.0.1", "classroom.test")
    teacher = new_tab(f"{site}/bayes_theorem")
    assert not teacher.page.evaluate("isSecureContext")
    code = start(teacher, "Guess the answer")
    picture = teacher.page.locator(".bl-qr").get_attribute("src").partition(",")[2]
    scanned = zxingcpp.read_barcode(Image.open(io.BytesIO(base64.b64decode(picture)))).text
    assert scanned == f"{site}/join?code={code}"

    ann, bob = join(new_tab, site, code), new_tab(f"{site}/join", **PHONE)
    bob.type("Type the code on the screen", "AAA AAA AAA")
    expect(bob.page.locator(".bl-status")).to_contain_text("No open room")
    bob.type("Type the code on the screen", code.lower())
    guess(ann, "10")
    heard = heard_by(ann)
    ann.open(scanned)
    expect(ann.box("Your guess")).to_have_value("10")
    guess(bob, "87,65")
    guess(ann, "50")
    expect(teacher.words()).to_contain_text("2 of 2")

    key = teacher.page.evaluate("localStorage['bayeslab-room']")
    teacher.open(teacher.page.url)
    expect(teacher.words()).to_contain_text("2 of 2")
    teacher.press("Share")
    assert key not in teacher.page.content() + teacher.page.url + downloaded(teacher, "the report")
    teacher.page.keyboard.press("Escape")
    assert "1.9%" not in teacher.stage().inner_text()
    assert b"Guess the chance" in b"".join(heard)
    for secret in (key, "1.9%", "0.0194", "0.8765", "87.65"):
        assert secret.encode() not in b"".join(heard)
    assert not [url for url in ann.requests + bob.requests if "Plotly" in url]
    onlooker = new_tab(teacher.page.url)
    expect(onlooker.page.locator(".bl-code")).to_have_count(0)

    teacher.settle().press("Room").press("Close the answers")
    expect(ann.page.get_by_role("button", name="Send")).to_be_disabled()
    teacher.press("Reveal")
    expect(teacher.words()).to_contain_text("middle guess was 68.825%")
    expect(ann.page.locator(".bl-result")).to_contain_text("50%, 48.1 points too high")
    assert '"0.8765"' in downloaded(teacher.press("Room"), "Download the answers")
    link = teacher.page.locator("[data-testid=stPopoverBody] code").inner_text()
    assert key not in link
    expect(onlooker.open(link).words()).to_contain_text("68.825%")
    teacher.press("Close the room").press("Yes, erase")
    expect(ann.page.locator(".bl-status")).to_contain_text("has closed")
    assert teacher.page.evaluate("localStorage['bayeslab-room']") is None


def test_posteriors_follow_the_teachers_data_and_one_code_serves_the_next_page(new_tab, server):
    teacher = new_tab(f"{server.address}/conjugate_models?present=true")
    code = start(teacher, "Everyone's prior")
    ann, bob = (join(new_tab, server.address, code) for _ in range(2))
    ann.page.get_by_role("slider").first.fill("90")
    send(ann)
    pad = bob.page.locator(".bl-sketch").bounding_box()
    bob.touch("touchStart", (pad["x"] + 5, pad["y"] + 5))
    bob.touch("touchMove", (pad["x"] + pad["width"] + 5, pad["y"] + pad["height"] + 5))
    bob.touch("touchEnd")
    send(bob)
    expect(teacher.words()).to_contain_text("2 of 2")
    teacher.press("Reveal").type("Clicks", "71")
    expect(teacher.words()).to_contain_text(
        "After 71 clicks in 100 visits, they are 69.9% to 72.7%"
    )
    expect(ann.page.locator(".bl-result")).to_contain_text("100 visits, it is 72.7%")
    expect(bob.page.locator(".bl-result")).to_contain_text("100 visits, it is 69.9%")
    before = teacher.picture()
    teacher.drag("Clicks", 0.1, release=False)
    expect(teacher.words()).not_to_contain_text("71 clicks")
    assert teacher.settle(dragging=True).picture() != before
    teacher.page.mouse.up()
    expect(ann.page.locator(".bl-result")).not_to_contain_text("71 clicks")
    teacher.settle().type("Clicks", "500")
    expect(teacher.words()).to_contain_text("cannot come from")

    teacher.open(f"{server.address}/?present=true")
    assert start(teacher, "Everyone's data") == code
    teacher.press("Room").press("Use real outcomes")
    for name in ("Heads", "Heads", "Tails", "Heads", "Undo"):
        ann.page.get_by_role("button", name=name).click()
    expect(ann.page.locator(".bl-status")).to_contain_text("Your answer is in")
    expect(teacher.press("Reveal").words()).to_contain_text("2 heads in 3 flips")
    expect(bob.page.locator(".bl-result")).to_contain_text("No answer came")


def test_axe_finds_no_serious_fault_and_no_phone_scrolls_sideways(new_tab, server):
    teacher, phone = new_tab(f"{server.address}/conjugate_models"), None
    for activity, own in (
        ("Guess the answer", ".bl-guess"),
        ("Everyone's prior", ".bl-sketch"),
        ("Everyone's data", ".bl-counts"),
    ):
        code = start(teacher, activity)
        phone = phone or join(new_tab, server.address, code, dark=True)
        expect(phone.page.locator(own)).to_be_visible()
        assert serious_faults(teacher.settle()) + serious_faults(phone) == []
        assert phone.page.evaluate(SIDEWAYS) == 0


def test_a_room_outlasts_a_restart_with_an_answer_given_meanwhile(new_tab, port):
    with serve(port=port) as server:
        teacher = new_tab(f"{server.address}/bayes_theorem")
        ann = join(new_tab, server.address, start(teacher, "Guess the answer"))
        guess(ann, "10")
    ann.box("Your guess").fill("30")
    ann.page.get_by_role("button", name="Send").click()
    with serve(port=port):
        expect(ann.page.locator(".bl-status")).to_contain_text("Your answer is in")
        teacher.page.locator("[data-test-connection-state=CONNECTED]").wait_for()
        expect(teacher.settle().words()).to_contain_text("1 of 1")
        teacher.press("Reveal")
        expect(ann.page.locator(".bl-result")).to_contain_text("30%, 28.1 points")


def test_of_thirty_phones_none_is_lost_or_counted_twice(server):
    held = lecture(server.address, Store(Database(Path(os.environ[PLACE]))), 30, float, seconds=1)
    # Playwright has this thread's event loop.
    with ThreadPoolExecutor() as apart:
        row = apart.submit(asyncio.run, held).result()
    assert (row[3], row[4], row[-1]) == (0, 0, 0)
