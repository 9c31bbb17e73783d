# From this folder:
#   docker compose run --rm tickler login https://cloud.example.org
#   docker compose run --rm tickler doctor
#   docker compose up -d
name: tickler

services:
  tickler:
    build: ..
    # A restart does not repeat a refused password: the volume remembers it.
    restart: unless-stopped
    environment:
      TICKLER_TIMEZONE: Europe/Berlin
      # TICKLER_USERS: alice,bob
      # In place of `login`:
      # NEXTCLOUD_URL: https://cloud.example.org
      # NEXTCLOUD_USER: tickler
      # NEXTCLOUD_APP_PASSWORD: ${NEXTCLOUD_APP_PASSWORD}
      # For instant answers, with Nextcloud on the same Docker network:
      # TICKLER_WEBHOOK_SECRET: ${TICKLER_WEBHOOK_SECRET}
      # TICKLER_WEBHOOK_LISTEN: ":8081"
      # TICKLER_WEBHOOK_URL: http://tickler:8081
    volumes:
      - data:/data
    # For /healthz, /readyz and /metrics:
    # ports: ["127.0.0.1:8080:8080"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
