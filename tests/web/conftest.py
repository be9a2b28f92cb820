import shutil

import pytest

from redraft.pipeline import shared_pipeline
from tests.service.harness import Site
from tests.web.teacher import Teacher


@pytest.fixture
def idle_site(tmp_path):
    with Site(data_dir=tmp_path / "data") as site:
        yield site


@pytest.fixture
def site(idle_site):
    idle_site.work(shared_pipeline().stages)
    return idle_site


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    with Site(data_dir=tmp_path_factory.mktemp("data")) as site:
        yield site


@pytest.fixture
def teacher(shared_site, page):
    return Teacher(shared_site, page)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=90_000)
    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=quiet)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A page on which a script's error, an alert or a request to another host fails the test."""
    page = browser.new_context().new_page()
    page.set_default_timeout(90_000)
    faults = []

    def answer(dialog):
        if dialog.type not in ("confirm", "beforeunload"):
            faults.append(dialog.message)
        dialog.accept()

    own = ("http://127.0.0.1:", "blob:", "file:", "data:")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", answer)
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    page.context.close()
    assert faults == []
