"""Remove local directories from the text of reports, which are meant to be shared."""

import re
from pathlib import Path

_PATH_START = re.compile(r"""(?<![^\s"'(\[=,;])(?:[A-Za-z]:[\\/]|~?/)(?=[^\s/\\]+[/\\])""")
_DIRECTORY = re.compile(r"[^\t\n/\\]{1,255}[/\\]")
_FILE_NAME = re.compile(r"[^\s/\\]+\.[A-Za-z]")


def strip_directories(text: str) -> str:
    """Shorten absolute paths to their last component, but not names like `PI3K /AKT/mTOR`."""
    if "/" not in text and "\\" not in text:
        return text
    parts, offset = [], 0
    for path_match in _PATH_START.finditer(text):
        start, end = path_match.span()
        if start < offset:
            continue
        has_existing_parent = False
        while directory_match := _DIRECTORY.match(text, end):
            exists = Path(text[start : directory_match.end()]).is_dir()
            # Only the file system can distinguish a directory name with a space from the words that
            # follow a path.
            if " " in directory_match[0] and not exists:
                break
            end = directory_match.end()
            has_existing_parent = has_existing_parent or exists
        if has_existing_parent or _FILE_NAME.match(text, end):
            parts.append(text[offset:start])
            offset = end
    return "".join([*parts, text[offset:]])
