"""Parsing CoNLL-U, and splitting a typed sentence as a treebank does."""

import pytest

from sims.figures.tagger import treebank as treebank_module
from sims.figures.tagger.tokenization import split_sentence
from sims.figures.tagger.treebank import TAGS, load_sample, parse_conllu

CONLLU = """# sent_id = 1
# text = L'eau du lac
1	L'	le	DET	_	_	2	det	_	SpaceAfter=No
2	eau	eau	NOUN	_	_	0	root	_	_
3-4	du	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	5	case	_	_
4	le	le	DET	_	_	5	det	_	_
4.1	grand	grand	ADJ	_	_	_	_	5:amod	_
5	lac	lac	NOUN	_	_	2	nmod	_	_

1	#	#	SYM	_	_	0	root	_	_
2	10 000	10 000	NUM	_	_	1	nummod	_	_

"""
EXPECTED = ["L'/DET|eau/NOUN|de/ADP|le/DET|lac/NOUN", "#/SYM|10 000/NUM"]
VARIANTS = {
    "clean": CONLLU,
    "bom and crlf": "\ufeff" + CONLLU.replace("\n", "\r\n"),
    "cr": CONLLU.replace("\n", "\r"),
    "spaces": CONLLU.replace("\t", " "),
    "aligned": CONLLU.expandtabs(8),
    "padded": CONLLU.replace("\t", " \t "),
    "one space among tabs": CONLLU.replace("2\teau", "2 eau"),
    "no blank lines": CONLLU.replace("\n\n", "\n").rstrip(),
    "double spaced": CONLLU.replace("\n", "\n\t\t\n"),
    "lower-case tags": CONLLU.replace("NOUN", "noun"),
    "title": "My treebank\n\nID\tFORM\tLEMMA\tUPOS\n" + CONLLU,
}


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_variants_parse_alike(text):
    treebank = parse_conllu(text)
    sentences = (zip(*treebank.get_sentence(index), strict=True) for index in range(len(treebank.lengths)))
    assert ["|".join(f"{word}/{TAGS[tag]}" for word, tag in sentence) for sentence in sentences] == EXPECTED
    assert treebank.contractions == {"du": ["de", "le"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONLLU.replace("ADP", "IN"), "line 6 has 'IN' in column 4"),
        (CONLLU.replace("ADP", "_").replace("\n", "\r\n"), "line 6 has '_' in column 4"),
        (CONLLU.replace("5\tlac", "7\tlac"), "line 9 has the ID 7; expected 5"),
        (CONLLU.replace("5\tlac", "five\tlac"), "line 9 must start with an ID"),
        (CONLLU.replace("1\tL'", "one\tL'"), "line 3 must start with an ID"),
        (CONLLU.replace("2\teau", "2\t"), "line 4 has an empty FORM"),
        (CONLLU + "1\tcut", "line 14 has only 2 of the columns"),
        ("Some prose.\n" * 5, "line 4 must start with an ID"),
        ("# only a comment\n", "no words"),
        ("1\t_\t_\tNOUN", "without its text"),
        (None, "must be text"),
    ],
)
def test_invalid_file_names_cause(text, message):
    with pytest.raises(ValueError, match=message):
        parse_conllu(text)


@pytest.mark.parametrize("limit", ["MAX_CHARACTERS", "MAX_VOCABULARY_SIZE"])
def test_limit_is_stated(monkeypatch, limit):
    monkeypatch.setattr(treebank_module, limit, 6)
    with pytest.raises(ValueError, match="the limit is 6"):
        parse_conllu(CONLLU)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I can’t, and she's gone...", "I ca n't , and she 's gone ..."),
        ("Dr. Who cannot pay $1,299.50 at 10:30.", "Dr. Who can not pay $ 1,299.50 at 10:30 ."),
        ("(A well-read cat: https://example.org/a.)", "( A well-read cat : https://example.org/a . )"),
        (" \n\u200b", ""),
    ],
)
def test_english_is_split_as_in_sample(sentence, expected):
    assert split_sentence(sentence, load_sample()) == expected.split()


def test_contractions_follow_treebank():
    assert split_sentence("l'eau du lac", parse_conllu(CONLLU)) == ["l'", "eau", "de", "le", "lac"]
