"""Retakes the pictures in docs/images from the example class. Run scripts/setup first."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
CLASS = ROOT / "examples/class"
WIDTH = 1200
# Each picture's page, and the heading above which it ends.
PICTURES = {
    "class-report.png": ("index.html", "Every student"),
    "student-report.png": ("students/003-maya-okafor.html", "Largest changes to content"),
}


def write_report(folder: Path) -> None:
    inputs = [CLASS / "draft1", CLASS / "draft2", "--comments", CLASS / "comments"]
    command = [sys.executable, "-m", "redraft", "batch", *inputs, "--format", "html", "-o", folder]
    subprocess.run(command, check=True)


def take_pictures(report: Path, images: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        for name, (path, heading) in PICTURES.items():
            page.goto((report / path).as_uri())
            height = page.get_by_role("heading", name=heading).bounding_box()["y"]
            top = {"x": 0, "y": 0, "width": WIDTH, "height": height}
            page.screenshot(path=images / name, clip=top, full_page=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        write_report(Path(folder))
        take_pictures(Path(folder), ROOT / "docs/images")
