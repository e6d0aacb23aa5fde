"""Chat exports as the messengers write them."""

import json
from datetime import UTC, datetime, timedelta

START = datetime(2026, 3, 14, 9, 0, tzinfo=UTC)
IDS = {"Anna": 11, "Ben": 12, "Ольга": 13}


def message(id, speaker, text, **others):
    time = START + timedelta(minutes=id)
    sender = {"from": speaker, "from_id": f"user{IDS[speaker]}"}
    dates = {"date": f"{time + timedelta(hours=3):%Y-%m-%dT%H:%M:%S}", "date_unixtime": f"{time.timestamp():.0f}"}
    return {"id": id, "type": "message", **dates, **sender, "text": text, **others}


def telegram(*messages, id=777, type="private_supergroup"):
    chat = {"name": "Workshop", "type": type, "id": id, "messages": messages}
    return json.dumps(chat, ensure_ascii=False, indent=1).encode()


def android(lines, start=START):
    stamped = (f"{start + timedelta(minutes=at):%d/%m/%Y, %H:%M} - {line}\n" for at, line in enumerate(lines))
    return "".join(stamped).encode()


def ios(lines, start=START):
    stamped = (f"[{start + timedelta(minutes=at):%d.%m.%Y, %H:%M}:17] {line}\r\n" for at, line in enumerate(lines))
    return "".join(stamped).encode()
