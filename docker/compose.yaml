# A shared server. Copy env.example to .env, fill it in, and run `docker compose up --detach --build` in this folder.
name: tahqiq

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-environment: &environment
  DATABASE_URL: postgresql://tahqiq:${POSTGRES_PASSWORD:?Set it in .env}@database/tahqiq
  TAHQIQ_URL: https://${SITE_HOST:?Set it in .env}
  TAHQIQ_PORT: "8000"
  # A worker signs nothing.
  TAHQIQ_SECRET_KEY: ""

x-tahqiq: &tahqiq
  <<: *service
  # `migrate` builds it for all, so that no service is left on an older version.
  image: tahqiq:cpu
  pull_policy: never
  # Reaps the children of a worker that was killed, and passes signals on.
  init: true
  cap_drop: [ALL]
  env_file: .env
  environment: *environment
  networks: [back]
  depends_on:
    migrate:
      condition: service_completed_successfully

x-worker-check: &worker-check
  interval: 1m
  timeout: 30s
  start_period: 2m

services:
  database:
    <<: *service
    image: postgres:18
    environment:
      POSTGRES_USER: tahqiq
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
      # As in the private Postgres, so that a site sorts and searches the same after moving from one to the other.
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8
    command:
      - --shared_buffers=1GB
      - --work_mem=16MB
      - --max_wal_size=2GB
      - --max_connections=200
      - --random_page_cost=1.1
      - --jit=off
      - --default_toast_compression=lz4
    # Parallel queries need more than Docker's 64 MB.
    shm_size: 512mb
    stop_grace_period: 1m
    volumes:
      # Since version 18 the image keeps its data in a folder beneath this one, not in /var/lib/postgresql/data.
      - database:/var/lib/postgresql
    networks: [back]
    healthcheck:
      # Over TCP, because the server that runs during the first set-up answers on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tahqiq]
      interval: 5s
      start_period: 5m

  # Runs at each start. Its log has the link for the owner's account.
  migrate:
    <<: *tahqiq
    build: &build
      context: ..
      dockerfile: docker/Dockerfile
    command: [migrate]
    restart: "no"
    depends_on:
      database:
        condition: service_healthy

  web:
    <<: *tahqiq
    command: [web, --host=0.0.0.0]
    environment: &web-environment
      <<: *environment
      TAHQIQ_SECRET_KEY: ${TAHQIQ_SECRET_KEY:?Set it in .env}
      # Its port is not published, so whatever reaches it is one of these containers, at an address that Docker chose.
      TAHQIQ_PROXIES: 0.0.0.0/0,::/0
    networks: [front, back]
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
      interval: 15s
      start_period: 2m

  cpu-worker:
    <<: *tahqiq
    command: [worker, cpu]
    deploy:
      replicas: ${CPU_WORKERS:-2}
    healthcheck:
      <<: *worker-check
      test: [CMD, tahqiq, worker, --check, cpu]

  import-worker:
    <<: *tahqiq
    command: [worker, imports]
    deploy:
      replicas: ${IMPORT_WORKERS:-1}
    healthcheck:
      <<: *worker-check
      test: [CMD, tahqiq, worker, --check, imports]

  gpu-worker-on-cpu:
    <<: *tahqiq
    command: [worker, gpu]
    deploy:
      replicas: ${GPU_WORKERS_ON_CPU:-1}
    healthcheck: &gpu-check
      <<: *worker-check
      test: [CMD, tahqiq, worker, --check, gpu]

  gpu-worker:
    <<: *tahqiq
    profiles: [gpu]
    image: tahqiq:gpu
    build:
      <<: *build
      args:
        TORCH: ${TORCH_BUILD:-cu130}
    command: [worker, gpu]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }
    healthcheck: *gpu-check

  # For single commands, as in: docker compose run --rm tools password-reset ADDRESS
  tools:
    <<: *tahqiq
    profiles: [tools]
    restart: "no"
    environment: *web-environment
    volumes:
      - backups:/backups
    depends_on:
      database:
        condition: service_healthy

  proxy:
    <<: *service
    image: caddy:2
    environment:
      TAHQIQ_URL: https://${SITE_HOST:?Set it in .env}
      PROXY_TLS: ${PROXY_TLS:-}
    # IPv4 only: Docker would pass on all IPv6 visitors under one address, and they would share one limit on sign-ins.
    ports:
      - 0.0.0.0:80:80
      - 0.0.0.0:443:443
      - 0.0.0.0:443:443/udp
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./certificates:/certificates:ro
      - proxy:/data
    networks: [front]
    depends_on: [web]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 15s

networks:
  front:
  back:

volumes:
  database:
  backups:
  proxy:
