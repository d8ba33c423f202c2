"""Tell the sentences of an answer that assert nothing: greetings, refusals, offers and questions."""

import re

_PLEASANTRY = r"""
    (?:hi|hello|hey|greetings|good\ (?:morning|afternoon|evening))(?:\ there|\ again)?
  | sure(?:\ thing)? | of\ course | certainly | okay | ok | no\ problem | you(?:'re|\ are)\ welcome
  | (?:that's|that\ is|what)?\ ?(?:an?\ )?(?:good|great|excellent|interesting)\ question
  | (?:many\ )?thanks?(?:\ you)?(?:\ so\ much|\ very\ much)?(?:\ for\ (?:asking|your\ \w+|reaching\ out|the\ \w+))?
  | (?:i\ )?hope\ (?:this|that|it)\ (?:helps|is\ helpful|answers\ your\ question)
  | (?:i'm\ |i\ am\ |i'd\ be\ |i\ would\ be\ )?(?:happy|glad)\ to\ (?:help|assist)(?:\ you)?(?:\ with\ that)?
  | have\ an?\ \w+\ day | good\ luck | (?:best|kind)\ regards | (?:i'm\ |i\ am\ )?sorry | unfortunately
  | (?:i\ )?apologi[sz]e(?:\ for\ (?:the|any)\ \w+)? | my\ apologies | as\ an\ ai(?:\ language)?(?:\ model|\ assistant)?
"""
PLEASANTRIES = re.compile(rf"(?:(?:{_PLEASANTRY})\b[\s,.!—–-]*(?:but\s|and\s)?)+", re.VERBOSE)
REFUSAL = re.compile(
    r"""
    (?:based\ on\ [\w\ ]{1,40},\ )?
    (?: i(?:\ really)?(?:\ can't|\ cannot|\ could\ not|\ couldn't|\ do\ not|\ don't|\ did\ not|\ didn't|\ won't
            |(?:'m|\ am|\ was)\ (?:not\ able|unable)\ to)
        \ (?:know|answer|help|assist|find|say|tell|provide|determine|confirm|verify|see|give|locate
            |have\ (?:\w+\ ){0,2}(?:information|access|data|details|context))
      | i(?:'m|\ am)\ not\ (?:sure|certain)
      | unable\ to\ answer
      | (?:the|these|this|your)\ (?:provided\ |given\ |retrieved\ )?(?:documents?|context|sources?|passages?|texts?)
        (?:\ provided|\ given)?\ (?:do|does)(?:\ not|n't)\ (?:say|mention|specify|state|
            (?:contain|provide|include|give)\ (?:\w+\ ){0,2}(?:information|details|answer))
      | there\ is\ (?:no|not\ enough)\ information
    )\b""",
    re.VERBOSE,
)
OFFER = re.compile(
    r"(?:please )?(?:let me know|feel free to|(?:do not|don't) hesitate to|if you (?:have|need) (?:any )?"
    r"(?:more|other|further|anything)\b.{0,40}\b(?:let me know|feel free|just ask))\b"
)
PREAMBLE = re.compile(
    r"(?:(?:here(?:'s| is| are)|below (?:is|are)) (?:an? |the |some |my |your |what )?(?:\w+ ){0,2}"
    r"(?:summary|answer|overview|points|details|breakdown|list|steps|facts|found|findings|says?)"
    r"(?: (?:of|from|based on|to) (?:the|this|your) \w+(?: \w+)?)?|in (?:summary|short)|key (?:points|facts))[.:!]?$"
)
# After a refusal or an offer, these open a clause that may well assert something.
FURTHER_CLAUSE = re.compile(r"[;:—–]| - |\b(?:but|however|although|though|because|since|yet|except|which)\b|, (?!or )")
FINITE_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|will|rose|fell|won|lost|grew)\b|\w{3}ed\b.|\d")


def why_no_assertion(sentence: str, *, heading: bool = False) -> str | None:
    """Return why `sentence` cannot be checked, or None if any part of it may assert something.

    >>> why_no_assertion("Sorry, I don't know.")
    'It declines to answer.'
    >>> why_no_assertion("I don't know the fare, but the ferry leaves at nine.") is None
    True
    """
    text = sentence.lower().replace("’", "'")
    if text.rstrip("*_) ").endswith("?"):
        return "It is a question."
    if heading and not FINITE_VERB.search(text):
        return "It is a heading."
    if opening := PLEASANTRIES.match(text):
        text = text[opening.end() :]
    if not any(map(str.isalnum, text)) or PREAMBLE.match(text):
        return "It is a courtesy."
    for pattern, cause in ((REFUSAL, "It declines to answer."), (OFFER, "It is a courtesy.")):
        if (found := pattern.match(text)) and not FURTHER_CLAUSE.search(text, found.end()):
            return cause
    return None
