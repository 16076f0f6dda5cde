"""The ``example`` table: simulated, under names that a linguist can read."""

import numpy as np

from synheat.datasets.simulator import Simulation, blanks, evolve, labelled_simulated, plant, random_lineages
from synheat.table import UNKNOWN, Language, Parameter, Table

# ID, description, how often it is plus; then, if it is not free, what it follows, how, and how closely.
_PARAMETERS: tuple[tuple[str, str, float, tuple[str, str, float] | None], ...] = (
    ("ObjVerb", "object precedes verb", 0.5, None),
    ("Postpos", "has postpositions", 0.5, ("ObjVerb", "duplicate", 0.85)),
    ("Prepos", "has prepositions", 0.5, ("Postpos", "opposite", 0.95)),
    ("GenNoun", "genitive precedes noun", 0.5, ("Postpos", "duplicate", 0.8)),
    ("VerbAux", "verb precedes auxiliary", 0.4, ("ObjVerb", "duplicate", 0.85)),
    ("DefArt", "has a definite article", 0.55, None),
    ("IndefArt", "has an indefinite article", 0.3, ("DefArt", "duplicate", 0.75)),
    ("ArtNoun", "article precedes noun", 0.5, ("DefArt", "entailment", 1)),
    ("Dual", "marks dual number", 0.35, None),
    ("Plural", "marks plural number", 0.35, ("Dual", "implication", 1)),
    ("Gender", "nouns have gender", 0.45, None),
    ("AdjAgree", "adjectives agree in gender", 0.3, ("Gender", "duplicate", 0.95)),
    ("PronGender", "pronouns mark gender", 0.25, ("Gender", "implication", 0.97)),
    ("Case", "nouns mark case", 0.55, None),
    ("Ergative", "case marking is ergative", 0.4, ("Case", "entailment", 1)),
    ("FixedOrder", "constituent order is fixed", 0.5, ("Case", "opposite", 0.8)),
    ("WhFront", "question words are fronted", 0.4, None),
    ("WhInSitu", "question words stay in place", 0.6, ("WhFront", "opposite", 0.95)),
    ("ProDrop", "subject pronouns can be dropped", 0.6, None),
    ("Passive", "has a passive", 0.5, None),
    ("Copula", "predicate nouns need a copula", 0.5, None),
    ("Classifier", "has numeral classifiers", 0.3, None),
    ("Evidential", "marks evidentiality", 0.35, None),
    ("Clusivity", "has inclusive and exclusive 'we'", 0.4, None),
    ("SerialVerb", "has serial verbs", 0.35, None),
    ("Redup", "has productive reduplication", 0.65, None),
    ("NegTone", "negation by tone", 0.05, None),
    ("NegInfix", "negation by an infix", 0.05, None),
    ("Logophor", "has logophoric pronouns", 0.06, None),
    ("Antipassive", "has an antipassive", 0.07, None),
)
_ONSETS = ("B", "D", "F", "G", "H", "K", "L", "M", "N", "P", "R", "S", "T", "V", "W", "Z")
_STEMS = ("al", "em", "ir", "on", "uv", "ash", "eth", "ond")
_ENDINGS = ("a", "i", "u", "ese", "ek", "o")
_LANGUAGES, _FAMILIES = 160, 36


def example() -> Simulation:
    """160 invented languages in 36 families, by 30 parameters."""
    random = np.random.default_rng(0)
    lineages = random_lineages(_LANGUAGES, _FAMILIES, random)
    ids = [row[0] for row in _PARAMETERS]
    plus = np.array([row[2] for row in _PARAMETERS])
    cells = evolve(lineages, np.column_stack([1 - plus, plus]), 0.15, random)
    planted = []
    for j, (name, _, _, follows) in enumerate(_PARAMETERS):
        if follows:
            leader, kind, strength = follows
            cells[:, j] = plant(cells[:, ids.index(leader)], cells[:, j], kind, strength, random)
            planted.append((leader, name, kind))
    cells[blanks(cells.shape, 0.05, random)] = UNKNOWN

    stems = [onset + stem for onset in _ONSETS for stem in _STEMS]
    names = random.permutation([stem + ending for stem in stems for ending in _ENDINGS]).tolist()
    families = {f"F{k + 1}": f"{stem}ic" for k, stem in enumerate(random.permutation(stems))}
    languages = []
    for name, (root, *branches) in zip(names, lineages, strict=False):
        family = families[root]
        groups = [f"{family} {branch.removeprefix(root).upper()}" for branch in branches]
        languages.append(Language(name, lineage=(family, *groups)))
    parameters = tuple(Parameter(name, description=description) for name, description, _, _ in _PARAMETERS)
    return Simulation(labelled_simulated(Table(cells, tuple(languages), parameters), "example"), tuple(planted))
