"""English closed-class words."""

STOP_WORDS = frozenset(
    """
    a an the this that these those i me my we us our you your he him his she her it its they them their
    am is are was were be been being do does did has have had will would shall should can could may might must
    of in on at to for from by with as into about than and or but if so there s t d ll re ve m
    what which who whom whose when where why how many much
    """.split()
)

# A full stop after one of these does not end a sentence.
ABBREVIATIONS = frozenset(
    """
    mr mrs ms dr prof st mt ft gen col lt sgt capt rev hon gov sen rep jr sr vs v cf fig figs eq vol pp p ch sec
    approx ca c e.g i.e u.s u.k u.n al dept
    """.split()
)
