import os
from contextlib import suppress

import pytest
from corpus_samples import FILES, write
from hypothesis import given, settings
from hypothesis import strategies as st

from entendre import EntendreError, formats
from entendre.formats.hypotheses import read_hypotheses
from entendre.formats.jsonl import encode_record
from entendre.jobs.chunks import chunks, requests_of
from entendre.scoring import score

PIECES = [
    *(bytes([sign]) for sign in b"[]{}()<>\"',;:\t\n\r\\ &#=-/0\0\xff"),
    *(b"", b"null", b"[IN:A ", b"[SL:B ", b" B-x", b"\\ud800", b"1e999", b"text", b"F_02", b"\xc4\xb0"),
]
EDITS = st.lists(st.tuples(st.integers(0, 2_000), st.integers(0, 12), st.sampled_from(PIECES)), max_size=4)


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 100)), derandomize=True, deadline=None)
@given(edits=EDITS)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, edits):
    data = FILES[name].encode()
    for position, removed, piece in edits:
        position %= len(data) + 1
        data = data[:position] + piece + data[position + removed :]
    path = write(tmp_path_factory.getbasetemp(), name, data)
    with suppress(EntendreError):
        for chunk in chunks(path, None, "utf-8"):
            requests_of(chunk, "utf-8")
    with suppress(EntendreError):
        records = formats.read(path).records
        assert all(encode_record(record) and record.place for record in records)
        assert score(records, read_hypotheses(path, split="train")).sentence_accuracy == 1
