"""English words that take something back without a "not"."""

# Verbs that deny all that depends on them, and those that deny only a verb after them.
FORBIDDING = "forbid prohibit ban disallow"
UNDOING = "refuse fail stop quit cease decline forget deny unable impossible"
CANCELLED = r"cancel+ed|called off|scrapped|(is|are|['’]s) off(?! \w)"
CORRECTING = r"(oh |no,? |sorry,? |oops,? )*(i meant?|correction|make that|scratch that|typo|or rather)|\*(?=\w+$)"
# What people put beside the right value after a slip.
SLIP = r"sorry|oops|whoops|no|nope|wait|actually|(or )?rather|i meant?|make (that|it)|my (bad|mistake)|typo"
