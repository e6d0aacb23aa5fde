"""Plain statements and the questions that they answer."""

from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

FEES = "Membership costs 35 euros a month. Guests must sign the book at the front desk."
NEW_FEES = "Membership costs 48 euros a month. Guests must sign the book at the front desk."
FEE = "How much does membership cost?"
DRAWER = "The spare key is in the blue drawer."
SHED = "The spare key is in the garden shed."
KEY = "Where is the spare key?"
UNKNOWN = "Who won the regatta in Lisbon?"


def pdf(*pages):
    canvas = Canvas(file := BytesIO(), invariant=True)
    for text in pages:
        canvas.drawString(72, 500, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def texts(memory):
    return [fact.text for fact in memory.facts()]


def names(memory):
    return [document.name for document in memory.documents()]
