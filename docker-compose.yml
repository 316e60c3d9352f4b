# Affectbench behind HTTPS. docs/deployment.md says what goes into .env.

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # rotates

x-affectbench: &affectbench
  <<: *service
  build: .
  init: true
  stop_grace_period: 30s # a busy machine can take more than the usual 10
  cap_drop: [ALL]
  env_file: .env
  environment:
    AFFECTBENCH_URL: ${AFFECTBENCH_URL:?Set it in .env to the https address of this server}
    AFFECTBENCH_SECRET_KEY: ${AFFECTBENCH_SECRET_KEY:?Set it in .env to the output of openssl rand -hex 32}
    AFFECTBENCH_PROXY_SENDS_VIDEO: "true"
    DATABASE_URL: postgres://affectbench:${POSTGRES_PASSWORD:?Set it in .env}@postgres/affectbench
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379/0
  volumes:
    - data:/data
    - files:/data/files
    - backups:/backups
  networks: [front, back]
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

x-worker: &worker
  <<: *affectbench
  # After the web service, since containers that fill a new volume together can fail with "file exists".
  depends_on:
    web:
      condition: service_started

x-worker-check: &worker-check
  interval: 60s
  timeout: 30s
  start_period: 10m

services:
  proxy:
    <<: *service
    image: caddy:2
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE, DAC_OVERRIDE] # ports 80 and 443, and the videos, which only their owner may read
    ports: ["80:80", "443:443"]
    environment:
      AFFECTBENCH_URL: ${AFFECTBENCH_URL}
      AFFECTBENCH_WEB_HOST: web
      CADDY_BUFFERING: request_buffers 1MiB
      CADDY_TLS: ${CADDY_TLS:-}
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - files:/files:ro
      - certificates:/data
    networks: [front]
    depends_on:
      web:
        condition: service_healthy
    healthcheck:
      test: nc -z 127.0.0.1 443

  web:
    <<: *affectbench
    command: affectbench serve --host 0.0.0.0
    healthcheck:
      test: python -c "import urllib.request; urllib.request.urlopen('http://localhost:8000/healthz')"
      interval: 10s
      start_period: 10m # an upgrade migrates the database first

  default-worker:
    <<: *worker
    command: affectbench worker --queue default
    healthcheck:
      <<: *worker-check
      test: celery -A affectbench.celery inspect ping --timeout 10 --destination default@$$(hostname)

  reports-worker:
    <<: *worker
    command: affectbench worker --queue reports
    healthcheck:
      <<: *worker-check
      test: celery -A affectbench.celery inspect ping --timeout 10 --destination reports@$$(hostname)

  video-worker:
    <<: *worker
    command: affectbench worker --queue video
    healthcheck:
      <<: *worker-check
      test: celery -A affectbench.celery inspect ping --timeout 10 --destination video@$$(hostname)

  postgres:
    <<: *service
    image: postgres:17
    command: postgres --max_connections=300
    shm_size: 256m
    environment:
      POSTGRES_USER: affectbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    networks: [back]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username affectbench
      interval: 5s
      start_period: 60s

  # Holds nothing that must last: jobs are rows in PostgreSQL.
  redis:
    <<: *service
    image: redis:7-alpine
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    networks: [back]
    healthcheck:
      test: redis-cli ping | grep PONG

networks:
  front:
  back:
    internal: true

volumes:
  backups:
  certificates:
  data:
  database:
  files:
