"""How English names days and periods. Patterns are matched without regard to case."""

MONTHS = "January February March April May June July August September October November December".split()
MONTHS_OF_A_DAY = MONTHS
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()

MONTH_PATTERNS = (
    *"jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)?".split(),
    *"sept?(?:ember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?".split(),
)
# "Sat" and "sun" are other words too.
WEEKDAY_PATTERNS = "mon(?:day)? tues?(?:day)? wed(?:nesday|s)? thu(?:rs?(?:day)?)? fri(?:day)? saturday sunday".split()

# Days from today.
DAYS = {
    "(?:the )?day before yesterday": -2,
    "(?:the )?day after tomorrow": 2,
    "yesterday|last night": -1,
    "(?:earlier |later )?today|tonight|this (?:morning|afternoon|evening)": 0,
    "tomorrow|tmrw?": 1,
}
SHIFTS = {"last|(?:this|the) past": -1, "this(?: coming)?": 0, "next": 1}
UNITS = {"days?": "day", "weekend": "weekend", "weeks?": "week", "months?": "month", "years?": "year"}
COUNTS = {
    "an?|one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
}

AGO, AHEAD = "{amount} ago", "in {amount}"
ORDINAL = "(?:st|nd|rd|th)?(?: of)?"
PREPOSITIONS = "on|in|during|over"
# They depend on the day of saying, and name no exact one.
VAGUE = (
    r"(?:a )?(?:few|couple(?: of)?|while|several)(?: \w+)? (?:ago|back)|recently|the other (?:day|night|week)"
    r"|(?:last|next|this) (?:spring|summer|autumn|fall|winter)|soon"
)
HABITUAL = r"\b(?:every|each|usually|always|weekly)\b"

TODAY = "today"
WEEKS = {-1: "the week before {}", 0: "the week of {}", 1: "the week after {}"}
WEEKEND, AROUND, AS_OF = "the weekend of {}", "around {}", "{}, as of {}"
