# Not run: this file has been checked with `docker compose config`, but never started.
#
# Put KNOWQA_TOKEN, POSTGRES_PASSWORD (letters and digits) and KNOWQA_TELEGRAM_TOKEN in .env, then: docker compose up
# Any other KNOWQA_* setting in .env reaches every container.

x-database: &database postgresql+psycopg://knowqa:${POSTGRES_PASSWORD:?set it in .env}@postgres/knowqa
x-token: &token ${KNOWQA_TOKEN:?set it in .env}

x-knowqa: &knowqa
  build: .
  env_file: .env
  init: true
  restart: unless-stopped
  volumes: [home:/home/knowqa]
  depends_on:
    postgres: {condition: service_healthy}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: knowqa
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=knowqa]
      interval: 5s
      start_period: 1m

  engine:
    <<: *knowqa
    environment: {KNOWQA_URL: *database, KNOWQA_TOKEN: *token}
    ports: ["127.0.0.1:8000:8000"]
    stop_grace_period: 35s
    # On a host with a GPU and NVIDIA's container toolkit:
    # build: {context: ., args: {TORCH_INDEX: ""}}
    # gpus: all
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/ready')"]
      interval: 10s
      start_period: 15m

  worker:
    <<: *knowqa
    command: [worker]
    environment: {KNOWQA_URL: *database}

  bot:
    <<: *knowqa
    command: [telegram]
    environment: {KNOWQA_URL: "http://engine:8000", KNOWQA_TOKEN: *token, KNOWQA_TELEGRAM_DATABASE: *database}
    depends_on:
      engine: {condition: service_healthy}

volumes:
  postgres:
  home:
