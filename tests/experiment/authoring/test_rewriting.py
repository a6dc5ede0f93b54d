"""An edited file keeps every byte that was not edited."""

import codecs
from pathlib import Path

import pytest

from tembo_sim.experiment.authoring.patching import patched, plain
from tembo_sim.experiment.authoring.rewriting import rewritten
from tembo_sim.experiment.reading.files import decode
from tembo_sim.experiment.reading.nodes import Source

TEXT = "# {0} \t\r\ngame:  tembo\nsettings:\r\n  players: 3  # {0}\r\n\r\n# the end"
ENCODINGS = [
    (b"", "cp1251", "Слоны \u00a0 идут, Ђорђе и Ќ"),
    (b"", "cp1251", "Слоны"),
    (b"", "cp866", "Саванна"),
    (b"", "shift_jis", "象、川"),
    (b"", "cp1252", "café €5"),
    (b"", "utf-8", "cafe\u0301\u200b"),
    (b"", "utf-16-le", "café"),
    (codecs.BOM_UTF8, "utf-8", "café"),
    (codecs.BOM_UTF16_BE, "utf-16-be", "Слоны"),
    (codecs.BOM_UTF16_LE, "utf-16-le", "Слоны"),
]


def read(content):
    return decode(content, Source(None, Path()))


def edited(content, name, value):
    return rewritten(content, patched(read(content), ("settings", name), value))


@pytest.mark.parametrize(("mark", "encoding", "comment"), ENCODINGS)
def test_only_the_value_changes(mark, encoding, comment):
    text = TEXT.format(comment)
    assert edited(mark + text.encode(encoding), "players", 2) == mark + text.replace("3", "2").encode(encoding)


@pytest.mark.parametrize(("mark", "encoding", "comment"), ENCODINGS)
def test_a_character_that_the_encoding_lacks_is_not_lost(mark, encoding, comment):
    name = "Река's 🐘 é"
    content = edited(mark + TEXT.format(comment).encode(encoding), "journey", name)
    assert plain(read(content))["settings"]["journey"] == name and content.count(comment.encode(encoding)) == 2


@pytest.mark.parametrize("text", ["game: tembo", "```yaml\ngame: tembo\n```\n\n", '```\n{"game": "tembo"}\n```'])
def test_a_line_can_be_added_at_the_end(text):
    assert plain(read(edited(text.encode(), "players", 2))) == {"game": "tembo", "settings": {"players": 2}}


def test_any_bytes_can_be_read():
    assert [len(read(content)) for content in (b"", codecs.BOM_UTF8, bytes(range(128, 256)))] == [0, 0, 128]
