import re

import param

from livefig import Figure, theme
from livefig.prose import Lines, Prose
from sims import Simulation

# A language model wrote these scripts. No speaker of Swahili has reviewed them.
# The first pattern that matches chooses the replies, and its group is reflected into their {}.
RULES = {
    "English": {
        r"\bi (?:need|want) (.+)": ["Why do you want {}?", "What would change if you had {}?"],
        r"\bi can(?:'t|not) (.+)": ["What makes you think that you cannot {}?"],
        r"\bi (?:am|feel) (.+)": ["How long have you been {}?", "Why do you think that you are {}?"],
        r"\bmy (mother|father|sister|brother|family)\b": ["Tell me more about your {}."],
        r"^you\b": ["We were talking about you, not me."],
        r"\bbecause\b": ["Is that the real reason?"],
        r"^(?:hello|hi)\b": ["Hello. What is on your mind?"],
        r"(.*\b(?:i|me|my)\b.*)": ["Why do you say that {}?"],
        r".*": ["Please go on.", "How does that make you feel?"],
    },
    "Kiswahili": {
        r"\b(?:ni)?na(?:hitaji|taka) (.+)": ["Kwa nini unahitaji {}?", "Nini kitabadilika ukipata {}?"],
        r"\bsiwezi (.+)": ["Kwa nini unafikiri huwezi {}?"],
        r"\b(?:ni)?najisikia (.+)": ["Umejisikia {} kwa muda gani?", "Kwa nini unajisikia {}?"],
        r"\b(mama|baba|dada|kaka|familia) yangu\b": ["Niambie zaidi kuhusu {} yako."],
        r"\bkwa sababu\b": ["Je, hiyo ndiyo sababu halisi?"],
        r"^(?:habari|hujambo|mambo)\b": ["Karibu. Una jambo gani moyoni?"],
        r"(.*\b(?:mimi|ni(?:na|li|ta|me)|[wyzl]angu).*)": ["Kwa nini unasema {}?"],
        r".*": ["Tafadhali endelea.", "Unajisikiaje kuhusu hilo?"],
    },
}
# English marks the person with whole words. Swahili marks it inside them: ni-na-penda, I like; u-na-penda, you like.
REFLECTIONS = {
    "English": {"i|me": "you", "i('.+)": r"you\1", "am": "are", "my(self|)": r"your\1", "you": "me", "your": "my"},
    "Kiswahili": {
        "mimi": "wewe",
        "wewe": "mimi",
        "(ch|vy|kw|[wyzlp])angu": r"\1ako",
        "(ch|vy|kw|[wyzlp])ako": r"\1angu",
        "ni(na|li|ta|me)(.*)": r"u\1\2",
        "(w?a)(na|li|ta|me)ni(.+)": r"\1\2ku\3",
    },
}
OPENINGS = {
    "English": ["Hello", "I am worried about my exams", "Everyone laughs at me"],
    "Kiswahili": ["Habari", "Ninahitaji msaada na kazi yangu", "Rafiki zangu wananicheka"],
}


def reflect_word(word, language):
    for pattern, replacement in REFLECTIONS[language].items():
        if match := re.fullmatch(pattern, word):
            return match.expand(replacement)
    return word


def compose_reply(sentence, language, turn=0):
    """Return the reply to `sentence`, and the pattern that chose it."""
    text = " ".join(re.findall(r"[\w']+", sentence.lower().replace("’", "'").replace("i'm", "i am")))
    for pattern, replies in RULES[language].items():
        if match := re.search(pattern, text):
            fragment = " ".join(reflect_word(word, language) for word in "".join(match.groups()).split())
            return replies[turn % len(replies)].format(fragment), pattern


class Eliza(Simulation):
    language = param.Selector(
        objects=list(RULES), label="Language · Lugha", doc="Changing it starts a new conversation."
    )
    sentence = param.String(label="Say something · Sema kitu", doc="Enter sends it.")
    restart_on = {"language"}

    def reset(self):
        self.sentences = []

    def add_sentence(self, sentence):
        if len(sentence) > 200:
            raise ValueError(f"Write at most 200 characters; that has {len(sentence)}.")
        self.sentences = [*self.sentences, sentence][-100:]

    def changed(self, names):
        super().changed(names)
        if self.sentence.strip():
            self.add_sentence(self.sentence)
        self.sentence = ""

    def save(self):
        return self.sentences or None

    def restore(self, saved):
        for sentence in saved:
            self.add_sentence(str(sentence))

    def frame(self):
        rows = []
        for turn, sentence in enumerate(OPENINGS[self.language] + self.sentences):
            reply, pattern = compose_reply(sentence, self.language, turn)
            rows += [(sentence, 0, pattern), (reply, 1, "")]
        text, colour, note = zip(*rows, strict=True)
        return {"conversation": {"text": text, "colour": colour, "note": note}}


def figure():
    return Figure(
        Eliza,
        Prose(Lines("conversation", colours=[theme.INK, theme.BLUE], size=22, font="serif", scrolls=True)),
        title="ELIZA",
        controls=["sentence", "language"],
        summary="A listener made of regular expressions, in English and Swahili.",
        hint="Type a sentence and press Enter. The pattern that matched shows beside it.",
        text="After Joseph Weizenbaum's program of 1966. Its English and Swahili are model-written, and unreviewed.",
    )
