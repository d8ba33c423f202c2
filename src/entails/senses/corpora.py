"""Corpora for word sense disambiguation: Raganato's XML, Senseval's lexical-sample XML, SemCor, and key files."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html.entities import html5
from typing import TYPE_CHECKING

from entails.errors import InputError
from entails.readers.containers import element_text, line_of, local_name, parse_xml
from entails.readers.decoding import decode
from entails.readers.documents import OnUnreadable, read_file
from entails.readers.files import STDIN, open_input, place
from entails.readers.language import require_english
from entails.saving import StrPath
from entails.text.document import Document
from entails.text.tagged import KEY_TAGS, PENN_TAGS, UNIVERSAL_TAGS, TaggedText, Token

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_OPENING = re.compile(r"\s*(?:<\?.*?\?>\s*|<!.*?>\s*)*+<(?:\w+:)?(corpus|contextfile|lexelt)\b", re.DOTALL)
_BARE_VALUE = re.compile(r'(\s\w+)=("[^"]*"|[^\s>]+)')
_SAMPLE_TOKEN = re.compile(r"(?P<markup>\[/?\w+(?: \w+=[^\]\ufdd0]*)?\])|\w+(?:[-'’]\w+)*|\S")
_SAMPLE_ITEM = re.compile(r"(.+)[.-]([nvar])")
_HEAD = "\ufdd0"  # a noncharacter, which marks the target in a context's text


def read_sense_input(path: StrPath, *, on_unreadable: OnUnreadable) -> Sequence[TaggedText | Document]:
    """Return the texts of a corpus file, or else the documents of any file that can be a source."""
    with open_input(path) as file:
        if _OPENING.match(file.head[:4096].replace(b"\0", b"").decode("ascii", "ignore")) or file.format() == "xml":
            return parse_sense_corpus(file.read(), file.name)
        if os.fspath(path) == STDIN:  # it cannot be opened again
            require_english(text := decode(file.read(), file.name), file.name)
            return [Document(file.name, text)]
    return read_file(path, on_unreadable=on_unreadable)


def read_sense_corpus(path: StrPath) -> list[TaggedText]:
    """Return the texts of a corpus file. Its annotated words are the targets."""
    with open_input(path) as file:
        return parse_sense_corpus(file.read(), file.name)


def parse_sense_corpus(data: bytes, name: str) -> list[TaggedText]:
    """Return the texts of a corpus in any of the three formats."""
    if re.match(rb"\s*<contextfile concordance=\w", data):
        data = _from_sgml(decode(data, name)).encode()
    if b"<lexelt" in data:
        data = re.sub(rb"&(\w+);", _standard_entity, data)
    root = parse_xml(data, name)
    if local_name(root) == "contextfile":
        texts = [_semcor(context, name) for context in root.iter("{*}context")]
    elif samples := list(root.iter("{*}lexelt")):
        texts = [_sample(instance, sample, name) for sample in samples for instance in sample.iter("{*}instance")]
    else:
        texts = [_raganato(text, name) for text in list(root.iter("{*}text")) or [root]]
    ids = [token.id for text in texts for sentence in text.sentences for token in sentence if token.target]
    if not ids:
        raise InputError(f"{name}: no word is marked; give Raganato's XML, Senseval's lexical-sample XML or SemCor")
    seen: set[str | None] = set()
    for id in ids:
        if id in seen:
            raise InputError(f"{name}: the id {id!r} is used twice; give each instance its own")
        seen.add(id)
    return texts


def read_keys(path: StrPath) -> dict[str | None, tuple[str, ...]]:
    """Return the sense keys of each id, from lines of `ID KEY...` or Senseval's `ITEM ID KEY...`.

    Senseval's marks for a proper noun and for no fitting sense, `P` and `U`, are not keys.
    """
    with open_input(path) as file:
        lines = decode(file.read(), file.name).splitlines()
    keys: dict[str | None, tuple[str, ...]] = {}
    for number, fields in enumerate(map(str.split, lines), 1):
        names = [field for field in fields if "%" not in field and field not in ("P", "U")]
        if fields and (not 1 <= len(names) <= 2 or names != fields[: len(names)] or names == fields):
            raise InputError(f"{place(file.name, number)}: not an id and its sense keys; write 'ID KEY' on each line")
        if fields:
            keys[names[-1]] = (*keys.get(names[-1], ()), *(field for field in fields if "%" in field))
    if not keys:
        raise InputError(f"{file.name}: the file has no keys; write 'ID KEY' on each line")
    return keys


def _raganato(text: "Element", name: str) -> TaggedText:
    def token(element: "Element") -> Token:
        word, is_target = _word(element, name), local_name(element) == "instance"
        id = _required(element, "id", name) if is_target else None
        pos = UNIVERSAL_TAGS.get(element.get("pos", "").upper())
        return Token(word, element.get("lemma") or word, pos, target=is_target, id=id)

    sentences = (map(token, sentence.iter("{*}wf", "{*}instance")) for sentence in text.iter("{*}sentence"))
    return _joined(sentences, text.get("id"))


def _semcor(context: "Element", name: str) -> TaggedText:
    title, keys = context.get("filename", "semcor"), {}

    def token(element: "Element", id: str) -> Token:
        word, lemma = _word(element, name).replace("_", " "), element.get("lemma")
        senses = element.get("lexsn", "").split(";")
        # A name is tagged as "person" or "group", which is no sense of its words; sense 0 has left WordNet.
        if not lemma or not senses[0] or element.get("pn") or element.get("wnsn") == "0":
            return Token(word, word, PENN_TAGS.get(element.get("pos", "")[:2]))
        keys[id] = tuple(f"{lemma}%{sense}" for sense in senses)
        return Token(word, lemma, KEY_TAGS.get(senses[0][0]), target=True, id=id)

    sentences = [
        [token(element, f"{title}.s{s:03}.t{t:03}") for t, element in enumerate(sentence.iter("{*}wf", "{*}punc"))]
        for s, sentence in enumerate(context.iter("{*}s"))
    ]
    return replace(_joined(sentences, title), keys=keys)


def _sample(instance: "Element", sample: "Element", name: str) -> TaggedText:
    id, item = _required(instance, "id", name), _required(sample, "item", name)
    context, head = instance.find("{*}context"), instance.find("{*}context//{*}head")
    if context is None or head is None or not (word := _word(head, name)):
        raise InputError(f"{place(name, line_of(instance))}: the instance has no <head> in a <context>; mark its word")
    head[:], head.text = [], f" {_HEAD} "
    lemma, pos = match.groups() if (match := _SAMPLE_ITEM.fullmatch(item)) else (item, None)
    if phrase := re.match(r"([a-z_-]+)\.\d", head.get("sats", "")):
        lemma = phrase[1]  # a phrasal verb, whose particle is elsewhere in the sentence
    sentences: list[list[Token]] = [[]]
    for found in _SAMPLE_TOKEN.finditer(element_text(context, name)):
        if not found["markup"]:
            is_head = found[0] == _HEAD
            sentences[-1].append(Token(word, lemma, pos, target=True, id=id) if is_head else Token(found[0], found[0]))
            if found[0] in ".?!":
                sentences.append([])
    keys = tuple(key for answer in instance.iter("{*}answer") if "%" in (key := answer.get("senseid", "")))
    return replace(_joined(sentences, id), keys={id: keys} if keys else {})


def _joined(sentences: Iterable[Iterable[Token]], id: str | None) -> TaggedText:
    """The text of a corpus is its tokens, with a space between them and a line for each sentence."""
    placed, start = [], 0
    for sentence in sentences:
        tokens = []
        for token in sentence:
            end = start + len(token.word)
            tokens.append(Token(token.word, token.lemma, token.pos, start, end, token.target, token.id))
            start = end + 1
        if tokens:
            placed.append(tokens)
    return TaggedText("\n".join(" ".join(token.word for token in tokens) for tokens in placed), placed, id)


def _word(element: "Element", name: str) -> str:
    return " ".join((element_text(element, name) if len(element) else element.text or "").split())


def _required(element: "Element", attribute: str, name: str) -> str:
    if not (value := element.get(attribute, "").strip()):
        raise InputError(f"{place(name, line_of(element))}: the <{local_name(element)}> has no {attribute}; add one")
    return value


def _standard_entity(match: re.Match[bytes]) -> bytes:
    """Senseval's samples use the British National Corpus's own entities, which are quotes and rare symbols."""
    if f"{match[1].decode()};" in html5:
        return match[0]
    return b"&quot;" if match[1] in (b"bquo", b"equo") else b" "


def _from_sgml(text: str) -> str:
    """Princeton's own SemCor files leave attribute values unquoted and ampersands bare."""
    quoted = _BARE_VALUE.sub(lambda match: match[0] if match[2][0] == '"' else f'{match[1]}="{match[2]}"', text)
    return re.sub(r"&(?!\w+;)", "&amp;", quoted)
