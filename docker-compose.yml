# The passwords come from .env and have no defaults. See docs/deploying.md.
name: redraft

x-environment: &environment
  REDRAFT_DATABASE_URL: postgresql://redraft:${POSTGRES_PASSWORD:?put it in .env}@postgres/redraft
  REDRAFT_BROKER_URL: redis://:${REDIS_PASSWORD:?put it in .env}@redis/0
  # env_file would pass these on, and so to the programs that read uploaded documents.
  POSTGRES_PASSWORD: ""
  REDIS_PASSWORD: ""

x-checks: &checks
  interval: 10s
  timeout: 5s
  start_period: 60s

x-redraft: &redraft
  environment: *environment
  # Any other REDRAFT_* settings.
  env_file:
    - path: .env
      required: false
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  networks: [backend]
  restart: unless-stopped
  init: true
  stop_grace_period: 60s
  read_only: true
  tmpfs: ["/tmp:size=64m"]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  # A worker opens this port once its model is loaded and the ledger has answered.
  healthcheck:
    <<: *checks
    test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 50051), 3)"]

services:
  gateway:
    <<: *redraft
    build: { context: ., dockerfile: services/gateway/Dockerfile }
    networks: [backend, frontend]
    # In memory. Requests that wait take up to seven times REDRAFT_MAX_BODY_BYTES.
    tmpfs: ["/tmp:size=${GATEWAY_TMP_SIZE:-2g}"]
    ulimits: { nofile: 16384 }
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:8000:8000
      - ${PUBLISH_ON:-127.0.0.1}:50051:50051
    healthcheck:
      <<: *checks
      test:
        - CMD
        - python
        - -c
        - |
          import os, ssl, urllib.request as web
          scheme = "https" if os.environ.get("REDRAFT_TLS_CERT") else "http"
          web.urlopen(f"{scheme}://127.0.0.1:8000/readyz", context=ssl._create_unverified_context())

  aligner:
    <<: *redraft
    build: { context: ., dockerfile: services/aligner/Dockerfile }

  labeler:
    <<: *redraft
    build: { context: ., dockerfile: services/labeler/Dockerfile }

  classifier:
    <<: *redraft
    build: { context: ., dockerfile: services/classifier/Dockerfile }

  postgres:
    image: postgres:17
    user: postgres
    # Its errors may otherwise quote a row, and so an essay.
    command: [postgres, -c, log_error_verbosity=terse, -c, max_connections=300]
    environment:
      POSTGRES_USER: redraft
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes: [ledger:/var/lib/postgresql/data]
    networks: [backend]
    restart: unless-stopped
    healthcheck:
      <<: *checks
      test: [CMD, pg_isready, --host=127.0.0.1, --username=redraft]

  # It holds nothing that the ledger lacks, so it saves nothing.
  redis:
    image: redis:7
    user: redis
    command: [sh, -c, 'exec redis-server --save "" --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put it in .env}
    networks: [backend]
    restart: unless-stopped
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

networks:
  # No way out: only the gateway reaches anything beyond this file.
  backend: { internal: true }
  frontend: {}

volumes:
  ledger: {}
