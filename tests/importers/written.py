"""Small files for the tests of importing, and ways to look at what came of them."""

import zlib

from tracker.importers import read_import

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage."
SCORES = {"str": 16, "dex": 12, "con": 14, "int": 3, "wis": 10, "cha": 5}
TOP = """Reed Stalker
Large beast, unaligned
Armor Class 13
Hit Points 30 (4d10 + 8)
Speed 40 ft.
STR DEX CON INT WIS CHA
16 (+3) 12 (+1) 14 (+2) 3 (-4) 10 (+0) 5 (-3)
Challenge 1 (200 XP)
"""
STALKER = f"{TOP}Actions\nBeak. {HIT}\n"


def only(text, source="notes.md"):
    result = read_import(text, source=source)
    assert not result.failures
    [creature] = result.creatures
    return creature


def doubts(result):
    return [note.text for note in result.notes if note.urgent]


def provisos(result):
    return [note.text for note in result.notes if note.partly]


def assert_is_the_stalker(creature):
    assert (creature.name, creature.defence, creature.hp) == ("Reed Stalker", 13, 30)
    assert creature.attributes == SCORES
    attack = creature.actions_by_name["Beak"].steps[0]
    assert (attack.bonus, [(part.dice, part.type) for part in attack.damage]) == (5, [("1d8+3", "piercing")])


def page_of(text):
    lines = (line.replace("(", r"\(").replace(")", r"\)") for line in text.splitlines())
    return ("BT /F 9 Tf 12 TL 40 760 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET\n").encode()


def pdf_of(*drawings):
    """A PDF with a page for each."""
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(drawings)))
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(drawings)}>>".encode(),
    ]
    for drawing in drawings:
        packed = zlib.compress(drawing)
        page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{font}/Contents {len(objects) + 2} 0 R>>"
        stream = b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(packed), packed)
        objects += [page.encode(), stream]
    content, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, len(content))
    return content + b"xref\n0 %d\n" % size + index + trailer
