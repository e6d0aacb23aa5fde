"""Russian words that take something back without a «не»."""

# Verbs that deny all that depends on them, and those that deny only a verb after them.
FORBIDDING = "нельзя запретить запрещать запрещаться запрещенный"
UNDOING = "отказаться отказываться перестать прекратить бросить забыть передумать невозможно"
CANCELLED = r"отмен(ил[аи]?|[её]н[аоы]?|яется|яются|илась|ился|а)|не состо[ия]тся"
CORRECTING = r"(ой,? |нет,? |сорри,? )*(точнее|вернее|то есть|поправка|опечатка)|(ой|тьфу)(?=,? (в |на )?\d)"
# What people put beside the right value after a slip.
SLIP = r"ой|упс|тьфу|нет|не \w+,? а|стоп|сорри|(извини|прости)(те)?|пардон|точнее|вернее|то есть|ошиб(ся|лась)|опечатка"
