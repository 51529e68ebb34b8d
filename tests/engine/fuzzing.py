"""Hypothesis strategies that corrupt the bytes of a file, or one value in nested data."""

import copy

from hypothesis import strategies as st

EDGE_CASE_VALUES = [
    None,
    True,
    -1,
    0,
    10**30,
    1e308,
    "",
    "x",
    "../x",
    "\0",
    [],
    [[]],
    [1],
    {},
    {"x": 1},
]


@st.composite
def draw_corrupted_bytes(draw, content):
    start = draw(st.integers(0, len(content)))
    end = draw(st.sampled_from([start, start + 1, start + 20, len(content)]))
    yaml_syntax = st.text(" \t\n:-[]{}&*!|>'\"%@`#,?", max_size=4).map(str.encode)
    return content[:start] + draw(st.binary(max_size=4) | yaml_syntax) + content[end:]


def iter_locations(data):
    children = data.items() if isinstance(data, dict) else enumerate(data)
    for key, child in children:
        yield data, key
        if isinstance(child, dict | list):
            yield from iter_locations(child)


@st.composite
def draw_corrupted_data(draw, data):
    data = copy.deepcopy(data)
    container, key = draw(st.sampled_from(list(iter_locations(data))))
    if draw(st.integers(0, 4)):
        container[key] = draw(st.sampled_from(EDGE_CASE_VALUES))
    else:
        del container[key]
    return data
