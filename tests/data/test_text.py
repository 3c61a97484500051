import bz2
import gzip
import lzma

import pytest

from cscbench.data.text import read_text
from cscbench.errors import InputError

TEXT = "größe,€\ncafé,1\n"


@pytest.mark.parametrize(
    "content",
    [
        *(TEXT.encode(e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode() + b"\x1a",
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("é", "e\N{COMBINING ACUTE ACCENT}").encode(),
        *(module.compress(TEXT.encode()) for module in (gzip, bz2, lzma)),
    ],
    ids=range(12),
)
def test_every_encoding_line_end_and_compression_gives_the_same_text(write, content):
    assert read_text(write(content, "file.txt")) == TEXT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(range(256)), "binary"),
        (b"a,b\n1,\x002\n" + b"1,2\n" * 50, "line 2: a zero byte"),
        (gzip.compress(b"a,b\n" * 100)[:-9], "cut short"),
        (bz2.compress(b"a,b\n" * 100)[:-9], "cut short"),
        ("é\n".encode() + "é\n".encode("latin-1"), "line 2: this is not utf-8"),
        ("é\n".encode("latin-1") + "é\n".encode(), "line 1: this is not utf-8"),
    ],
    ids=range(6),
)
def test_damaged_files_are_refused(write, content, cause):
    with pytest.raises(InputError, match=cause):
        read_text(write(content, "file.txt"))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: no such file"):
        read_text(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="folder"):
        read_text(tmp_path)


def test_western_text_is_noted_and_other_scripts_need_their_encoding(load, refusal):
    assert "Windows-1252" in load("x,k\n1,sí\n2,não\n".encode("cp1252")).notes[0]
    for encoding, words in {"cp1251": "да нет", "gbk": "价格 高低", "utf-16-le": "a b"}.items():
        content = "x,k\n1,{}\n2,{}\n".format(*words.split()).encode(encoding)
        assert "--encoding" in refusal(content)
        assert load(content, encoding=encoding).classes == tuple(words.split())
    assert "unknown encoding" in refusal(content, encoding="klingon")


@pytest.mark.parametrize("word", ["é", "°", "±§", "½²", "ÄÖÜ", "→", "µg"])
def test_short_utf8_is_never_taken_for_windows_1252(write, word):
    assert read_text(write(f"{word},1\n", "file.txt")) == f"{word},1\n"
