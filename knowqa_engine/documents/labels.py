"""Words that commonly name a column or a field. They settle what a table's layout and values leave in doubt."""

_ENGLISH = """
    # account action activity address age agency album amount animal answer applicant appointment area article assignee
    author balance bank benefit birth birthday book branch brand breed budget building buyer capacity capital category
    chair channel charge child city class client club coach code color colour comment comments company condition contact
    contacts contractor cost count country course currency customer date day days deadline definition delivery
    department deposit description destination details device diet director discount dish district doctor document drink
    driver due duration email employee end engineer equipment event example expiry extension fare fax feature fee field
    fine first flight floor food format frequency from full function game gender genre goods grade group guest hall
    height host hotel hours id information ingredient instructor invoice item items job key kind language last leader
    length lesson level licence license limit link location machine mail make manager manufacturer material meal meaning
    member menu method mobile model month name nationality no note notes number occupation of office option order
    organisation organiser organization organizer origin owner package parameter part participant partner passport
    password patient payment period person pet phone place plan plant player position postcode price priority product
    project property province pupil purpose qty quantity question rate rating reason recipient reference region remarks
    rent rep requirement resource responsible result role room route salary school score seat section seller sender
    serial service session setting shelf shift shop signature site size sku source speaker species sport staff start
    state station status step stock store street student subject sum supplier surname system table task tax teacher team
    tel telephone tenant term time title to tool topic town trainer tutor type unit units url user username value
    vehicle vendor venue version volume volunteer warehouse website week weight width winner year zone №
"""
_RUSSIAN = """
    автор адрес арендатор артикул банк блюдо бренд бюджет вагон вес вид владелец во водитель возврат возраст вопрос врач
    время выдан год город гость группа дата дежурный действие день диагноз директор длина договор документ должность
    доставка ед единица единицы жанр животное задача заказ заказчик зал занятие зарплата заявитель здание значение зона
    игрок изм имя инн инструмент исполнитель кабинет категория класс клиент кличка книга код кол количество команда
    комментарий комната компания контакт контакты кпп курс логин магазин марка маршрут материал машина менеджер
    мероприятие место месяц модель название назначение наименование наличие напиток начало номер оборудование объект
    объем объём огрн оклад окончание операция описание оплата организатор организация остаток ответ ответственный отдел
    отель отправитель отчество офис оценка параметр пароль паспорт пациент период план площадка площадь подпись
    подразделение позиция показатель покупатель пол полка получатель помещение порода поставщик почта предмет
    преподаватель примечание приоритет причина продавец продукт проект производитель работа раздел размер район растение
    регион результат рейс рождения роль руководитель сайт сервис система скидка склад смена состав сотрудник способ срок
    ставка станция статус стоимость страна студент сумма счет счёт тариф тел телефон тема термин тип товар тренер улица
    урок услуга устройство участник ученик учитель фамилия филиал фио формат характеристика хозяин цвет цена часть часы
    ширина школа этаж этап язык
"""

LABELS = frozenset((_ENGLISH + _RUSSIAN).split())
