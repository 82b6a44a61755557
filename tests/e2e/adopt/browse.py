"""Uses an HTML report in headless Chromium, as a person would: `browse.py SCENARIO PAGE`."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def background(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor")


def hostile(page):
    expect(page.locator(".finding").first).to_contain_text("</script><script>alert(1)</script>")
    search(page, "shop.Cart")
    expect(page.locator(".lead")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator(".line.marked")).to_contain_text("</script>")
    expect(page.locator("img, main script")).to_have_count(0)


def traced(page):
    expect(page.locator(".tile", has_text="Blind lines").locator("b")).to_have_text("2")
    expect(page.locator(".graph").first).to_contain_text("getTotal()")
    expect(page.locator(".graph .missing rect").first).to_be_visible()

    page.keyboard.press("3")
    expect(page.locator("h1")).to_have_text("Packages and classes")
    for key in ["j", "j", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("Cart")
    for code, state in [("count++", "Checked"), ("last = price", "Blind"), ("return last", "Not run")]:
        expect(page.locator(".line", has_text=code).get_by_role("img", name=state)).to_be_visible()
    expect(page.locator(".line[aria-current]")).to_contain_text("last = price")
    page.keyboard.press("n")
    expect(page.locator(".line[aria-current]")).to_contain_text("total += price")
    page.locator(".line", has_text="count++").click()
    expect(page.locator("aside")).to_contain_text("Checked by 1 test")
    page.locator("aside").get_by_role("link", name="CartTest#adds").click()
    expect(page.locator(".line[aria-current]")).to_contain_text("void adds()")

    page.get_by_role("link", name="Reduction").click()
    expect(page.locator("tr", has_text="CartTest#adds")).to_contain_text("Kept")
    page.keyboard.press("2")
    # The view changes after the key, and until then the filter is the old view's.
    expect(page.locator(".finding")).to_have_count(1)
    page.get_by_label("Filter").fill("nothing of the kind")
    expect(page.locator(".finding")).to_have_count(0)
    page.get_by_label("Filter").blur()

    light = background(page)
    page.emulate_media(color_scheme="dark")
    assert background(page) != light
    page.keyboard.press("t")
    assert background(page) == light


def main():
    scenario, url = globals()[sys.argv[1]], Path(sys.argv[2]).as_uri()
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH: source .ci/tools")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        mishaps = []
        for event in ["pageerror", "dialog", "console"]:
            page.on(event, lambda what: mishaps.append(what))
        page.on("request", lambda request: request.url.startswith((url, "data:")) or mishaps.append(request.url))
        page.goto(url)
        scenario(page)
        for tab in page.locator("nav a").all():
            tab.click()
            expect(tab).to_have_attribute("aria-current", "page")
        assert not mishaps, mishaps


main()
