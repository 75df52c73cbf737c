"""What a teacher and a student do in a room, and what reaches their browsers."""

from playwright.sync_api import expect

from tests.browser.driver import PHONE


def start(teacher, activity):
    """Gives the room's code."""
    teacher.press("Menu" if teacher.query.get("present") == "true" else "Teach").press(activity)
    return teacher.app.locator(".bl-code").inner_text().replace(" ", "")


def join(new_tab, site, code, **options):
    phone = new_tab(f"{site}/join?code={code}", **PHONE, **options)
    expect(phone.app.locator(".bl-footer")).to_contain_text("Room")
    return phone


def send(phone):
    phone.press("Send")
    expect(phone.app.locator(".bl-status")).to_contain_text("Your answer is in")


def guess(phone, text):
    phone.box("Your guess").fill(text)
    send(phone)


def heard_by(tab):
    """A list that gains each message from the server, from the next connection on."""
    heard = []
    tab.page.on("websocket", lambda socket: socket.on("framereceived", lambda m: heard.append(m)))
    return heard


def downloaded(tab, label):
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name=label).click()
    return download.value.path().read_text(encoding="utf-8-sig")
