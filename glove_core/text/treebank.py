"""Penn Treebank token rules, after the behaviour of Stanford's tokenizer of 2014 (CoreNLP 3.4.1).

Text is cut at blanks into chunks, and each distinct chunk is split once. Within a chunk the rule with the
longest match wins, and the earlier rule wins a tie.
"""

import re
import unicodedata
from collections.abc import Iterator

import regex

_CACHED_CHUNKS = 150_000
_CACHED_CHUNK_BYTES = 48
_LONGEST_RULED_CHUNK = 400

# Clean text holds no NUL, so NUL and a letter can tell a chunk what follows its final full stop.
_BEFORE_SENTENCE, _BEFORE_DIGIT = "\0S", "\0D"
_CONTEXT = [
    (re.compile(rb"\.(?=[ \t]+[A-Z]|[ \t]{2})"), b"." + _BEFORE_SENTENCE.encode()),
    (re.compile(rb"\.(?=[ \t][0-9])"), b"." + _BEFORE_DIGIT.encode()),
]

# These can end a sentence, and then leave a full stop of its own.
_ABBREVIATIONS = """
    jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thurs fri
    ala ariz calif colo conn ct dak fla ga ind kan kans ky md mich minn mo mont neb nev okla penn tenn va vt
    wis wisc wyo inc co cos corp pty ptys pte ppty ltd plc rt bancorp bhd assn univ intl sys
    tel est ext sq jr sr bros ed\\.d ph\\.d blvd rd esq etc al seq bldg
"""
_CAPITALISED_ABBREVIATIONS = "Az Ark Del Ill La Mass Miss Ore Pa Tex Wash"
_TITLES = """
    mr mrs ms dr drs prof profs sen sens rep reps atty attys lt col gen messrs gov govs adm rev maj sgt cpl
    pvt capt st ste ave pres lieut hon brig cmdr comdr pfc spc supt supts det mt ft adj adv asst assoc ens
    insp mlle mme msgr sfc vs alex wm jos cie cf treas invt elec natl mfg mtg dept ph
"""
_BEFORE_NUMBERS = "ca fig figs prop no nos art bldg pp op"
_CONTRACTED = {"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "lemme": 3, "gimme": 3}

_REWRITTEN = {
    **dict.fromkeys(["&MD;", "&mdash;", "&ndash;", "---", "----", *"–—―\x96\x97"], "--"),
    **dict.fromkeys(["&quot;", "''", "``", *"“”„‟«»\x93\x94"], '"'),
    **dict.fromkeys(["&apos;", *"`‹›‚"], "'"),
    "…": "...",
    "&lt;": "<",
    "&gt;": ">",
    "&nbsp;": "",
    **{"¼": "1/4", "½": "1/2", "¾": "3/4", "⅓": "1/3", "⅔": "2/3"},
}
_WITHIN_TOKENS = str.maketrans({**dict.fromkeys("’‘‛`\x91\x92", "'"), "\xad": None})


def _any_of(words: str) -> str:
    return "(?:" + "|".join(sorted(words.split(), key=len, reverse=True)) + ")"


_LETTER = r"[\p{L}\p{M}\xad]"
_ALNUM = r"(?:[\p{L}\p{M}\d\xad]|[\u200c\u200d](?<=[\p{L}\p{M}].))"
_APOSTROPHE = r"['’\x92]"
_MARK = r"['’\x92`‘‛\x91]"
_CLITIC = rf"{_APOSTROPHE}(?i:[msd]|re|ve|ll)"
_WORD = rf"{_LETTER}{_ALNUM}*(?:[.!?]{_LETTER}{_ALNUM}*)*"
_NAME_PART = rf"(?:[dDoOlL]{_MARK}{_ALNUM}(?={_ALNUM}))?{_ALNUM}+"
_COMPOUND = rf"{_NAME_PART}(?:[-_֊‐‑]{_NAME_PART})*"
_INITIALS = r"[A-Za-z](?:\.[A-Za-z])+"
_DOTTED_COMPOUND = rf"[A-Za-z0-9][A-Za-z0-9.,]*(?:-(?:{_INITIALS}\.|[A-Za-z0-9]+))+"
_SLASH_PART = r"[A-Za-z0-9]+(?:-[A-Za-z]+){0,2}"
_URL_PATH = r"""[^"<>|()]+[^"<>|.!?(){},-]"""
_ABBREVIATION = rf"(?:(?i:{_any_of(_ABBREVIATIONS)})|(?=[A-Z])(?i:{_any_of(_CAPITALISED_ABBREVIATIONS)}))\."

# Each rule has the characters of which the chunk must hold one. Where a rule has a group, the group is the
# token, and the rest of the match only counts toward its length.
_RULES = [
    (frozenset(needs), regex.compile(pattern))
    for needs, pattern in [
        ("<", r"</?[A-Za-z][A-Za-z0-9_:.-]*/?>"),
        ("&", r"&(?:MD|mdash|ndash|amp|quot|apos|lt|gt|nbsp|#\d+);"),
        ("+#", r"(?i:c\+\+|[cf]#)"),
        ("'’\x92", rf"({_WORD}){_CLITIC}"),
        ("'’\x92`‘", rf"([A-Za-z]*[A-MO-Za-mo-z])[nN]{_MARK}[tT]"),
        ("", _WORD),
        ("'’\x92", rf"(?i:{_APOSTROPHE}(?:n{_APOSTROPHE}?|em|[2-9]0s|till?|cause))"),
        ("'’\x92", rf"(?i:(?:[ldj]|dunkin|somethin|ol){_APOSTROPHE})"),
        ("'’\x92", rf"([yY]{_APOSTROPHE})\p{{L}}"),
        ("'’\x92`‘", rf"(?:[A-HJ-XZn]{_MARK}\p{{L}}{{2}}|\p{{L}}+[aeiouyAEIOUY]{_MARK}[aeiouA-Z])\p{{L}}*"),
        ("'", r"(?i:cont'd\.?|nor'easter|c'mon|e'er|s'mores|ev'ry|li'l|nat'l)"),
        ("'", r"(?i:('t)(?:is|was))"),
        (":", rf"(?i:https?)://{_URL_PATH}"),
        (".", rf"""www\.(?:[^"<>|.!?(){{}},]+\.)+[A-Za-z]{{2,4}}(?:/{_URL_PATH})?"""),
        (".", rf"(?:[\p{{Ll}}#%&*+~]+\.)+(?:com|net|org|edu)(?:/{_URL_PATH})?"),
        ("@", r"""<?[A-Za-z0-9][^"<>|(){}]*@(?:[^"<>|(){}.]+\.)*[^"<>|(){}.]+>?"""),
        ("@#", rf"@[A-Za-z_][A-Za-z_0-9]*|#{_LETTER}+"),
        ("'’\x92", rf"({_CLITIC})(?:[^A-Za-z]|$)"),
        ("'’\x92`‘", rf"[nN]{_MARK}[tT]"),
        ("/", r"\d{1,2}[-/]\d{1,2}[-/]\d{2,4}"),
        ("-+.:,٫٬", r"[-+]?(?:\d*(?:[.:,٫٬]\d+)+|\d+)"),
        ("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", r"[⁺⁻₊₋]?(?:[⁰¹²³⁴-⁹]+|[₀-₉]+)"),
        ("/⁄", r"(?:\d{1,4}-)?\d{1,4}[/⁄]\d{1,4}"),
        ("/", rf"{_SLASH_PART}(?:/{_SLASH_PART}){{1,2}}"),
        ("$", r"[A-Z]*\$"),
        (".", rf"({_ABBREVIATION}).{{0,2}}"),
        (".", rf"(?:{_INITIALS}|(?i:{_any_of(_TITLES)})|[A-Za-z])\."),
        (".", rf"((?i:{_any_of(_BEFORE_NUMBERS)})\.)\d"),
        ("'’\x92", rf"{_APOSTROPHE}\d\d$"),
        (".", rf"((?:{_WORD}|{_COMPOUND}|{_DOTTED_COMPOUND})\.)[,;:、]"),
        ("-", _DOTTED_COMPOUND),
        ("", _COMPOUND),
        ("&+", r"[A-Z]+(?:(?:&amp;|[+&])[A-Z]+)+"),
        (":;=", r"([<>]?[:;=][-o*']?[()DPdpO\\{@|\[\]])(?:[^A-Za-z0-9]|$)"),
        ("", r"\.{3,}|-+|[?!]+|\*+|_+|@+|#+|''|``|<<|>>|\X"),
    ]
]
_BLANKS = regex.compile(r"[\s\p{Cc}\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069--[\x91-\x97]]+", regex.V1)
_PLAIN = re.compile(r"""([("]*)([A-Za-z]+(?:-[A-Za-z]+)*|[0-9]+)((?:[)"]*[,;:]?|[)"]+\.)|\.[)"]*)""")
_KEEPS_FULL_STOP = regex.compile(
    rf"{_ABBREVIATION}|(?i:{_any_of(_TITLES + _BEFORE_NUMBERS)}|[a-z])\.|.*-.*"
).fullmatch
_ENDS_SENTENCE = regex.compile(_ABBREVIATION).fullmatch
_LINEAR = regex.compile(rf"{_ALNUM}+|\X")


class Splitter(dict[bytes, bytes]):
    """Tokenises blocks of clean text, remembering the split of recent chunks."""

    def __init__(self, keep_case: bool) -> None:
        self.keep_case = keep_case

    def tokenize(self, block: bytes) -> bytes:
        """One space between tokens. A block that stops within a line ends in a space."""
        for pattern, marked in _CONTEXT:
            block = pattern.sub(marked, block)
        split = self.__getitem__
        lines = [b" ".join(filter(None, map(split, line.split()))) for line in block.split(b"\n")]
        if lines[-1] and block[-1:].isspace():
            lines[-1] += b" "
        return b"\n".join(lines)

    def __missing__(self, chunk: bytes) -> bytes:
        text = " ".join(split_chunk(chunk.decode(errors="replace")))
        if not self.keep_case:
            text = text.lower()
        tokens = unicodedata.normalize("NFC", text).encode() if len(text) < 1000 else text.encode()
        if len(chunk) <= _CACHED_CHUNK_BYTES:
            if len(self) >= _CACHED_CHUNKS:
                self.clear()
            self[chunk] = tokens
        return tokens


def split_chunk(chunk: str) -> list[str]:
    if chunk.isalpha() and chunk.lower() not in _CONTRACTED:
        return [chunk]
    chunk, nul, letter = chunk.partition("\0")
    if plain := _PLAIN.fullmatch(chunk):
        before, word, after = plain.groups()
        if word.lower() not in _CONTRACTED and not (after[:1] == "." and _KEEPS_FULL_STOP(word + ".")):
            return [*before, word, *after]

    following = nul + letter
    tokens = []
    # A stand-in digit lets the rule for "No. 5" see across the blank.
    pieces = _BLANKS.split(chunk)
    for piece in pieces:
        found = _LINEAR.findall(piece) if len(piece) > _LONGEST_RULED_CHUNK else _longest_matches(piece)
        for token in found:
            tokens += _rewrite(token)
    if following == _BEFORE_SENTENCE and tokens and _ENDS_SENTENCE(tokens[-1]):
        tokens.append(".")
    if following == _BEFORE_DIGIT and tokens[-1:] == ["."] and tokens[1:]:
        if tokens[-2].lower() in _BEFORE_NUMBERS.split():
            tokens[-2:] = [tokens[-2] + "."]
    return tokens


def _longest_matches(piece: str) -> Iterator[str]:
    matchers = [rule.match for needs, rule in _RULES if not needs or not needs.isdisjoint(piece)]
    start = 0
    while start < len(piece):
        reach = end = start
        for matcher in matchers:
            if (match := matcher(piece, start)) and match.end() > reach:
                reach, end = match.end(), match.end(match.lastindex or 0)
        yield piece[start:end]
        start = end


def _rewrite(token: str) -> list[str]:
    if cut := _CONTRACTED.get(token.lower()):
        return [token[:cut], token[cut:]]
    if token.startswith("..."):
        return ["..."]
    token = _REWRITTEN.get(token, token).replace("&amp;", "&").translate(_WITHIN_TOKENS)
    return [token] if token else []
