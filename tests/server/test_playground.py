import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from server.support import home_model

CHROMIUM = shutil.which("chromium")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
OFF = "turn off all the lights except the kitchen"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that may neither fail, break its policy, nor ask anything of another site."""
    faults, requests = [], []
    with browser.new_page() as opened:
        opened.on("pageerror", faults.append)
        opened.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        opened.on("request", lambda request: requests.append(request.url))
        yield opened
    assert not faults
    assert all(url.startswith("http://127.0.0.1:") for url in requests)


def test_the_keyboard_alone_gives_segments_values_tree_alternatives_and_json(page, server):
    page.goto(server.url)
    expect(page.get_by_label("Sentence", exact=True)).to_be_focused()
    page.keyboard.insert_text(OFF)
    page.keyboard.press("Enter")
    expect(page.locator("#reading > .sentence .negated mark")).to_have_text("except the kitchen")
    expect(page.locator(".values .value")).to_have_text(["kitchen", "light"])
    expect(page.locator(".frames .frame")).to_have_text("HassTurnOff")
    alternatives = home_model().parse(OFF, nbest=4).alternatives or []
    expect(page.locator(".alternatives summary")).to_have_count(len(alternatives))
    for _ in range(4 + len(alternatives)):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#json")).to_be_visible()
    expect(page.locator("#json")).to_contain_text('"mode": "-"')


def test_context_and_recogniser_output_are_used_and_their_faults_shown(page, server):
    page.goto(server.url)
    page.get_by_text("Recogniser output").click()
    page.fill("#pasted", "[noise] hello there")
    expect(page.locator("#reading > .sentence")).to_contain_text("hello there")
    page.fill("#pasted", '{"alternatives": [{"text": "wire $25 to Bob tomorrow", "confidence": 200}]}')
    page.get_by_text("Context", exact=True).click()
    page.get_by_label("Now").fill("2027-03-01T09:00")
    expect(page.locator(".values")).to_contain_text("2027-03-02")
    page.get_by_label("Time zone").fill("<b>Mars</b>")
    expect(page.get_by_role("alert")).to_contain_text("<b>Mars</b>")
    expect(page.locator("#answer")).to_be_hidden()


def test_markup_stays_text_and_nothing_overflows_a_phone(page, server):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    page.goto(server.url)
    text = f"{OFF} <img src=x onerror=alert(1)> {'w' * 80}"
    page.fill("#text", text)
    expect(page.locator("#reading > .sentence")).to_contain_text("onerror")
    assert page.locator("#reading img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_it_asks_for_the_token(page, guarded):
    page.goto(guarded.url)
    expect(page.get_by_label("asks for its token")).to_be_focused()
    page.keyboard.insert_text("sesame")
    page.fill("#text", "hello there")
    expect(page.locator(".intent")).to_have_text("greet")


@pytest.mark.parametrize(
    "pasted",
    [
        "hello there\nhello their",
        [{"text": "hello there", "p": 1}],
        [[["hello", 0.9], ["yellow", 0.1]], [["there", 1]]],
        [[0, 1, "hello", 1], [1, 2, "there", 1]],
        {"asr": {"nbest": [{"text": "hello there", "p": 1}]}},
        "numaligns 2\nposterior 1\nalign 0 hello 1\nalign 1 there 1",
    ],
)
def test_recogniser_output_is_told_by_its_shape(server, pasted):
    answer = server.client.post("/playground/parse", json={"text": "ignored", "pasted": pasted}).json()
    assert answer["result"]["text"] == "hello there"
