from email.message import EmailMessage

import pytest

from entails.readers import read_file
from entails.text.sentences import split_sentences


def message(body, **options):
    made = EmailMessage()
    made["From"], made["Subject"], made["Date"] = "Zoë <z@example.org>", "Café prices", "4 Jun 2024 09:00 +0000"
    made.set_content(body, **options)
    return made


def texts(document):
    return [sentence.text for sentence in split_sentences(document)]


@pytest.mark.parametrize("name", ["a.eml", "a"])
@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15"])
def test_a_body_is_decoded_as_it_declares(write, name, cte, charset):
    data = message("Tea is €2.\n\n> It was not\n> free.", cte=cte, charset=charset).as_bytes()
    (document,) = read_file(write(name, data))
    assert (document.title, document.date.day) == ("Café prices", 4)
    opening = ["Email from Zoë <z@example.org> sent on 4 June 2024.", "Café prices"]
    assert texts(document) == [*opening, "Tea is €2.", "It was not free."]


def test_the_richest_body_and_the_attachments_are_read_or_reported(write):
    made = message("Tea is $3 $2.")
    made.add_alternative("<html><body><p>Tea is <s>$3</s> $2.</p></body></html>", subtype="html")
    made.add_attachment("Item,Price\nJam,$4\n", subtype="csv", filename="list.csv")
    made.add_attachment(b"PK\x03\x04", maintype="application", subtype="zip", filename="old.zip")
    made.add_attachment(b"\x89PNG", maintype="image", subtype="png", filename="menu.png")
    made.add_attachment(message("Milk is $1."))
    left_out = []
    documents = read_file(write("a.eml", made.as_bytes()), on_unreadable=left_out.append)
    assert {document.id: texts(document)[-1] for document in documents} == {
        "a.eml": "Tea is $2.",
        "a.eml/list.csv": "Item: Jam; Price: $4",
        "a.eml (2)": "Milk is $1.",
    }
    assert [file.reason[:26] for file in left_out] == ["a.eml/old.zip: an archive ", "a.eml: not read: 1 picture"]
