"""Words that commonly name a column or a field. They settle what a table's layout and values leave in doubt."""

_ENGLISH = """
    account action activity address age amount answer applicant area article assignee author balance bank birth birthday
    branch brand breed budget capacity category city class client code color colour comment comments company condition
    contact contacts cost count country course currency customer date day days deadline definition delivery department
    deposit description destination details discount dish due duration email employee end event example expiry extension
    fare fax feature fee field first floor format frequency from full function gender goods grade group guest height
    hours id information invoice item items job key kind language last length level limit link location mail make
    manager manufacturer material meaning member method mobile model month name nationality no note notes number
    occupation of option order organisation organization organiser organizer owner parameter part participant passport
    password payment period person phone place plan position postcode price priority product project property purpose
    qty quantity question rate rating reason reference region remarks responsible result role room route salary score
    section serial service setting shift signature site size sku source speaker species staff start status stock street
    student subject sum supplier surname task tax teacher team tel telephone tenant term time title to topic town tutor
    type unit units url user username value vendor venue version volume website week weight width year # №
"""
_RUSSIAN = """
    автор адрес арендатор артикул банк блюдо бренд бюджет вес вид владелец возраст вопрос время выдан год город группа
    дата действие день длина должность доставка ед единица заказ заказчик задача зарплата заявитель значение изм имя инн
    исполнитель кабинет категория класс клиент кличка код кол во количество комментарий комната компания контакт
    контакты кпп курс логин марка маршрут материал менеджер мероприятие место месяц модель название назначение
    наименование наличие начало номер объект объем объём огрн оклад окончание описание оплата организатор организация
    остаток ответ ответственный отдел отчество оценка параметр пароль паспорт период площадь подпись подразделение
    позиция показатель покупатель пол порода поставщик почта преподаватель примечание продукт проект производитель
    работа раздел размер регион результат рождения роль руководитель сайт скидка склад смена сотрудник срок ставка
    статус стоимость страна сумма счет счёт тариф тел телефон тема термин тип товар услуга участник фамилия филиал фио
    характеристика цвет цена часы ширина этаж
"""

LABELS = frozenset((_ENGLISH + _RUSSIAN).split())
