import pytest

from tests.web.browsing import LAPTOP, Visitor, chromium


# Not for the session: Playwright's event loop would get in the way of other tests' `asyncio.run`.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def user(browser):
    """Any uncaught error, or anything that the page's policy had to block, fails the test."""
    faults = []

    def hear(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", hear)
        yield Visitor(page)
    assert faults == []
