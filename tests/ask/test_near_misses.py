"""Identifiers, clause numbers, years, names and typos, through the engine."""

import pytest

VALVES = {
    "valves.txt": "Valve PV-30 is serviced by Corin. Valve PV-45 is serviced by Mabel. Valve SV-60 is serviced by Otto."
}
CLAUSES = {"clauses.txt": "Clause 3.5 sets a fine of 200 euros. Clause 7.1 sets a fine of 900 euros."}
NOTICES = {
    f"notice-{number}.md": f"This price notice applies to the year {year}.\n\n## Parking\n\n"
    f"A parking permit costs {permit} pounds.\n\n## Waste\n\nGarden waste collection costs {waste} pounds."
    for number, year, permit, waste in ((1, 2025, 110, 48), (2, 2026, 135, 55))
}
POLICIES = {
    f"policy-{name}.md": f"# Travel policy {year}\n\n## Meals\n\nThe daily meal allowance is {meals} euros."
    for name, year, meals in (("a", 2024, 28), ("b", 2026, 36))
}
CONTRACT = {
    "contract.md": "# 2. Money\n## 2.1 Deposit\nA deposit of 500 pounds is due on signing.\n"
    "## 2.2 Late payment\nLate invoices carry interest of 4 percent.\n# 3. Termination\nEither side may end it."
}
COWORKING = {
    "coworking.md": "# Coworking\n\nMembership costs 120 euros a month. The receptionist is Dana Whitlock. Paid time "
    "off (PTO) must be approved by the team lead.\n\nEmployees get 25 days of paid time off."
}
ORDERS = {"orders.csv": "Order,Status,Courier\nAB-1001,shipped,Swift\nAB-1002,cancelled,Relay\nCD-1001,delayed,Kite"}
HOLIDAY = {"leave.txt": "Employees get 25 days of holiday a year."}
STANDS = {"стенды.txt": "Стенд К-12 обслуживает Ирина. Стенд М-15 обслуживает Олег."}


@pytest.mark.parametrize(
    ("files", "question", "expected"),
    [
        (VALVES, "Who services valve PV-45?", "Mabel"),
        (VALVES, "Who services valve SV-30?", None),
        (STANDS, "Кто обслуживает стенд м15?", "Олег"),
        (STANDS, "Кто обслуживает стенд М-12?", None),
        (CLAUSES, "What fine does clause 7.1 set?", "900"),
        (CLAUSES, "What fine does clause 1.7 set?", None),
        (CONTRACT, "What does section 2.2 say?", "4 percent"),
        (NOTICES, "How much does a parking permit cost in 2025?", "110"),
        (NOTICES, "How much does a parking permit cost?", "135"),
        (POLICIES, "What is the daily meal allowance in 2024?", "28"),
        (POLICIES, "What is the daily meal allowance in 2021?", None),
        (ORDERS, "What is the status of AB1002?", "cancelled"),
        (ORDERS, "What is the status of CD-1002?", None),
        (COWORKING, "How much does membrship cost?", "120"),
        (COWORKING, "how many days of pto do I get", "25"),
        (HOLIDAY, "How many days of sick leave do employees get?", None),
    ],
)
def test_the_answer_is_about_the_very_thing_asked(memory, files, question, expected):
    for name, text in files.items():
        memory.add_bytes(text.encode(), name)
    answer = memory.ask(question)
    assert expected in (answer.text or "") if expected else answer.text is None
