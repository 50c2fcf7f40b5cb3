"""The closed word lists that names are read with, in English and German. Lower case, without accents or dots."""

from functools import cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("the der die das den dem des")
LEGAL_FORMS = _words(
    "inc incorporated corp corporation co cos company ltd limited llc llp lp plc pty "
    "ag gmbh kg kgaa se ev sa spa srl nv bv ab asa oy oyj"
)
CONJUNCTIONS = _words("and und")
# What follows one of these inside a name is another thing: Mexico is not the Gulf of Mexico.
QUALIFIERS = _words("of for in at on von vom fur im am bei zu zur zum de del di")
FUNCTION_WORDS = ARTICLES | CONJUNCTIONS | QUALIFIERS
GENERATIONS = {"jr": "jr", "junior": "jr", "sr": "sr", "senior": "sr", "ii": "jr", "iii": "iii", "iv": "iv"}

FEMALE_ADDRESS = _words("mrs ms miss frau")
MALE_ADDRESS = _words("mr herr herrn")
# These can stand before a bare surname, and hardly ever begin the name of anything but a person.
ADDRESS = (
    FEMALE_ADDRESS
    | MALE_ADDRESS
    | _words("dr prof professor sir president prasident senator sen rep gov gen capt lt col sgt rev kanzler kanzlerin")
)
# These are dropped only before a full personal name: General Motors keeps its first word.
OFFICES = _words(
    "general captain colonel minister ministerin secretary chancellor bundeskanzler bundeskanzlerin governor mayor "
    "judge justice chairman chairwoman chief chef director coach trainer leader spokesman spokeswoman ceo officer"
)

PRONOUNS = _words(
    "i me my mine myself you your yours he him his himself she her hers herself it its itself we us our ours they "
    "them their theirs themselves this that these those who whom whose which there here ich mich mir mein du dich dir "
    "er ihn ihm sein seine seiner seinen seinem seines sie ihr ihre ihrer ihren ihrem ihres es wir uns ihnen dieser "
    "diese dieses dessen deren der die das"
)
# A name that usually follows one of these is a place.
LOCATIVES = _words("in near across throughout nach aus nahe")
ADJECTIVE_ENDINGS = ("e", "en", "er", "es", "em")

GERMAN_GIVEN_NAMES = _words(
    "andreas anja bernd bernhard birgit christian claudia dieter dirk florian franz friedrich gerhard gunter gunther "
    "hans heike heinrich heinz helga helmut horst ingrid jan jens joachim johann johannes jorg josef julia jurgen "
    "karin karl katrin klaus kurt lukas manfred markus matthias monika petra rainer ralf renate sabine sebastian "
    "stefan stefanie susanne sven tobias ulrich ursula uwe werner wilhelm wolfgang"
)
# Listed among given names and nicknames, but far more often places, surnames or ordinary words.
NOT_GIVEN_NAMES = _words(
    "west king la san van rich bell gold green brown clay field ford bay lake mount little one than see day life left "
    "court win experience al el fall kill link app wood duty governor honor chat relief jr junior pink silence wash "
    "charity dutch crystal bat con pleasant bias cage washington india california virginia georgia carolina florida "
    "arizona indiana america sydney victoria philadelphia austin lincoln madison hamilton charlotte smith"
)


@cache
def nicknames() -> dict[str, set[str]]:
    """The formal names that each nickname can stand for."""
    from nicknames import NickNamer

    return NickNamer().canonical_lookup


@cache
def given_names() -> frozenset[str]:
    listed = GERMAN_GIVEN_NAMES.union(nicknames(), *nicknames().values())
    return listed - NOT_GIVEN_NAMES - FUNCTION_WORDS
