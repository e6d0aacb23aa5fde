"""How English questions ask for a table's cell or for instructions."""

HOW_TO = r"""
    \bhow\ (to|(do|does|can|could|should|would|may)\ (i|we|you|one))\b
  | \b(steps|instructions|procedure|way)\ (to|for)\b
  | \bwhat\ (to|(do|should|must|can)\ (i|we)(\ need\ to|\ have\ to)?)\ do\b
"""

PURPOSE = r"(To|In order to|If you (want|need|wish) to|You can) "

# What each way of asking wants, and the column names that hold it.
WANTS = {
    r"\bhow much\b": "price amount",
    r"\bhow many\b": "quantity",
    r"\bhow old\b": "age",
    r"\bhow long\b": "duration length",
    r"\bwhen\b|\bwhat time\b": "date time day deadline due hours year",
    r"\bwhere\b": "location place address room city office venue",
    r"\bwho\b": "name person employee owner responsible",
    r"\bwhy\b": "reason cause",
}

# Each line is words that a question and a column or a heading use for one another.
SYNONYMS = """
    price cost fee charge fare expensive usd eur
    quantity qty stock count left
    phone telephone tel
    salary pay wage earn
    weight weigh mass
    delete remove uninstall erase
    change modify edit
    create make
    find locate search
    show list display see view
    start launch run begin
    configure setup set
    update upgrade
    get obtain download
    reset recover restore
    contact reach
"""

# Words that a question can do without.
FILLERS = "please tell know need want exactly currently now just also number value per each some any own perform"

# Words that turn a title into its opposite.
REVERSALS = "not no off out without"

# A question in which the word after the subject is a verb.
VERB_FOLLOWS = r"\b(do|does|did)\b"
