import pytest

from ...support.browser import Page, chromium, firefox


@pytest.fixture(scope="module", params=[chromium, firefox])
def driver(request):
    with request.param() as driver:
        yield driver


@pytest.fixture
def page(driver):
    page = Page(driver)
    yield page
    page.leave()
