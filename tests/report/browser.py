"""Open a page in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on the PATH")

_FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]  # fmt: skip


def run_in_browser(page, script, directory, widths=(1280, 360)):
    """Return the result of `script`, a function body that uses `document`, at each width."""
    # A window cannot be as narrow as a phone, but a frame can.
    frames = "".join(
        f'<iframe width="{width}" height="800" srcdoc="{html.escape(page)}"></iframe>'
        for width in widths
    )
    harness = directory / "harness.html"
    harness.write_text(
        f"""<!DOCTYPE html><meta charset="utf-8">{frames}<script>
        const probe = (document) => {{ {script} }};
        onload = () => {{
          const results = [...document.querySelectorAll("iframe")].map((frame) => {{
            try {{ return probe(frame.contentDocument); }} catch (error) {{ return `${{error}}`; }}
          }});
          document.body.textContent = JSON.stringify(results);
        }};</script>""",
        encoding="utf-8",
    )
    command = [CHROMIUM, *_FLAGS, f"--user-data-dir={directory / 'profile'}", "--dump-dom"]
    process = subprocess.run(
        [*command, harness.as_uri()], capture_output=True, encoding="utf-8", timeout=180, check=True
    )
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", process.stdout, re.S)[1]))


# A phone, and the narrower of A4 and Letter within the page's margins.
_MEDIA_WIDTHS = {"screen": 390, "print": 703}
_FIND_CLIPPED_SCRIPT = """
    document.querySelectorAll("details").forEach((node) => { node.open = true; });
    const width = document.documentElement.clientWidth;
    const isClipped = (node) => node.getBoundingClientRect().right > width + 1
      || (node.clientWidth > 0 && node.scrollWidth > node.clientWidth + 1)
      || (IN_PRINT && node.clientHeight > 0 && getComputedStyle(node).overflowY !== "visible"
          && node.scrollHeight > node.clientHeight + 1)
      || (node.tagName === "IMG" && (!node.naturalWidth || (IN_PRINT && node.height > 960)));
    return [...document.body.querySelectorAll("*")].filter(isClipped)
      .map((node) => `${node.tagName} ${node.textContent.trim().slice(0, 40)}`).slice(0, 5);"""


def find_clipped_elements(page, directory):
    """Return the elements that are clipped or scroll horizontally on a phone or in print."""
    print_page = page.replace("@media screen", "@media speech").replace(
        "@media print", "@media all"
    )
    return [
        (medium, element)
        for (medium, width), medium_page in zip(
            _MEDIA_WIDTHS.items(), [page, print_page], strict=True
        )
        for script in [_FIND_CLIPPED_SCRIPT.replace("IN_PRINT", str(medium == "print").lower())]
        for element in run_in_browser(medium_page, script, directory, [width])[0]
    ]
