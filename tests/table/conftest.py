import pytest
from pages import SMALLEST_TEXT
from tables import table_of


@pytest.fixture(scope="module")
def table(new_store):
    with table_of(new_store(), "seed=1", "rollouts=4") as client:
        yield client


class Seat:
    """A person at the page."""

    def __init__(self, page):
        self.page = page

    def get(self, name):
        return self.page.get_attribute("#v-table", f"data-{name}")

    def wait(self):
        self.page.wait_for_selector("#v-table[data-phase]:not([data-phase=waiting])")
        return self.get("phase")

    def click(self, *keys):
        for key in keys:
            self.page.click(f"[data-key='{key}']")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def moves(self, how, *keys):
        """Returns the phase in which the person is next to act."""
        stamp = self.get("stamp")
        how(*keys)
        self.page.wait_for_selector(f"#v-table:not([data-stamp='{stamp}'])")
        return self.wait()

    def places(self):
        return self.page.locator(".place").evaluate_all("all => all.map(each => each.dataset.key)")

    def hand(self):
        return [int(count) for count in self.page.locator(".own b").all_inner_texts()]

    def fits(self):
        width = self.page.viewport_size["width"]
        assert self.page.evaluate("document.documentElement.scrollWidth") == width
        assert self.page.evaluate(SMALLEST_TEXT) >= 10


@pytest.fixture
def sit(browser):
    """Opens a table's page. The test fails if it throws, or asks another server for anything."""
    contexts, mishaps = [], []

    def open_page(url, width=1440, **options):
        size = {"width": width, "height": 900 if width > 800 else 700}
        contexts.append(browser.new_context(viewport=size, **options))
        page = contexts[-1].new_page()
        for event in ("pageerror", "dialog"):
            page.on(event, lambda happening: mishaps.append(happening))
        page.on("console", lambda m: m.text.startswith("Failed to load") or mishaps.append(m.text))
        page.on("request", lambda r: r.url.startswith(url) or mishaps.append(r.url))
        page.goto(url)
        seat = Seat(page)
        seat.wait()
        return seat

    yield open_page
    for context in contexts:
        context.close()
    assert not mishaps
