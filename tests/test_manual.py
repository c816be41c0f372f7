"""The manual's links lead somewhere, and its index has every page."""

import re
import unittest
from collections import Counter
from urllib.parse import unquote, urlsplit

from program import ROOT

INDEX = ROOT / "docs/README.md"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("rules/*/README.md"))]


def prose_of(text):
    return re.sub(r"^ *```.*?^ *```$", "", text, flags=re.DOTALL | re.MULTILINE)


def links_in(text):
    """The path and the anchor of each relative link."""
    prose = re.sub(r"`[^`]*`", "", prose_of(text))
    targets = re.findall(r"\]\(([^)\s]+)[^)]*\)", prose) + re.findall(r"^\[[^]]+\]: +(\S+)", prose, re.MULTILINE)
    return [(unquote(url.path), url.fragment) for url in map(urlsplit, targets) if not url.scheme and not url.netloc]


def anchors_in(text):
    """As GitHub makes them from the headings."""
    seen = Counter()
    anchors = set()
    for heading in re.findall(r"^#+ +(.*?) *$", prose_of(text), re.MULTILINE):
        anchor = re.sub(r"\]\([^)]*\)|[^\w -]", "", heading.lower()).replace(" ", "-")
        anchors.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
        seen[anchor] += 1
    return anchors


def resolves(page, path, anchor):
    target = page.parent / path if path else page
    return target.exists() and (not anchor or (target.suffix == ".md" and anchor in anchors_in(target.read_text())))


class Links(unittest.TestCase):
    maxDiff = None

    def test_every_relative_link_resolves(self):
        broken = [
            f"{page.relative_to(ROOT)}: {path}#{anchor}"
            for page in PAGES
            for path, anchor in links_in(page.read_text())
            if not resolves(page, path, anchor)
        ]
        self.assertEqual(broken, [])

    def test_index_has_every_page(self):
        listed = {(INDEX.parent / path).resolve() for path, _ in links_in(INDEX.read_text())}
        self.assertEqual(set(ROOT.glob("docs/**/*.md")) - listed, {INDEX})

    def test_code_holds_no_links_and_no_headings(self):
        text = "## Code that `#if` removes\n[`a`](a.md#b) `f[2](0)` [c](https://example.com)\n```\n# x[1](2)\n```\n"
        self.assertEqual(links_in(text), [("a.md", "b")])
        self.assertEqual(anchors_in(text * 2), {"code-that-if-removes", "code-that-if-removes-1"})

    def test_missing_page_or_heading_does_not_resolve(self):
        self.assertFalse(resolves(INDEX, "no-such-page.md", ""))
        self.assertFalse(resolves(INDEX, "", "no-such-heading"))
