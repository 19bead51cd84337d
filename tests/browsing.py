"""What a simulated listener does on a page. `heard` holds the samples that it last played."""

from playwright.sync_api import expect

EAR = """
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
  window.heard = { samples: [...this.buffer.getChannelData(0)], rate: this.context.sampleRate };
  start.call(this);
};
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def press_key(page, key):
    """Press a key once the screen takes presses."""
    expect(page.locator("main.settling")).to_have_count(0)
    page.keyboard.press(key)


def begin(page, link):
    page.add_init_script(EAR)
    page.goto(link)
    press(page, "I agree to take part")
    press(page, "Start")


def await_trial(page, progress):
    expect(page.locator("#position")).to_have_text(progress)
    expect(page.locator("#status")).to_have_text("What did you hear?")
    expect(page.locator("main.settling")).to_have_count(0)
