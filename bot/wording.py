"""What the bot says besides answers, in English and Russian. It is plain text; `markup` escapes it."""

from knowqa_engine.wording import Phrase

MENU = {
    "ask": Phrase("ask a question", "задать вопрос"),
    "search": Phrase("find passages and facts", "найти фрагменты и факты"),
    "remember": Phrase("remember a fact", "запомнить факт"),
    "learn": Phrase("learn the file or message you reply to", "изучить файл или сообщение (в ответ на него)"),
    "docs": Phrase("list and delete documents", "документы: список и удаление"),
    "facts": Phrase("list and delete facts; add a word to filter", "факты: список, отбор по слову и удаление"),
    "forget": Phrase("forget one thing, or everything", "забыть что-то одно или всё"),
    "export": Phrase("get this chat's memory as a file", "выгрузить память чата в файл"),
    "pipeline": Phrase("choose how answers are found", "выбрать способ поиска ответов"),
    "timezone": Phrase("show or set this chat's time zone", "часовой пояс чата: узнать или задать"),
    "help": Phrase("what I can do", "что я умею"),
}
GROUP_MENU = {
    "listen": Phrase("remember what the group says; “off” stops it", "запоминать переписку группы; «off» выключает"),
    "optout": Phrase("do not remember my messages", "не запоминать мои сообщения"),
    "optin": Phrase("remember my messages again", "снова запоминать мои сообщения"),
}
ADMIN_MENU = {
    "chats": Phrase("approve chats, or withdraw approval", "разрешить чаты или отозвать доступ"),
    "library": Phrase("keep shared libraries", "общие библиотеки"),
    "attach": Phrase("attach a library to a chat", "подключить библиотеку к чату"),
    "detach": Phrase("detach a library", "отключить библиотеку"),
}

# Meeting
INTRO = Phrase(
    "Send me a document or tell me a fact, then ask about it. I answer with words from your own material and show "
    "where they came from.",
    "Пришлите документ или сообщите факт, а потом спрашивайте. Я отвечаю словами из ваших материалов и показываю "
    "источник.",
)
GROUP_INTRO = Phrase(
    "I keep one memory for this group and answer from it. Ask with /ask@{bot}, look for passages with /search@{bot}, "
    "tell me a fact with /remember@{bot}, or reply to a file or a message with /learn@{bot}. You can also reply to my "
    "messages.",
    "Я веду для этой группы общую память и отвечаю по ней. Спрашивайте через /ask@{bot}, ищите фрагменты через "
    "/search@{bot}, сообщайте факты через /remember@{bot} или ответьте на файл или сообщение командой /learn@{bot}. "
    "Можно и отвечать на мои сообщения.",
)
GROUP_UNHEARD = Phrase(
    "I store nothing else that is said here, unless an admin turns on /listen@{bot}.",
    "Остальную переписку я не сохраняю, пока администратор не включит /listen@{bot}.",
)
GROUP_PRIVACY = Phrase(
    "Privacy mode is on, so I do not see plain uploads or mentions. Make me an admin if you want those to work.",
    "Включён режим приватности: обычные файлы и упоминания я не вижу. Чтобы они работали, сделайте меня "
    "администратором.",
)
GROUP_SEES_ALL = Phrase(
    "Mentions work here too: write @{bot} in a message or in a file's caption.",
    "Здесь работают и упоминания: напишите @{bot} в сообщении или в подписи к файлу.",
)
SMALL_TALK = Phrase(
    "I'm here. Ask a question, tell me a fact or send a file.",
    "Я на связи. Задайте вопрос, сообщите факт или пришлите файл.",
)

# Answers
DONT_KNOW = Phrase("I don't know.", "Не знаю.")
EMPTY_MEMORY = Phrase(
    "I don't know: my memory of this chat is empty. Send a document or tell me a fact first.",
    "Не знаю: память этого чата пуста. Сначала пришлите документ или сообщите факт.",
)
WHY = Phrase("Why?", "Почему?")
OTHERS = Phrase("Other answers", "Другие ответы")
WRONG = Phrase("Wrong", "Неверно")
WRONG_PROMPT = Phrase("{name}, reply with the right answer to:", "{name}, напишите в ответ, как правильно:")
WRONG_REPORTED = Phrase(
    "That answer came from a shared library, so the bot's admin now sees the question. A reply stays in this chat.",
    "Этот ответ взят из общей библиотеки, поэтому вопрос увидит администратор бота. Ваш ответ останется в этом чате.",
)
ANSWER_TAKEN = Phrase("Thank you. I have remembered the right answer.", "Спасибо. Я запомнил правильный ответ.")
PRESS_WRONG = Phrase(
    "I asked someone else. To correct the answer, press Wrong under it yourself.",
    "Я спрашивал другого участника. Чтобы исправить ответ, сами нажмите под ним «Неверно».",
)
ASKER_ONLY = Phrase(
    "This question is about the one who asked it, so only they can correct it. Tell me the fact with /remember.",
    "Это вопрос о самом спросившем, и исправить ответ может только он. Сообщить факт можно через /remember.",
)
REACHES_ADMIN = Phrase(
    "This chat uses a shared library, so the bot's admin sees the questions that I cannot answer, "
    "and those whose answer from it you mark Wrong.",
    "К чату подключена общая библиотека, поэтому вопросы, на которые я не ответил, видит администратор бота. "
    "Видит он и те, где ответ из неё отмечен как неверный.",
)
ALTERNATIVES = Phrase("Less likely answers:", "Менее вероятные ответы:")
NO_ALTERNATIVES = Phrase("There are no other answers.", "Других ответов нет.")
CHANGED = Phrase("My answer has changed since then:", "С тех пор мой ответ изменился:")
QUESTION_GONE = Phrase("I can no longer see the question. Ask it again.", "Я больше не вижу вопрос. Задайте его снова.")
ASK_PROMPT = Phrase("What is your question?", "Какой у вас вопрос?")
SEARCH_PROMPT = Phrase("What should I search for?", "Что найти?")
FOUND = Phrase("The closest passages, best first:", "Ближайшие фрагменты, начиная с лучшего:")
PIPELINE = Phrase(
    "This chat's pipeline is {name}. auto chooses for each question; knowledgebot reasons over facts and reads "
    "passages; brain2text composes the answer from units of meaning.",
    "Способ поиска в этом чате: {name}. auto выбирает для каждого вопроса; knowledgebot рассуждает по фактам и читает "
    "фрагменты; brain2text собирает ответ из смысловых единиц.",
)

# Facts
REMEMBERED = Phrase("Remembered.", "Запомнил.")
ALREADY_TOLD = Phrase("I already remember that.", "Это я уже помню.")
CORRECTED = Phrase("Corrected.", "Исправил.")
ADDRESS_KEPT = Phrase(
    "I have kept only the address: I do not open links. To ask about the page, send it to me as a file.",
    "Я сохранил только адрес: ссылки я не открываю. Чтобы спрашивать о странице, пришлите её файлом.",
)
SAVE = Phrase("Save", "Сохранить")
SAVE_HOW = Phrase("If you meant me to remember this, press Save.", "Если это нужно запомнить, нажмите «Сохранить».")
SAVE_CAPTION_HOW = Phrase(
    "To have me remember the caption too, press Save.", "Чтобы я запомнил и подпись, нажмите «Сохранить»."
)
MESSAGE_GONE = Phrase(
    "I can no longer see the message. Send it again.", "Я больше не вижу сообщение. Пришлите его снова."
)
WRITER_ONLY = Phrase("Only the person who wrote this can save it.", "Сохранить это может только автор.")
UNDO = Phrase("Undo", "Отменить")
REMEMBER_PROMPT = Phrase(
    "What should I remember? Reply with a fact or a file.", "Что запомнить? Ответьте фактом или файлом."
)

# Files and voice
READING = Phrase("Reading {name}…", "Читаю {name}…")
LEARNED = Phrase("Learned {name} ({size}).", "Изучил {name} ({size}).")
LEARNED_CHAT = Phrase(
    "Learned the chat history in {name}. New messages: {count:,}. A later export adds only what is new; "
    "/docs removes it.",
    "Изучил историю чата из {name}. Новых сообщений: {count}. Следующая выгрузка добавит только новое; удалить историю "
    "можно в /docs.",
)
ALREADY_KNOWN = Phrase("I already have {name} ({size}).", "{name} у меня уже есть ({size}).")
PAGES = Phrase("{count} p.", "{count} с.")
CHARS = Phrase("{count:,} characters", "{count} зн.")
WARNING = Phrase("Note: {text}", "Обратите внимание: {text}")
EARLIER_KEPT = Phrase(
    "Your earlier file of this name is kept too, unless you replace it.",
    "Ваш прежний файл с таким именем тоже остаётся, если вы его не замените.",
)
REPLACE = Phrase("Replace the old {name}", "Заменить прежний {name}")
REPLACED = Phrase("Replaced the old {name}.", "Прежний {name} заменён.")
UPLOADER_ONLY = Phrase(
    "Only the person who sent this file can replace it.", "Заменить файл может только его отправитель."
)
TOO_BIG = Phrase(
    "{name} is over the limit of {limit} MB. Split it and send the parts.",
    "{name} больше {limit} МБ. Разделите файл и пришлите по частям.",
)
FILE_GONE = Phrase(
    "Telegram would not give me {name}. Send it again.", "Telegram не отдал мне {name}. Пришлите ещё раз."
)
NO_SHARED_DISK = Phrase(
    "I cannot read {name}: the local Bot API server keeps files on a disk that I cannot read. The bot's owner must "
    "give me that server's folder, at the same path.",
    "Не могу прочитать {name}: локальный сервер Bot API хранит файлы на диске, который мне недоступен. Владельцу бота "
    "нужно открыть мне папку этого сервера по тому же пути.",
)
UNSUPPORTED = Phrase(
    "I can read text, documents, photos of text and voice notes, but not this.",
    "Я понимаю текст, документы, фотографии текста и голосовые сообщения, а это — нет.",
)
NO_VOICE = Phrase(
    "Voice notes are off here, so please type it. The owner can turn them on with the extra “voice”.",
    "Голосовые сообщения выключены, напишите текстом. Владелец может включить их, установив дополнение «voice».",
)
NOTHING_HEARD = Phrase("I heard no words in that.", "Я не расслышал ни слова.")

# Listing and forgetting
DOCUMENTS = Phrase("Documents: {count}", "Документов: {count}")
FACTS = Phrase("Facts: {count}", "Фактов: {count}")
NO_DOCUMENTS = Phrase("No documents.", "Документов нет.")
NO_FACTS = Phrase("No facts.", "Фактов нет.")
NO_SUCH_FACTS = Phrase("No fact has those words.", "Фактов с такими словами нет.")
FORGOTTEN = Phrase("Forgotten.", "Забыл.")
FORGET_MINE = Phrase("Forget all my messages", "Забыть все мои сообщения")
FORGET_MINE_HOW = Phrase(
    "The button removes all your messages from my memory of this chat. This cannot be undone.",
    "Кнопка удалит из памяти этого чата все ваши сообщения. Отменить это нельзя.",
)
MINE_FORGOTTEN = Phrase("{name}, I have forgotten your messages: {count}.", "{name}, я забыл ваши сообщения: {count}.")
FORGET_HOW = Phrase(
    "To forget one thing, reply to it with /forget, or add its number, some of its words or a file's name. "
    "/docs and /facts have delete buttons too.",
    "Чтобы забыть что-то одно, ответьте на это командой /forget или допишите его номер, слова из него или имя файла. "
    "Кнопки удаления есть и в /docs и /facts.",
)
NO_MATCH = Phrase("I have nothing like that. See /facts and /docs.", "Ничего такого у меня нет. См. /facts и /docs.")
GONE = Phrase("That is no longer in my memory.", "Этого уже нет в памяти.")
STILL_SHARED = Phrase(
    "Your copy is withdrawn. The document stays, because someone else added it too.",
    "Ваша копия отозвана. Документ остаётся: его добавил и кто-то ещё.",
)
WIPE = Phrase("Forget everything…", "Забыть всё…")
WIPE_CONFIRM = Phrase(
    "Forget every document and fact of this chat? This cannot be undone.",
    "Забыть все документы и факты этого чата? Отменить это нельзя.",
)
WIPE_YES = Phrase("Yes, forget everything", "Да, забыть всё")
WIPED = Phrase("I have forgotten everything.", "Я всё забыл.")
CANCEL = Phrase("Cancel", "Отмена")
CANCELLED = Phrase("Nothing was deleted.", "Ничего не удалено.")
GROUP_ADMINS_ONLY = Phrase(
    "Only this group's admins can delete what others added.",
    "Удалять чужое могут только администраторы группы.",
)
ADMINS_HIDDEN = Phrase(
    "Only this group's admins can do that, and Telegram does not tell me who they are. "
    "Make me an admin, then try again.",
    "Это могут только администраторы группы, а Telegram не говорит мне, кто они. Сделайте меня администратором и "
    "повторите.",
)
EXPORT_TOO_BIG = Phrase(
    "The export is too big for Telegram. The owner can export the memory {memory} on the server.",
    "Выгрузка слишком велика для Telegram. Владелец может выгрузить память {memory} на сервере.",
)

# A chat's settings
ADMINS_SET = Phrase("Only this group's admins can change that.", "Менять это могут только администраторы группы.")
TIMEZONE = Phrase(
    "This chat's time zone is {zone}, where it is {now:%H:%M} now. To change it, add a zone or its city: "
    "/timezone Europe/Berlin.",
    "Часовой пояс этого чата — {zone}, там сейчас {now:%H:%M}. Чтобы сменить его, допишите пояс или его город "
    "латиницей: /timezone Europe/Moscow.",
)
NO_TIMEZONE = Phrase(
    "I don't know that time zone. Name one such as Europe/Berlin or America/New_York.",
    "Такого часового пояса я не знаю. Напишите, например, Europe/Moscow или Asia/Almaty.",
)
GROUPS_ONLY = Phrase("That works only in a group.", "Это работает только в группе.")
LISTEN_HOW = Phrase("Send /listen@{bot} on or /listen@{bot} off.", "Напишите /listen@{bot} on или /listen@{bot} off.")
CANNOT_LISTEN = Phrase(
    "Privacy mode hides this group's messages from me. Make me an admin, then send the command again.",
    "Режим приватности скрывает от меня сообщения группы. Сделайте меня администратором и повторите команду.",
)
LISTENING = Phrase(
    "I am listening: I remember the messages written in this group, without replying, and any member can ask me about "
    "them. Telegram never tells me that a message was deleted, so to remove one, reply to it with /forget@{bot}. "
    "With /optout@{bot} I leave out your messages and offer to forget those I have. An admin can stop me with "
    "/listen@{bot} off.",
    "Я слушаю: запоминаю сообщения этой группы, не отвечая на них, и любой участник может о них спросить. Telegram не "
    "сообщает мне об удалении сообщений, поэтому, чтобы убрать одно из памяти, ответьте на него командой "
    "/forget@{bot}. После /optout@{bot} я перестану запоминать ваши сообщения и предложу забыть прежние. "
    "Администратор может выключить это: /listen@{bot} off.",
)
NOT_LISTENING = Phrase(
    "I am not listening. What I have heard stays until you remove it: see /facts@{bot} and /forget@{bot}.",
    "Я не слушаю. Услышанное раньше остаётся, пока вы его не удалите: см. /facts@{bot} и /forget@{bot}.",
)
TOO_FULL_TO_LISTEN = Phrase(
    "This chat's memory is full, so I have stopped listening. Delete something, then send /listen@{bot} again.",
    "Память этого чата заполнена, и я перестал слушать. Удалите что-нибудь и снова отправьте /listen@{bot}.",
)
OPTED_OUT = Phrase(
    "{name}, I will remember only what you tell me yourself. /optin@{bot} takes that back. The button removes your "
    "earlier messages for good.",
    "{name}, я буду запоминать только то, что вы сами мне скажете. Вернуть как было: /optin@{bot}. Кнопка насовсем "
    "удалит ваши прежние сообщения.",
)
OPTED_IN = Phrase(
    "{name}, I will remember your messages whenever I listen to this group.",
    "{name}, я буду запоминать ваши сообщения, когда слушаю эту группу.",
)
WITHHELD = Phrase(
    "The writer of that message has asked me not to remember their words.",
    "Автор этого сообщения просил не запоминать его слова.",
)

# Access
CLOSED = Phrase(
    "Sorry, this is a private bot. It works here only if its owner approves this chat (id {id}).",
    "Извините, это закрытый бот. Он заработает здесь, только если владелец разрешит этот чат (id {id}).",
)
BAD_CODE = Phrase(
    "That code is wrong or already used. Send it in a private chat, as the bot printed it.",
    "Код неверен или уже использован. Пришлите его в личном чате, как его вывел бот.",
)
CLAIMED = Phrase(
    "You are now my owner. I will ask you before I serve any other chat.",
    "Теперь вы мой владелец. Прежде чем работать в другом чате, я спрошу вас.",
)
REQUEST = Phrase("{title} (id {id}) asks to use the bot.", "{title} (id {id}) просит доступ к боту.")
APPROVE = Phrase("Approve", "Разрешить")
DENY = Phrase("Deny", "Отклонить")
WITHDRAW = Phrase("Withdraw", "Отозвать")
APPROVED = Phrase("{title} (id {id}) may use the bot.", "{title} (id {id}): доступ разрешён.")
DENIED = Phrase("{title} (id {id}) may not use the bot.", "{title} (id {id}): доступ закрыт.")
LET_IN = Phrase("The owner has approved this chat.", "Владелец разрешил этот чат.")
ADMIN_STAYS = Phrase("That is an admin's own chat, so it stays.", "Это чат администратора, он остаётся.")
CHATS = Phrase("Chats: {count}", "Чатов: {count}")
STANDINGS = {
    "member": Phrase("served", "разрешён"),
    "guest": Phrase("guest", "гость"),
    "requested": Phrase("waiting", "ждёт решения"),
    "denied": Phrase("denied", "закрыт"),
}
NO_CHAT = Phrase("I know no chat {id}. See /chats.", "Я не знаю чата {id}. См. /chats.")
BOT_ADMINS_ONLY = Phrase("Only the bot's admins can do that.", "Это могут только администраторы бота.")
PRIVATE_ONLY = Phrase("Send that to me in a private chat.", "Пришлите это мне в личном чате.")
SLOW_DOWN = Phrase(
    "Too many messages: I skipped this one. Send it again in a minute.",
    "Слишком много сообщений: это я пропустил. Повторите через минуту.",
)
OVER_QUOTA = Phrase(
    "That would take this chat past its quota of {limit:,} characters. Delete something in /docs or /facts.",
    "Так чат превысит квоту в {limit} знаков. Удалите что-нибудь в /docs или /facts.",
)

# Libraries
LIBRARY_HOW = Phrase(
    "To add a file to a library, put /library NAME in its caption or in a reply to it. A new name is one word. "
    "/library NAME alone lists its documents. /attach NAME and /detach NAME act on this chat, or on the one whose id "
    "you add.",
    "Чтобы добавить файл в библиотеку, напишите /library ИМЯ в подписи или в ответ на него. Новое имя — одно слово. "
    "Просто /library ИМЯ покажет её документы. /attach ИМЯ и /detach ИМЯ действуют на этот чат или на тот, чей id "
    "вы допишете.",
)
NO_LIBRARY = Phrase("There is no library {name}. See /library.", "Библиотеки {name} нет. См. /library.")
ATTACHED = Phrase(
    "The library {name} is attached. The chat's unanswered questions now reach the bot's admin.",
    "Библиотека {name} подключена. Вопросы чата, оставшиеся без ответа, теперь видит администратор бота.",
)
DETACHED = Phrase("The library {name} is detached.", "Библиотека {name} отключена.")

# Failures
REFUSED = Phrase("That did not work. {reason}", "Не получилось. Причина (по-английски): {reason}")
UNKNOWN_COMMAND = Phrase("I don't know that command. See /help.", "Такой команды нет. См. /help.")
STALE_BUTTON = Phrase("This button no longer works.", "Эта кнопка больше не работает.")
OUTAGE = Phrase(
    "My memory is unavailable just now. I have kept your message and will handle it as soon as I can.",
    "Память сейчас недоступна. Я сохранил ваше сообщение и обработаю его, как только смогу.",
)
FAILED = Phrase(
    "Something went wrong, and I could not finish that. Please try again.",
    "Что-то пошло не так, и я не смог это закончить. Попробуйте ещё раз.",
)
