"""Essays saved by LibreOffice in every form that a teacher receives."""

import subprocess
import textwrap
from html import escape

FORMS = ("docx", "pdf", "odt", "html", "rtf", "txt")
HEADING = ["Jordan Avery", "Ms. Delacroix", "English 101", "14 October 2025", "An Argument"]
SOURCES = [
    "Works Cited",
    "Lee, Morgan, and Casey Tran. “What the Evidence Shows and What It Leaves Open for Later "
    "Study.” Invented Quarterly, vol. 12, no. 3, 2021, pp. 44-61.",
    "Ortiz, Sam. A Book of Examples. Nowhere Press, 2019.",
]

_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in (
        ("office", "office"),
        ("style", "style"),
        ("text", "text"),
        ("table", "table"),
        ("fo", "xsl-fo-compatible"),
    )
)


def _list_style(name, first):
    return f"""<text:list-style style:name="{name}"><text:list-level-style-number text:level="1"
 style:num-format="{first}" style:num-suffix="."><style:list-level-properties
 text:space-before="0.25in" text:min-label-width="0.25in"/></text:list-level-style-number>
</text:list-style>"""


def flat_odt(body, hyphenate=False, layout='fo:text-indent="0.5in" fo:line-height="200%"'):
    """A letter page with a running head, by default double-spaced. `body` is ODF markup."""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {_NAMESPACES} xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.2"
 xmlns:xlink="http://www.w3.org/1999/xlink"
 office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles>
<style:default-style style:family="paragraph"><style:text-properties fo:font-size="12pt"
 fo:font-family="Liberation Serif" fo:language="en" fo:country="US"
 fo:hyphenate="{str(hyphenate).lower()}"/></style:default-style>
<style:style style:name="Essay" style:family="paragraph">
 <style:paragraph-properties {layout}/></style:style>
<style:style style:name="Top" style:family="paragraph">
 <style:paragraph-properties fo:line-height="200%"/></style:style>
<style:style style:name="Source" style:family="paragraph"><style:paragraph-properties
 fo:line-height="200%" fo:margin-left="0.5in" fo:text-indent="-0.5in"/></style:style>
<style:style style:name="Head" style:family="paragraph">
 <style:paragraph-properties fo:text-align="end"/></style:style>
<style:style style:name="Footnote" style:family="paragraph">
 <style:text-properties fo:font-size="10pt"/></style:style>
<style:style style:name="Initial" style:family="paragraph"><style:paragraph-properties>
 <style:drop-cap style:lines="3"/></style:paragraph-properties></style:style>
{_list_style("Numbers", "1")}{_list_style("Letters", "a")}
</office:styles>
<office:automatic-styles><style:page-layout style:name="Letter"><style:page-layout-properties
 fo:page-width="8.5in" fo:page-height="11in" fo:margin-top="0.5in" fo:margin-bottom="1in"
 fo:margin-left="1in" fo:margin-right="1in"/><style:header-style>
 <style:header-footer-properties fo:min-height="0.5in"/></style:header-style>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Letter">
 <style:header><text:p text:style-name="Head">Avery <text:page-number
 text:select-page="current">1</text:page-number></text:p></style:header>
</style:master-page></office:master-styles>
<office:body><office:text>{body}</office:text></office:body></office:document>"""


def paragraphs(texts, style):
    return "".join(f'<text:p text:style-name="{style}">{escape(text)}</text:p>' for text in texts)


def convert(folder, forms):
    """Saves every .fodt in `folder` in each of `forms`, beside it."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    sources = sorted(folder.glob("*.fodt"))
    for form in forms:
        command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", folder]
        subprocess.run([*command, *sources], check=True, capture_output=True, timeout=600)


def write_essay(folder, name, text, **page):
    """Writes the source for `convert`, and the form as hard-wrapped Windows text."""
    body = [line.strip() for line in text.splitlines() if line.strip()]
    markup = paragraphs(HEADING, "Top") + paragraphs(body, "Essay") + paragraphs(SOURCES, "Source")
    (folder / f"{name}.fodt").write_text(flat_odt(markup, **page), encoding="utf-8")
    wrapped = "\n\n".join(textwrap.fill(line, 72) for line in (*HEADING, *body, *SOURCES))
    (folder / f"{name}.txt").write_text(wrapped, encoding="utf-8-sig", newline="\r\n")
