# "docker compose up" prints the address to open. After an update, add --build. See docs/deploying.md.
name: crib
services:
  crib:
    # With no "image" or "pull_policy", Compose builds only when it has no image, and never pulls.
    build:
      context: .
      tags: [crib]
    # With CRIB_WORK naming a folder, crib starts as root only to become that folder's owner.
    user: "${CRIB_WORK:+root}"
    command:
      - crib
      - lab
      - --
      - --ip=0.0.0.0
      - --port=${CRIB_PORT:-8888}
      - --no-browser
      - --ServerApp.custom_display_url=http://127.0.0.1:${CRIB_PORT:-8888}
    ports:
      - "127.0.0.1:${CRIB_PORT:-8888}:${CRIB_PORT:-8888}"
    volumes:
      - "${CRIB_WORK:-work}:/work"
    security_opt:
      - no-new-privileges:true
volumes:
  work:
