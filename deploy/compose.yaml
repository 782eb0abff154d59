# One matchd node on Redis, at http://localhost:8080:
#   docker compose -f deploy/compose.yaml up --build
name: matchd

services:
  matchd:
    build: ..
    environment:
      MATCHD_REDIS: redis://redis:6379
    ports:
      # Loopback only. Drop the address to let other machines in.
      - 127.0.0.1:8080:8080
    volumes:
      # With Redis, this holds only the admin key's file.
      - matchd-data:/data
    depends_on:
      redis:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

  # It has no password, so it publishes no port.
  redis:
    image: redis:7.2-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes:
      - redis-data:/data
    healthcheck:
      # While Redis loads its file, it answers with an error and redis-cli still exits with 0.
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      start_period: 1m
    restart: unless-stopped

volumes:
  matchd-data:
  redis-data:
