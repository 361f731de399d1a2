import pytest


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page logs, throws, alerts or asks for anything else."""
    context, mishaps = browser.new_context(), []

    def open_page(path, width=1366, fragment=""):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 768})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda happening: mishaps.append(happening))
        page.on("request", lambda r: r.url == path.as_uri() or mishaps.append(r.url))
        page.goto(path.as_uri() + fragment)
        page.wait_for_selector("#v-stage[data-entry]")
        return page

    yield open_page
    context.close()
    assert not mishaps
