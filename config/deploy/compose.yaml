# The server behind Caddy, which gets its own TLS certificate. Ports 80 and 443 must be reachable.
#   DOMAIN=bench.example.org docker compose up --detach
# This file has not been tried with a container engine.
name: benchwarmer
services:
  server:
    build: {context: ../.., dockerfile: config/deploy/Dockerfile}
    environment:
      BENCHWARMER_BASE_URL: https://${DOMAIN:?set DOMAIN to the server's public name}
    volumes: ["data:/var/lib/benchwarmer"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 90s
    restart: unless-stopped
  proxy:
    image: caddy:2
    command: caddy reverse-proxy --from ${DOMAIN} --to server:3000
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    depends_on: [server]
    restart: unless-stopped
volumes:
  data:
  certificates:
