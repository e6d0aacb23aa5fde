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


def html_message(id, speaker, content, zone=" UTC+03:00"):
    """With no speaker, it is joined to the one before."""
    time = START + timedelta(hours=3, minutes=id)
    return f"""
     <div class="message default clearfix{"" if speaker else " joined"}" id="message{id}">
      <div class="body">
       <div class="pull_right date details" title="{time:%d.%m.%Y %H:%M:%S}{zone}">\n{time:%H:%M}\n       </div>
       {f'<div class="from_name">{speaker} </div>' if speaker else ""}
       {content if content.startswith("<div") else f'<div class="text">{content}       </div>'}
      </div>
     </div>"""


def html_page(*messages):
    return f"""<!DOCTYPE html>
<html>
 <head><meta charset="utf-8"/><title>Exported Data</title></head>
 <body onload="CheckLocation();">
  <div class="page_wrap">
   <div class="page_header"><div class="content"><div class="text bold">\nWorkshop\n</div></div></div>
   <div class="page_body chat_page">
    <div class="history">
     <div class="message service" id="message-1"><div class="body details">14 March 2026</div></div>
     {"".join(messages)}
    </div>
   </div>
  </div>
 </body>
</html>""".encode()
