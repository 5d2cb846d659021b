import re

import pytest

from glove_benchmarks.tasks.ner.reading import read_sentences
from glove_core.errors import GloveError, GloveWarning

MUC = """<DOC>
<DOCID> abc000101.0001 </DOCID>
<STORYID cat=a pri=r> A0001 </STORYID>
<SLUG fv=tia-z> BC-SAMPLE </SLUG>
<TEXT>
<p>
&UR; <ENAMEX TYPE="PERSON">Marie
Curie</ENAMEX> never saw <ENAMEX
TYPE="ORGANIZATION">Merck &AMP; Co.</ENAMEX>'s plant in <TIMEX TYPE="DATE">May</TIMEX>. It is
<ENAMEX TYPE="LOCATION|ORGANIZATION">Ohio</ENAMEX>-based.
<p>
To the <ENAMEX TYPE="LOCATION" STATUS="OPT">Moon</ENAMEX>
</TEXT>
</DOC>
"""
SGM = """<DOC>
<DOCNO> X1 </DOCNO>
<BODY><HEADLINE>Paris waits</HEADLINE>
<TEXT>
AT&amp;T called -- the physicist Marie
Curie. <TURN>She was at the University of Paris.
</TEXT></BODY>
</DOC>
"""
MENTIONS = [
    ("GPE", "NAME", "Paris"),
    ("ORGANIZATION", "NAME", "AT&amp;T"),
    ("PERSON", "NAME", "Marie\nCurie"),
    ("PERSON", "PRONOUN", "She"),
    ("ORGANIZATION", "NAME", "University of Paris"),
]


def names(sentences):
    return [(" ".join(s.tokens[start:end]), kind) for s in sentences for start, end, kind in s.entities]


def write_ace(folder, dialect="old", shift=0, mentions=MENTIONS):
    def span(text):
        start = re.sub("<[^>]*>", "", SGM).index(text) + shift
        end = start + len(text) - 1
        if dialect == "old":
            return f'<charseq><!-- string = "{text}" --><start>{start}</start><end>{end}</end></charseq>'
        return f'<charseq START="{start}" END="{end}">{text.replace("&", "&amp;")}</charseq>'

    entities = ""
    for kind, form, text in mentions:
        opening = (
            f"<entity><entity_type>{kind}</entity_type>" if dialect == "old" else f'<entity TYPE="{kind}">'
        )
        entities += (
            f'{opening}<entity_mention ID="1" TYPE="{form if dialect == "old" else form[:3]}">'
            f"<extent>{span('called -- the')}</extent><head>{span(text)}</head></entity_mention></entity>\n"
        )
    folder.mkdir(exist_ok=True)
    (folder / "x.1.sgm").write_bytes(SGM.replace("\n", "\r\n").encode())
    (folder / "x.1.apf.xml").write_text(
        '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.dtd">\n'
        f'<source_file URI="x.1.sgm"><document>{entities}</document></source_file>'
    )
    return folder / "x.1.apf.xml"


def test_muc(tmp_path):
    (tmp_path / "keys").write_text(MUC)
    sentences = read_sentences(tmp_path / "keys")
    assert [" ".join(s.tokens) for s in sentences] == [
        "BC-SAMPLE",
        "Marie Curie never saw Merck & Co. 's plant in May .",
        "It is Ohio - based .",
        "To the Moon",
    ]
    assert names(sentences) == [
        ("Marie Curie", "PERSON"),
        ("Merck & Co.", "ORGANIZATION"),
        ("Ohio", "LOCATION"),
    ]
    assert sentences[-1].optional == [(2, 3, "LOCATION")]


def test_a_reference_to_no_character_is_plain_text(tmp_path):
    (tmp_path / "keys").write_text(MUC.replace("never", "&#" + "9" * 5000 + ";"))
    assert len(names(read_sentences(tmp_path / "keys"))) == 3


def test_in_a_muc_folder_only_the_keys_are_read(tmp_path):
    (tmp_path / "keys").write_text(MUC)
    (tmp_path / "texts").write_text(re.sub("</?ENAMEX[^>]*>", "", MUC))
    with pytest.warns(GloveWarning, match="skipped 1 file"):
        assert len(read_sentences(tmp_path)) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MUC.replace("Moon</ENAMEX>", "Moon"), "line 12: an ENAMEX tag is never closed"),
        (MUC.replace('<ENAMEX TYPE="PERSON">', ""), "line 8: </ENAMEX> closes nothing"),
        (MUC.replace('TYPE="PERSON"', "ID=1"), "line 7: an ENAMEX tag has no TYPE"),
        (MUC.replace('"PERSON"', '" "'), "line 7: an ENAMEX tag has no TYPE"),
        (MUC[: MUC.index("To the")], "ends inside <TEXT>"),
    ],
)
def test_damaged_muc(tmp_path, text, message):
    (tmp_path / "keys").write_text(text)
    with pytest.raises(GloveError, match=message):
        read_sentences(tmp_path / "keys")


@pytest.mark.parametrize("dialect", ["old", "new"])
def test_ace_by_file_and_by_folder(tmp_path, dialect):
    sentences = read_sentences(write_ace(tmp_path / "nwire", dialect))
    assert sentences == read_sentences(tmp_path)
    assert [" ".join(s.tokens) for s in sentences] == [
        "Paris waits",
        "AT&T called -- the physicist Marie Curie .",
        "She was at the University of Paris .",
    ]
    assert names(sentences) == [
        ("Paris", "GPE"),
        ("AT&T", "ORGANIZATION"),
        ("Marie Curie", "PERSON"),
        ("University of Paris", "ORGANIZATION"),
    ]


def test_ace_keeps_the_outer_of_nested_names(tmp_path):
    with pytest.warns(GloveWarning, match="left out 1 name"):
        sentences = read_sentences(write_ace(tmp_path, mentions=[("GPE", "NAME", "of Paris"), MENTIONS[-1]]))
    assert names(sentences) == [("University of Paris", "ORGANIZATION")]


@pytest.mark.parametrize("dialect", ["old", "new"])
def test_ace_offsets_that_miss_their_text_are_refused(tmp_path, dialect):
    with pytest.raises(GloveError, match="not the name 'Paris'"):
        read_sentences(write_ace(tmp_path, dialect, shift=1))


def test_damaged_ace(tmp_path):
    path = write_ace(tmp_path)
    whole = path.read_text()
    for text, message in [
        (whole[:-20], "XML is damaged"),
        (whole.replace('SYSTEM "apf.dtd"', '[<!ENTITY a "aaaa">]'), "declares entities"),
        (whole.replace("<end>", "<end>x"), "lacks a type or offsets"),
    ]:
        path.write_text(text)
        with pytest.raises(GloveError, match=message):
            read_sentences(path)
    (tmp_path / "x.1.sgm").unlink()
    with pytest.raises(GloveError, match=r"x\.1\.sgm, is missing"):
        read_sentences(path)
