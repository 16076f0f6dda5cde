"""The roles that column headings name, such as ``family`` or ``latitude``."""

import re
from functools import lru_cache

from synheat.io.spellings import folded

LEVELS = ("stock", "family", "subfamily", "branch", "genus", "subgroup")
"""The roles that name a language's groups, widest first."""
NAMING = ("id", "name", "label", "glottocode", "iso")
"""The roles by which a language can be known."""
CORNER = (*NAMING, "parameter")
"""The roles of a heading that stands over the rows' names."""
FACTS = (*LEVELS, "lineage", "familyid", "area", "latitude", "longitude", "coordinates")
"""The roles that describe a language, beside the numbered levels ``level01``, ``level02`` and so on."""
GLOTTOCODE = re.compile(r"[a-z0-9]{4}\d{4}")
_STEPS = tuple(map(re.compile, (">", "→", "/", ";", r"\|", r"\\", ":", " [-–—] ", r"[,()]")))

_LANGUAGE = r"(language|lang|lg|variety|dialect|doculect|lect|taxon|taxa|sprache|langue|lingua|lengua|idioma)s?"
_PATTERNS = {
    "id": rf"({_LANGUAGE}|wals)?(id|code)",
    "name": rf"{_LANGUAGE}(name)?|varieties|name|languagevariety",
    "label": r"label|abbr|abbrev|abbreviation",
    "glottocode": r"glotto(log)?(code|id)?s?",
    "iso": r"iso(639)?(p?[123])?(code)?s?",
    "stock": r"toplevel(family)?|topfamily|macrofamily|stock|phylum",
    "family": rf"({_LANGUAGE}|glottolog|wals)?(fam|family|(sprach)?families?|famille|famig?lia)(name)?",
    "familyid": r"family(level)?id",
    "level": r"((sub)?(family|group)(level)?|branch|clade|(classification|lineage|taxonomy)(level)?|level)\d{1,2}",
    "subfamily": r"subfamily",
    "branch": r"(major)?branch",
    "genus": r"genus",
    "subgroup": rf"({_LANGUAGE}|sub)?group|subbranch",
    "lineage": r"lineage|genealogy|ancestors|(genetic|genealogical)?(classification|affiliation)",
    "area": r"(macro|linguistic|geographic|geographical)?(area|region)|continent",
    "latitude": r"(decimal)?lat(itude)?(dd|deg|degrees)?|pointy|ycoord(inate)?",
    "longitude": r"(decimal)?(lon|long|lng|longitude)(dd|deg|degrees)?|pointx|xcoord(inate)?",
    "coordinates": r"latlong?|coordinates|coords",
    "parameter": r"(parameter|param|feature|character|property|variable|trait)s?(id|name|code)?",
    "value": r"value|val|state|setting|answer|response|judge?ment",
    "description": r"description|definition",
    "total": r"(grand|sub|row|column)?(total|sum|count|mean|average|percent|percentage|coverage)s?",
    "aside": r"(note|comment|remark|source|reference|citation|example|author|coder|contributor|speaker|informant)s?"
    r"(id|\d+)?|(my|other|further|general)(notes|comments)|refs?|pages?|url|link|date|year|updated|countr(y|ies)(codes?|ids?)?"
    r"|location|population|bibliography|provenance|timestamp|languagelevelid",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _PATTERNS.items()))
NOTES = re.compile(r"(^|[\W_])(note|comment|remark|source|reference|citation|example)s?($|[\W_\d])", re.IGNORECASE)
"""Found in a heading that may stand over remarks, such as ``Notes on tone``."""
ABOUT = re.compile(
    r"((sub|data|feature|parameter) ?)?(domain|category|type|class|section|topic|module|chapter|question|item|gloss"
    r"|meaning|explanation|weight)s?",
    re.IGNORECASE,
)
"""A heading over what is said of each parameter. It could name a parameter, but no language."""
_TOTAL = re.compile(r"((grand|sub|row|column)[ -]?)?totals?($| ?[(:]| )", re.IGNORECASE)
_REMARK = re.compile(r"[*#†©].*|```.*|.*[:=] .*|(\S+ ){5}.*|(notes?|sources?|legend|key):?", re.IGNORECASE)


def is_fact(one: str) -> bool:
    """Whether a role describes a language's descent or place."""
    return one in FACTS or one.startswith("level")


def steps(path: str) -> list[str]:
    """The groups in a lineage, widest first.

    >>> steps("Uralic > Finnic, North"), steps("Uralic (Finnic)")
    (['Uralic', 'Finnic, North'], ['Uralic', 'Finnic'])
    """
    groups = next((mark.split(path) for mark in _STEPS if mark.search(path)), [path])
    return list(filter(None, map(str.strip, groups)))


def is_total(text: str) -> bool:
    """Whether a heading or a row's name says that it adds up the others."""
    return bool(_TOTAL.match(text))


def is_remark(text: str) -> bool:
    """Whether text that stands where a name would is a footnote or a comment instead.

    >>> is_remark("Source: field notes"), is_remark("San Dionisio Ocotepec Zapotec")
    (True, False)
    """
    return bool(_REMARK.fullmatch(text[:200]))


@lru_cache(maxsize=4096)
def role(heading: str) -> str:
    """The role that a heading names, or nothing.

    >>> role("ISO 639-3 Code"), role("Latitude (N)"), role("Subgroup 2"), role("Case")
    ('iso', 'latitude', 'level02', '')
    """
    if len(heading) > 60:
        return ""
    found = _ROLE.fullmatch(re.sub(r"\(.*\)|[\W_]", "", folded(heading)))
    if found and found.lastgroup == "level":
        return f"level{int(re.sub('[a-z]', '', found[0])):02}"
    return (found and found.lastgroup) or ""
