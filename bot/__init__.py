"""The Telegram front end."""


def run() -> None:
    """Serves Telegram until SIGINT or SIGTERM. Settings come from the environment."""
    from bot.app import main

    main()
