# The API, two workers and a durable Redis. docs/containers.md says how to use this file.
name: talehost

x-container: &container
  image: talehost
  pull_policy: never # It is built here, and a registry's image of that name is a stranger's.
  user: "10001:10001"
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s # Longer than TALEHOST_DRAIN_SECONDS.
  logging:
    driver: json-file
    options: { max-size: 50m }

x-redis-url: &redis-url unix:///sockets/redis.sock

x-health: &health
  interval: 15s
  timeout: 10s
  start_period: 60s

services:
  api:
    <<: *container
    build: { context: ., dockerfile: Containerfile }
    command: [talehost, api]
    env_file: .env
    environment:
      TALEHOST_ADMIN_KEY: ${TALEHOST_ADMIN_KEY:?Put a long random key in .env}
      TALEHOST_REDIS_URL: *redis-url
      TALEHOST_ARCHIVE_URL: ${TALEHOST_ARCHIVE_URL:-/archive}
      # In .env these two name the host's side of the port.
      TALEHOST_HOST: 0.0.0.0
      TALEHOST_PORT: 8000
    ports: ["${TALEHOST_HOST:-127.0.0.1}:${TALEHOST_PORT:-8000}:8000"]
    volumes: ["sockets:/sockets", "archive:/archive", "backups:/backups"]
    tmpfs: ["/tmp:size=512m,mode=1777"]
    mem_limit: 4g
    healthcheck:
      <<: *health
      test:
        - CMD
        - python3
        - -c
        - import urllib.request as it; it.urlopen("http://127.0.0.1:8000/healthz")
    depends_on:
      redis: { condition: service_healthy }
      worker: { condition: service_started } # So that workers stop later, and finish its turns.

  worker:
    <<: *container
    command: [talehost, worker]
    scale: ${TALEHOST_WORKERS:-2}
    env_file: .env
    environment:
      TALEHOST_REDIS_URL: *redis-url
      # A worker is nearest to strangers' code, so it has no secret and no network.
      TALEHOST_ADMIN_KEY: ""
      TALEHOST_KEY: ""
      TALEHOST_MODEL_URL: ""
      TALEHOST_MODEL_KEY: ""
      TALEHOST_ARCHIVE_URL: ""
      TALEHOST_ARCHIVE_ACCESS_KEY: ""
      TALEHOST_ARCHIVE_SECRET_KEY: ""
    network_mode: none
    volumes: ["sockets:/sockets:ro"]
    mem_limit: 2g
    healthcheck:
      <<: *health
      test: [CMD, talehost, worker, --check]
      interval: 60s # Each check starts Python.
    depends_on:
      redis: { condition: service_healthy }

  redis:
    <<: *container
    # It has no port and no network, so it needs no password.
    command: >-
      redis-server --port 0 --unixsocket /sockets/redis.sock --unixsocketperm 700
      --dir /data --appendonly yes --appendfsync always --save ""
      --maxmemory ${REDIS_MAXMEMORY:-2gb} --maxmemory-policy noeviction
    network_mode: none
    volumes: ["sockets:/sockets", "redis:/data"]
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -e, -s, /sockets/redis.sock, ping]
      interval: 5s
      start_period: 10m # A large file takes long to load.

volumes:
  redis:
  archive:
  backups:
  sockets:
