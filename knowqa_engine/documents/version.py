"""A stored document records the readers' version, and is read again if its bytes are added under a later one."""

READER_VERSION = 2  # raise it when a reader gives other passages for the same bytes
