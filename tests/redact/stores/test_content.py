import pytest

from shield.redact.stores.content import Content

DATA = b"a\n" + b"x" * 40_000 + b"\n\nlast"


@pytest.mark.parametrize("position", [0, 1, 2, 16_386, 40_002, 40_003, 40_004, len(DATA)])
def test_a_file_answers_as_its_bytes_do(tmp_path, position):
    (tmp_path / "file").write_bytes(DATA)
    with (tmp_path / "file").open("rb") as file:
        content = Content(file)
        assert (content[position:], content[:position]) == (DATA[position:], DATA[:position])
        assert content.find(b"\n", position) == DATA.find(b"\n", position)
        assert content.rfind(b"\n", 0, position) == DATA.rfind(b"\n", 0, position)
