# Start it with `make compose-up`, which generates the passwords. There are no default ones.
# The options of `parlour compose up` go into a second file, PARLOUR_HOME/compose.json.
# Nothing is mounted from this machine, so neither a umask nor SELinux can hide a file.

name: parlour

x-limits: &limits
  ulimits:
    nofile: {soft: 16384, hard: 16384}
    nproc: 16384  # or Podman asks for more than some machines allow
  logging:
    driver: json-file
    options: {max-size: 32m}

x-service: &service
  <<: *limits
  image: ${COMPOSE_PROJECT_NAME:-parlour}-tables
  pull_policy: never
  init: true
  restart: unless-stopped
  depends_on:
    rabbitmq: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: ["CMD-SHELL", "test $$(($$(date +%s) - $$(stat -c %Y /tmp/healthy))) -lt 5"]
    interval: 5s
    start_period: 120s

x-broker: &broker
  PARLOUR_BROKER_URL: amqp://parlour.hall:${PARLOUR_BROKER_PASSWORD:?use make compose-up}@rabbitmq:5672/%2F
  PARLOUR_HEALTH_FILE: /tmp/healthy
  PARLOUR_METRICS_ADDRESS: 0.0.0.0:9090

x-store: &store
  <<: *broker
  PARLOUR_REDIS_URL: redis://:${PARLOUR_REDIS_PASSWORD:?use make compose-up}@redis:6379/0

x-database: &database
  <<: *store
  PARLOUR_DATABASE_URL: postgresql://parlour:${PARLOUR_REDIS_PASSWORD:?use make compose-up}@postgres:5432/postgres

services:
  rabbitmq:
    <<: *limits
    image: rabbitmq:4.2-management
    hostname: rabbitmq
    user: rabbitmq
    restart: unless-stopped
    # Redis holds the accounts, so the broker's own data can go whenever its password is new.
    command:
      - sh
      - -ec
      - |
        umask 077
        cd /var/lib/rabbitmq
        digest=$$(echo "$$RABBITMQ_DEFAULT_PASS" | sha256sum)
        [ "$$digest" = "$$(cat password.sha256 2>/dev/null)" ] || rm -rf mnesia
        echo "$$digest" > password.sha256
        echo "$$PARLOUR_TLS_PEM" > /tmp/tls.pem
        printf '%s\n' "$$PARLOUR_SETTINGS" "$$PARLOUR_TLS_SETTINGS" > /etc/rabbitmq/conf.d/50-parlour.conf
        exec docker-entrypoint.sh rabbitmq-server
    environment:
      PARLOUR_SETTINGS: |
        max_message_size = 16777216
        heartbeat = 60
        channel_max = 500
        management_agent.disable_metrics_collector = true
        log.console = true
        log.console.level = warning
        log.console.use_colors = off
        log.file = false
      RABBITMQ_DEFAULT_USER: parlour.hall
      RABBITMQ_DEFAULT_PASS: ${PARLOUR_BROKER_PASSWORD:?use make compose-up}
      RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: +sbwt none +sbwtdcpu none +sbwtdio none
    ports:
      - 127.0.0.1:${PARLOUR_PORT:-5672}:5672
    volumes:
      - rabbitmq:/var/lib/rabbitmq
    healthcheck:
      # Erlang's own tools cost seconds of CPU, and race the server for its cookie.
      test: ["CMD", "bash", "-c", ": < /dev/tcp/127.0.0.1/5672"]
      interval: 5s
      start_period: 120s

  redis:
    <<: *limits
    image: redis:8
    user: redis
    restart: unless-stopped
    # Without its manifest Redis would start empty, and later mix the old data with the new.
    command:
      - sh
      - -ec
      - |
        umask 077
        if [ ! -s appendonlydir/appendonly.aof.manifest ] && [ -n "$$(find appendonlydir -name '*.incr.aof' -size +0 2>/dev/null)" ]; then
          echo "Redis has data, but its manifest is lost."
          exit 1
        fi
        echo "$$PARLOUR_TLS_PEM" > /tmp/tls.pem
        printf '%s\n' "$$PARLOUR_SETTINGS" "requirepass $$REDISCLI_AUTH" > /tmp/redis.conf
        exec redis-server /tmp/redis.conf $$PARLOUR_TLS_SETTINGS
    environment:
      PARLOUR_SETTINGS: |
        appendonly yes
        appendfsync always
        save ""
        maxmemory-policy noeviction
      REDISCLI_AUTH: ${PARLOUR_REDIS_PASSWORD:?use make compose-up}
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 600s  # it answers only once it has loaded all its data

  postgres:
    <<: *limits
    image: postgres:17-bookworm
    user: postgres
    restart: unless-stopped
    stop_signal: SIGINT
    # The password is set at every start, so that a new PARLOUR_HOME works with an old volume.
    command:
      - sh
      - -ec
      - |
        umask 077
        if [ ! -e "$$PGDATA" ]; then
          rm -rf "$$PGDATA.new"
          initdb --username parlour --auth reject --encoding UTF8 --no-locale "$$PGDATA.new"
          echo "host all all all scram-sha-256" > "$$PGDATA.new/pg_hba.conf"
          mv "$$PGDATA.new" "$$PGDATA"
        fi
        echo "ALTER ROLE parlour PASSWORD '$$PGPASSWORD'" | postgres --single postgres > /dev/null
        exec postgres -c listen_addresses='*' -c unix_socket_directories=
    environment:
      PGDATA: /var/lib/postgresql/data/hall
      PGPASSWORD: ${PARLOUR_REDIS_PASSWORD:?use make compose-up}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "parlour", "-d", "postgres"]
      interval: 5s
      start_period: 120s

  tables:
    <<: *service
    depends_on:
      postgres: {condition: service_healthy}
      rabbitmq: {condition: service_healthy}
      redis: {condition: service_healthy}
    build:
      context: .
      dockerfile: deploy/Dockerfile
    command: [parlour, serve, tables]
    volumes:
      - home:/var/lib/parlour
    environment:
      <<: *database
      PARLOUR_ADMIN_URL: http://parlour.hall:${PARLOUR_BROKER_PASSWORD:?use make compose-up}@rabbitmq:15672
      PARLOUR_OPERATOR_PASSWORD: ${PARLOUR_OPERATOR_PASSWORD:?use make compose-up}
      PARLOUR_KEEP_DAYS: ${PARLOUR_KEEP_DAYS:-}
      PARLOUR_VISITOR_PASSWORD: ${PARLOUR_VISITOR_PASSWORD:?use make compose-up}

  bots:
    <<: *service
    command: [parlour, serve, bots]
    environment: *broker

  dominoes:
    <<: *service
    command: [parlour, serve, dominoes]
    environment: *store

  tarot:
    <<: *service
    command: [parlour, serve, tarot]
    environment: *store

  carcassonne:
    <<: *service
    command: [parlour, serve, carcassonne]
    environment: *store

  holdem:
    <<: *service
    command: [parlour, serve, holdem]
    environment: *store

  poker:
    <<: *service
    command: [parlour, serve, poker]
    environment: *store

  arena:
    <<: *service
    command: [parlour, serve, arena]
    volumes:
      - home:/var/lib/parlour  # for a hall whose database is a file there
    environment: *database

  runner:
    <<: *service
    command: [parlour, serve, runner]
    volumes:
      - home:/var/lib/parlour
    environment: *database
    # bubblewrap makes namespaces and mounts a /proc of its own, which the default profiles forbid.
    # The container stays unprivileged, and has no capability at all.
    cap_drop: [ALL]
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

  web:
    <<: *service
    command: [parlour, serve, web]
    environment:
      <<: *broker
      PARLOUR_BROKER_URL: amqp://parlour.visitor:${PARLOUR_VISITOR_PASSWORD:?use make compose-up}@rabbitmq:5672/%2F
      PARLOUR_WEB_ADDRESS: 0.0.0.0:8080
      PARLOUR_WEB_PROXIES: ${PARLOUR_WEB_PROXIES:-}
      PARLOUR_TLS_CERT: ""
      PARLOUR_TLS_KEY: ""
    ports:
      - ${PARLOUR_WEB_LISTEN:-127.0.0.1}:${PARLOUR_WEB_PORT:-8080}:8080

volumes:
  home:
  postgres:
  rabbitmq:
  redis:
