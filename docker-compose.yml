# Start it with `make compose-up`, which generates the passwords. There are no default ones.

x-service: &service
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  depends_on:
    rabbitmq: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: ["CMD-SHELL", "test $$(($$(date +%s) - $$(stat -c %Y /tmp/healthy))) -lt 5"]
    interval: 5s
    start_period: 30s

x-broker: &broker
  PARLOUR_BROKER_URL: amqp://parlour.hall:${PARLOUR_BROKER_PASSWORD:?use make compose-up}@rabbitmq:5672/
  PARLOUR_HEALTH_FILE: /tmp/healthy
  PARLOUR_METRICS_ADDRESS: 0.0.0.0:9090

x-store: &store
  <<: *broker
  PARLOUR_REDIS_URL: redis://:${PARLOUR_REDIS_PASSWORD:?use make compose-up}@redis:6379/0

services:
  rabbitmq:
    image: rabbitmq:4.2-management
    hostname: rabbitmq
    user: rabbitmq
    restart: unless-stopped
    environment:
      RABBITMQ_DEFAULT_USER: parlour.hall
      RABBITMQ_DEFAULT_PASS: ${PARLOUR_BROKER_PASSWORD:?use make compose-up}
      RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: +sbwt none +sbwtdcpu none +sbwtdio none
    ports:
      - 127.0.0.1:${PARLOUR_PORT:-5672}:5672
    volumes:
      - rabbitmq:/var/lib/rabbitmq
      - ./deploy/parlour_ops/stack/rabbitmq.conf:/etc/rabbitmq/conf.d/50-parlour.conf:ro
    healthcheck:
      test: ["CMD", "rabbitmq-diagnostics", "-q", "check_port_connectivity"]
      interval: 10s
      start_period: 60s

  redis:
    image: redis:8
    user: redis
    restart: unless-stopped
    command:
      - redis-server
      - /etc/redis.conf
      - --requirepass
      - ${PARLOUR_REDIS_PASSWORD:?use make compose-up}
    environment:
      REDISCLI_AUTH: ${PARLOUR_REDIS_PASSWORD:?use make compose-up}
    volumes:
      - redis:/data
      - ./deploy/parlour_ops/stack/redis.conf:/etc/redis.conf:ro
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s

  tables:
    <<: *service
    command: [parlour, serve, tables]
    environment:
      <<: *store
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
    environment: *store

  web:
    <<: *service
    command: [parlour, serve, web]
    environment:
      <<: *broker
      PARLOUR_BROKER_URL: amqp://parlour.visitor:${PARLOUR_VISITOR_PASSWORD:?use make compose-up}@rabbitmq:5672/
      PARLOUR_WEB_ADDRESS: 0.0.0.0:8080
    ports:
      - 127.0.0.1:${PARLOUR_WEB_PORT:-8080}:8080

volumes:
  rabbitmq:
  redis:
