"""The stock of invented things, attributes and wordings that `invented.py` draws on."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

SYLLABLES = "bel cor dan el fen gar hal is jor kel lin mar nor os pel quin ros sel tor ul ven wick yar zel ton by ra mo"
WOMEN = "Anna Beatriz Chloe Divya Elena Fatima Grace Hannah Ingrid Julia Keiko Laura Mei Nadia Olga Priya Rosa Sofia"
MEN = "Adam Bruno Carlos David Emeka Felix George Hassan Ivan James Kenji Luca Martin Nils Omar Pedro Rajesh Simon"
MONTHS = "January February March April May June July August September October November December"

Draw = Callable[[Random], str]


def coined(rng: Random) -> str:
    return "".join(rng.sample(SYLLABLES.split(), 2)).capitalize()


def one_of(choices: str) -> Draw:
    return lambda rng: rng.choice(choices.split("|"))


def amount(form: str, low: int, high: int) -> Draw:
    return lambda rng: form.format(rng.randint(low, high), rng.randint(1, 9))


def woman(rng: Random) -> str:
    return f"{rng.choice(WOMEN.split())} {coined(rng)}"


def man(rng: Random) -> str:
    return f"{rng.choice(MEN.split())} {coined(rng)}"


def person(rng: Random) -> str:
    return rng.choice((woman, man))(rng)


def day(rng: Random) -> str:
    return f"{rng.randint(1, 28)} {rng.choice(MONTHS.split())} {rng.randint(1990, 2025)}"


YEAR = amount("{}", 1890, 2024)
CITY = one_of("Lisbon|Osaka|Leeds|Denver|Nairobi|Perth|Gdansk|Quito|Lyon|Toronto|Pune|Bergen|Austin|Turin|Cork")


@dataclass(frozen=True)
class Attribute:
    """`wordings` are predicates that mean the same, split by "|"."""

    label: str
    wordings: str
    value: Draw
    exclusive: bool = True
    """A thing has only one value, so another value contradicts."""
    yearly: bool = False


@dataclass(frozen=True)
class Kind:
    name: Draw
    pronoun: str
    attributes: tuple[Attribute, ...]


A = Attribute
LIFE = (
    A("Birthplace", "was born in {}|is a native of {}", CITY),
    A("Year of birth", "was born in {}|came into the world in {}", YEAR),
    A("Age", "is {} years old|is aged {}", amount("{}", 19, 88)),
    A("Award", "won the {} Medal|was awarded the {} Medal|received the {} Medal", coined, False),
    A("Studies", "studied {}|was a student of {}", one_of("law|physics|history|nursing|music|geology"), False),
    A("Employer", "has worked for {}|has been employed by {}", coined, False),
    A("Language", "speaks {}|can speak {}", one_of("French|Hindi|Swahili|Korean|Dutch|Arabic"), False),
    A("Goals", "scored {} goals|netted {} goals", amount("{}", 2, 40), yearly=True),
)
KINDS = (
    Kind(woman, "She", LIFE),
    Kind(man, "He", LIFE),
    Kind(
        lambda rng: f"{coined(rng)} {rng.choice(['Foods', 'Group', 'Systems', 'Inc', 'Energy', 'Air', 'Bank'])}",
        "The company",
        (
            A("Founded", "was founded in {}|was established in {}|was set up in {}", YEAR),
            A("Head office", "is headquartered in {}|has its head office in {}", CITY),
            A("Chief executive", "has {} as its chief executive|is headed by chief executive {}", person),
            A("Revenue", "had revenue of {}|reported revenue of {}", amount("${}.{} million", 2, 900), yearly=True),
            A("Staff", "employed {} people|had a staff of {}|had {} employees", amount("{:,}", 12, 9000), yearly=True),
            A("Growth", "grew its sales by {}|saw sales rise by {}", amount("{}%", 2, 60), yearly=True),
            A("Result", "made a {}|recorded a {}", one_of("net profit|net loss"), yearly=True),
            A("Market", "sells in {}|has customers in {}", one_of("Brazil|Japan|Kenya|Spain|Canada|India"), False),
        ),
    ),
    Kind(
        lambda rng: f"The {rng.choice('AXRTMZ')}{rng.randint(2, 90)} {rng.choice(['Pro', 'Mini', 'Max', 'Lite'])}",
        "It",
        (
            A("Price", "costs {}|sells for {}|is priced at {}", amount("€{}", 20, 2000)),
            A("Weight", "weighs {}|has a weight of {}", amount("{}.{} kg", 1, 30)),
            A("Battery life", "runs for {} on a charge|has a battery life of {}", amount("{} hours", 3, 48)),
            A("Warranty", "has a warranty of {}|is guaranteed for {}", amount("{} years", 2, 10)),
            A("Made in", "is made in {}|is manufactured in {}", one_of("Vietnam|Poland|Mexico|Taiwan|Italy")),
            A("Released", "went on sale on {}|was released on {}|was launched on {}", day),
            A("Supports", "supports {}|works with {}", one_of("Bluetooth|USB-C|Android|voice control|5G"), False),
        ),
    ),
    Kind(
        lambda rng: f"The {rng.choice(['Starter', 'Silver', 'Gold', 'Family', 'Business', 'Student', 'Plus'])} tier",
        "It",
        (
            A("Fee", "costs {} a year|has an annual fee of {}", amount("£{}", 15, 900)),
            A("Users", "allows up to {} users|is limited to {} users", amount("{}", 2, 200)),
            A("Storage", "includes {} of storage|comes with {} of storage", amount("{} GB", 5, 900)),
            A("Billing", "is billed {}|is charged {}", one_of("monthly|quarterly|weekly")),
            A("Extra", "includes {}|comes with {}", one_of("phone support|backups|analytics|free delivery"), False),
        ),
    ),
    Kind(
        lambda rng: f"The {coined(rng)} {rng.choice(['Museum', 'Theatre', 'Stadium', 'Tower', 'Hotel', 'Gallery'])}",
        "It",
        (
            A("Built", "was built in {}|was completed in {}|dates from {}", YEAR),
            A("Architect", "was designed by {}|is the work of the architect {}", person),
            A("Height", "is {} tall|stands {} high", amount("{} metres", 12, 300)),
            A("Capacity", "holds {} people|has room for {} people", amount("{:,}", 80, 40000)),
            A("Visitors", "had {} visitors|welcomed {} visitors", amount("{:,}", 2000, 900000), yearly=True),
            A("Location", "is in {}|is located in {}|stands in {}", CITY),
            A("Facility", "has a {}|offers a {}", one_of("cafe|gift shop|car park|roof garden|cloakroom"), False),
        ),
    ),
    Kind(
        lambda rng: coined(rng) + rng.choice(["mab", "pril", "statin", "cillin"]),
        "The drug",
        (
            A("Daily dose", "is given at {} a day|has a daily dose of {}", amount("{} mg", 5, 800)),
            A("Blood pressure", "{} blood pressure|clearly {} blood pressure", one_of("lowers|raises")),
            A("Side effect", "can cause {}|may lead to {}", one_of("nausea|headaches|rashes|insomnia"), False),
            A("Treats", "is used to treat {}|is a treatment for {}", one_of("asthma|gout|anaemia|eczema"), False),
            A("Approved", "was approved on {}|won approval on {}", day),
            A("Prescriptions", "was prescribed {} times", amount("{:,}", 900, 90000), yearly=True),
        ),
    ),
)
DEEDS = (
    "{0} bought {1}|{1} was bought by {0}|{0} took over {1}",
    "{0} sued {1}|{1} was sued by {0}|{0} filed a lawsuit against {1}",
    "{0} beat {1} in the final|{1} lost to {0} in the final|{1} was defeated by {0} in the final",
    "{0} lent money to {1}|{1} borrowed money from {0}",
    "{0} supplies parts to {1}|{1} gets parts from {0}",
    "{0} succeeded {1} as sponsor|{1} was replaced by {0} as sponsor",
    "{0} is larger than {1}|{1} is smaller than {0}",
    "{0} opened before {1}|{1} opened after {0}",
)
# How a source may carry a proposition, {0}, or {1} as a sentence of its own.
FRAMES = {
    "supported": (
        "Officials confirmed that {0}.|Records show that {0}.|It has emerged that {0}.|{1}. That is no secret."
        "|{1}. In fact, this has been known for years.|The inquiry established that {0}.|Few people know that {0}."
        "|{1}. It was a mistake to keep this quiet, one critic said.|It is no myth that {0}."
        "|{1}. The report's authors denied that they had been paid.|Some took it for a rumour. But it is true: {0}."
        "|{1}. Earlier reports to the contrary were false.|A spokesman admitted that {0}."
    ),
    "unsupported": (
        "It is unclear whether {0}.|Investigators are examining whether {0}.|An anonymous post alleged that {0}."
        "|There are unconfirmed rumours that {0}.|Nobody has been able to verify that {0}.|Some speculate that {0}."
        "|If {0}, the rules will have to be reviewed.|A reader wrote in to ask whether {0}.|Suppose that {0}."
    ),
    "not_supported": (
        "A spokeswoman denied that {0}.|The court rejected the argument that {0}.|Experts doubt that {0}."
        "|There is no evidence that {0}.|{1}. This was later denied.|{1}. The paper has since retracted that story."
    ),
    "contradicted": (
        "Reports that {0} are false.|It is a myth that {0}.|{1}. This is not true.|Myth: {1}."
        "|It is not the case that {0}."
        "|A story went round last week. {1}. That turned out to be untrue.|Many wrongly believe that {0}."
        "|{1}. The statement is incorrect, according to the records.|One hoax was widely shared. {1}. "
        "It never happened."
        "|{1}. Correction: that was an error, and the opposite is the case.|{1}. Checks showed this claim to be false."
    ),
}
