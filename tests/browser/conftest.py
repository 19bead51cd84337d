import shutil
import threading

import numpy as np
import pytest
import soundfile
from listening_studies import TOKEN
from playwright.sync_api import expect, sync_playwright

from misheard.listening.server import create_app, create_server

PATIENCE_MS = 20_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Chromium, whose microphone hears bursts of a 440 Hz tone with a peak of 0.25."""
    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    microphone = tmp_path_factory.mktemp("microphone") / "bursts.wav"
    time_s = np.arange(24_000) / 48_000
    soundfile.write(microphone, 0.25 * np.sin(2 * np.pi * 440 * time_s) * (time_s < 0.35), 48_000)
    flags = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    errors = []
    with browser.new_context(has_touch=True) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        # Interception takes a moment to begin, in which a request could slip past a test's route.
        page.route("**/nothing", lambda route: route.abort())
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


@pytest.fixture(
    params=[(375, 553), pytest.param((1280, 720), marks=pytest.mark.slow)], ids=["phone", "desktop"]
)
def any_screen(page, request):
    """The phone is a 375 by 667 one, less its browser's bars."""
    page.set_viewport_size(dict(zip(("width", "height"), request.param, strict=True)))


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Serve an activity on loopback, and return the address."""
    monkeypatch.chdir(tmp_path)
    servers = []

    def serve(activity, **wording):
        server = create_server(create_app([activity], TOKEN, **wording), "127.0.0.1", 0)
        threading.Thread(target=server.run, daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.effective_port}"

    yield serve
    for server in servers:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(server.close)
