import pytest
from msgspec import Struct

from tracker.errors import BadFile, Misfit
from tracker.files.documents import MAX_FILE, Document
from tracker.files.schema import fit
from tracker.model.action import Action, Attack
from tracker.model.element import Edge


class Cart(Struct, forbid_unknown_fields=True):
    name: str
    max_load: int = 0
    covered: bool = False
    goods: tuple[str, ...] = ()


class Train(Struct, forbid_unknown_fields=True):
    cart: tuple[Cart, ...] = ()


def fault(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(BadFile) as caught:
        Document(path).read_as(Train)
    assert str(caught.value).startswith(str(path))
    return caught.value


def test_spelling_is_forgiven():
    written = {"Name": " Hay ", "Max-Load": "+ 40", "COVERED": "Yes", "goods": "oats"}
    assert fit(written, Cart) == Cart("Hay", 40, True, ("oats",))
    assert fit("−3", int) == -3
    assert fit({"Step": "Attack", "bonus": 4.0}, Action.__annotations__["steps"]) == (Attack(4),)


@pytest.mark.parametrize(
    ("written", "place", "words"),
    [
        ({"name": "a", "max_lode": 1}, ("max_lode",), 'Did you mean "max_load"?'),
        ({"name": "a", "max_load": 1.5}, ("max_load",), "whole number"),
        ({"name": "a", "max_load": True}, ("max_load",), "whole number"),
        ({"name": "a", "max_load": 10**7}, ("max_load",), "1,000,000"),
        ({"name": "a", "covered": "perhaps"}, ("covered",), "true or false"),
        ({"name": "a", "goods": ["x", {}]}, ("goods", 1), "not a table"),
        ({"name": "a", "NAME": "b"}, ("NAME",), "twice"),
        ({"name": "a" * 20_001}, ("name",), "20,000"),
        ({}, (), '"name" is missing'),
    ],
)
def test_a_wrong_value_has_its_place(written, place, words):
    with pytest.raises(Misfit) as caught:
        fit(written, Cart)
    assert caught.value.place == place
    assert words in str(caught.value)


def test_a_misspelt_choice_gets_a_suggestion():
    with pytest.raises(Misfit, match='Did you mean "advantage"'):
        fit({"on": "attack", "roll": "advantge"}, Edge)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_line_is_that_of_the_faulty_table(tmp_path, end):
    lines = ["\ufeff[[cart]]", 'name = "A"', "max_load = 1", "[[cart]]", 'name = "B"', 'max_load = "x"']
    assert fault(tmp_path / "t.toml", end.join(lines)).place == "line 6, cart 2 (B), max_load"


def test_json_has_lines_too(tmp_path):
    text = '{"cart": [\n{"name": "A"},\n{"name": "B",\n"cover": true}]}'
    assert fault(tmp_path / "t.json", text).place == "line 4, cart 2 (B), cover"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.toml", "a = 1\nb = \n", "line 2"),
        ("t.json", '{\n"a": 1,\n}', "line 3"),
        ("t.json", "[1]", "not a list"),
        ("t.toml", b"a = 1\nb = '\xe9'", "line 2: this is not UTF-8"),
        ("t.toml", "a = " + "[" * 100_000, "nested too deeply"),
        ("t.json", '{"a":' + "[" * 100_000, "nested too deeply"),
        ("t.toml", "#" * (MAX_FILE + 1), "limit of 8 MB"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_parsed(tmp_path, name, content, words):
    assert words in str(fault(tmp_path / name, content))


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "none.toml", tmp_path):
        with pytest.raises(BadFile, match="cannot be read"):
            Document(path)
