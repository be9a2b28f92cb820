"""A teacher at the page, with a tenant of her own on a shared gateway that has no workers."""

import json
import secrets
from pathlib import Path

import pypdfium2
from playwright.sync_api import expect

from redraft import Client
from redraft_core.records import Pair
from redraft_evaluation.benchmarks.documents_samples import zip_of
from redraft_jobs.outcomes import record_outcomes
from redraft_jobs.tables import chunks, pairs
from redraft_jobs.tenants import create_key

MARKUP = "<img src=x onerror=alert(1)>"


CONTRASTS = """() => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ground = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour.endsWith(", 0)") ? ground(node.parentElement) : light(colour);
  };
  const worded = [...document.querySelectorAll("body *")].filter(
    (node) => node.checkVisibility() && node.firstChild?.nodeValue?.trim());
  const ratios = worded.map((node) => light(getComputedStyle(node).color) / ground(node));
  return [ground(document.body), Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)))];
}"""


def check_legible(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        paper, least_contrast = page.evaluate(CONTRASTS)
        assert (paper < 0.1) == (scheme == "dark") and least_contrast >= 4.5


def upload(name, content):
    content = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def sign_in(page, url, key):
    page.goto(url)
    page.get_by_label("Your key").fill(key)
    page.keyboard.press("Enter")


def choose(page, *drafts):
    for number, files in enumerate(drafts, 1):
        drop = page.locator("#drops").get_by_label(f"Draft {number}")
        drop.set_input_files(upload(f"{MARKUP}{number}.zip", zip_of(files)))
    page.get_by_role("button", name="Check the pairing").click()


def unspaced(text):
    return "".join(text.split())


def printed_sheets(page, paper="Letter"):
    """The text of each sheet that the browser's own Print gives, without its spaces.

    PDFium guesses at those, and on a sheet of short rows it guesses wrong.
    """
    sheets = pypdfium2.PdfDocument(page.pdf(format=paper))
    return [unspaced(sheet.get_textpage().get_text_range()) for sheet in sheets]


class Teacher:
    def __init__(self, site, page):
        self.site, self.page = site, page
        self.name = f"ms-{secrets.token_hex(3)}"
        self.key = create_key(site.ledger, self.name)
        self.client = site.enter_context(Client(site.url, self.key, retry_seconds=0))

    def sign_in(self, address=""):
        sign_in(self.page, f"{self.site.url}/{address}", self.key)
        expect(self.page.locator("#who")).to_have_text(f"Signed in as {self.name}")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def download(self, control):
        with self.page.expect_download() as saved:
            control.click()
        return saved.value.suggested_filename, Path(saved.value.path())

    def queue(self, outcomes, title=None):
        waiting = [Pair(each.id, "A.", "B.", each.student_id, each.metadata) for each in outcomes]
        return self.client.submit(waiting, {"title": title} if title else None)["id"]

    def finish(self, batch_id, outcomes):
        """Does the workers' part, with outcomes that no model gave."""
        with self.site.ledger.write() as db:
            db.execute(chunks.delete().filter_by(batch_id=batch_id))
            record_outcomes(db, batch_id, dict(enumerate(outcomes)))
        return batch_id

    def report(self, outcomes, title=None):
        return self.finish(self.queue(outcomes, title), outcomes)

    def make_the_report(self):
        """Each student's two texts, or None, as the server stored them."""
        self.press("Make the report")
        self.page.wait_for_url("**/*.html")
        (batch,) = self.client.batches()
        with self.site.ledger.read() as db:
            rows = db.execute(pairs.select().filter_by(batch_id=batch["id"])).all()
        stored = [json.loads(row.record) for row in rows]
        texts = {
            each["metadata"]["student"]: (each["old"], each["new"]) if "old" in each else None
            for each in stored
        }
        assert len(texts) == len(stored)
        return texts
