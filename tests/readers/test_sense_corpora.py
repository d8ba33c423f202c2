from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.errors import InputError
from entails.resources.packages import package_folder
from entails.senses.corpora import parse_sense_corpus, read_keys, read_sense_corpus

SAMPLE = """<?xml version="1.0" encoding="iso-8859-1"?><!DOCTYPE corpus SYSTEM "lexical-sample.dtd">
<corpus><lexelt item="call.v"><instance id="call.1"><answer senseid="call_for%2:42:00::"/><context>
[p] Café &mdash; &bquo;first&equo;. It <head sats="call_for.1:0">calls</head><sat id="call_for.1:0">for</sat> tea.
</context></instance></lexelt></corpus>"""
SGML = """<contextfile concordance=brown>
<context filename=br-x01 paras=yes><p pnum=1><s snum=1>
<wf cmd=done rdf=group pos=NNP lemma=group wnsn=1 lexsn=1:03:00:: pn=group>A_&_P</wf>
<wf cmd=done pos=VB lemma=take_place wnsn=1 lexsn=2:30:00:: sep="-">took_place</wf>
<punc>.</punc></s></p></context></contextfile>"""


def targets(text):
    return [token for sentence in text.sentences for token in sentence if token.target]


def test_a_lexical_sample_has_one_target_in_each_context():
    [text] = parse_sense_corpus(SAMPLE.encode("latin-1"), "sample.xml")
    assert text.text == 'Café — " first " .\nIt calls for tea .'
    assert [(token.id, token.lemma, token.pos) for token in targets(text)] == [("call.1", "call_for", "v")]
    assert text.keys == {"call.1": ("call_for%2:42:00::",)}


def test_brackets_in_a_sample_are_words_unless_they_are_markup():
    context = '[gap desc="table"] [my <head>art</head> here]'
    xml = f'<lexelt item="art.n"><instance id="1"><context>{context}</context></instance></lexelt>'
    assert parse_sense_corpus(xml.encode(), "a.xml")[0].text == "[ my art here ]"


def test_semcor_is_read_as_princeton_and_nltk_give_it():
    [text] = parse_sense_corpus(SGML.encode(), "br-x01")
    assert (text.text, text.keys) == ("A & P took place .", {"br-x01.s000.t001": ("take_place%2:30:00::",)})
    [text] = read_sense_corpus(package_folder("semcor") / "brown1/tagfiles/br-a01.xml")
    assert [text.keys[token.id] for token in targets(text)[:1]] == [("say%2:32:00::",)]


words = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(words, min_size=1, max_size=4), min_size=1, max_size=3))
def test_raganato_offsets_quote_each_word(sentences):
    body = "".join(
        "<sentence>"
        + "".join(f'<instance id="{s}.{t}" pos="NOUN">{escape(word)}</instance>' for t, word in enumerate(sentence))
        + "</sentence>"
        for s, sentence in enumerate(sentences)
    )
    [text] = parse_sense_corpus(f'<corpus><text id="d">{body}</text></corpus>'.encode(), "a.xml")
    assert [[text.text[token.start : token.end] for token in sentence] for sentence in text.sentences] == sentences


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ("<corpus><text>", "not well-formed"),
        ("<corpus/>", "no word is marked"),
        ("<corpus><sentence>\n<instance>a</instance></sentence></corpus>", "line 2: the <instance> has no id"),
        ('<corpus><sentence><instance id="1">a</instance><instance id="1">b</instance></sentence></corpus>', "twice"),
        ('<lexelt item="a.n"><instance id="1"><context>a</context></instance></lexelt>', "no <head>"),
    ],
)
def test_a_bad_corpus_is_refused(xml, message):
    with pytest.raises(InputError, match=message):
        parse_sense_corpus(xml.encode(), "a.xml")


def test_keys_are_read_in_both_layouts(tmp_path):
    (path := tmp_path / "keys.txt").write_text(
        "d0.t0 a%1:01:00:: a%1:02:00::\n\nart art.1\t P art%1:04:00::\nart art.2 U\n"
    )
    assert read_keys(path) == {"d0.t0": ("a%1:01:00::", "a%1:02:00::"), "art.1": ("art%1:04:00::",), "art.2": ()}
    path.write_text("d0.t0 a%1:01:00::\nd0.t1 bank.n.01\n")
    with pytest.raises(InputError, match="line 2"):
        read_keys(path)
