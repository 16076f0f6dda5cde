"""The groups and numbers that Ortegaray, Berwick and Marcolli print, under the IDs of our tables."""


def _names(text: str) -> tuple[str, ...]:
    return tuple(sorted(text.split()))


_FIRST, _SECOND = "BAT CCN DMG GBC GCO GST IBC NTD TCL", "EZ2 FGC FGT GSI HMP NOC NOO"
_FIRST_15 = f"{_FIRST} ACM ADI AER AFM AGS DMP FIN GEI GFN HGI NPA"
_SECOND_15, _THIRD_15 = f"{_SECOND} DIN EZ1 NOD NPP TDL", "AST FGM FGN FGP FNN FSN TPL"

COMPONENTS = {
    8: {"first": _names(_FIRST), "second": _names(_SECOND)},
    15: {"first": _names(_FIRST_15), "second": _names(_SECOND_15), "third": _names(_THIRD_15)},
    22: {
        "first": _names(f"{_FIRST_15} DNN DOA EM1 FVP GFS NGO TAD"),
        "second": _names(f"{_SECOND_15} DCN DOR DPN DPQ GAL GCN GFO GUN NM1 NM2 NOA NOE"),
        "third": _names(f"{_THIRD_15} FFS FGG FSP PGO"),
    },
}
"""Of Longobardi's parameters, at each epsilon."""
SIZES = {8: (9, 7, 5, 2, 2), 15: (20, 12, 7), 22: (27, 24, 11)}
DEGREES = (
    (8, {"TCL": 6, "GST": 6, "IBC": 6, "GBC": 4, "GCO": 4, "BAT": 3, "DMG": 3, "NTD": 3, "CCN": 1}),
    (8, {"FGT": 4, "NOC": 4}),
    (22, {"GFS": 1, "NGO": 2, "DOA": 2, "DNN": 2, "FVP": 2, "TAD": 3}),
)
LONGOBARDI_HUBS = ((1, "FGM"), (2, "AST"), (2, "CGB"), (2, "FGP"), (2, "TPL"))

NEGATION = ("Neg 06", "Neg 07", "Neg 08", "Neg 09", "Neg 10")
CLIQUES = {15: NEGATION[1:], 22: NEGATION}
NUMERALS = ("N2 09", "N2 10", "N2 11")
PAIRS = (("04", "06"), ("N2 01", "N2 03"), ("Neg 11", "Neg 12"), ("Neg 13", "Neg 14"), ("V2 01", "V2 02"))
SUBJECT_VERB, VERB_OBJECT, POSSESSOR_NOUN = "01", "03", "19"
OUTER_EDGES = (
    ("Q08", "Neg 09"),
    ("N2 06", "10"),
    ("04", "10"),
    ("05", "Neg 08"),
    ("Order N3 01", "18"),
    ("Order N3 07", "18"),
)
"""In SSWL at n = 1, the edges of the tree that do not touch its hub."""
SSWL_DEGREES = {"19": 5, "Order N3 02": 4, "C 01": 4, "09": 4, "A 03": 3, "15": 3, "22": 3}

FITS = {
    "SSWL": {"A": 0.3359, "H": 47.953, "sigma": 33.35, "V": 0.0541},
    "Longobardi": {"A": 0.4025, "H": 18.2832, "sigma": 18.504, "V": 0.02934},
}
"""Tables 1 and 2."""
