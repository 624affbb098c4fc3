#!/bin/sh
# Launches a firework in the room `main`:
#   sh firework.sh http://127.0.0.1:8080
server=${1:-http://127.0.0.1:8080}

curl --silent --show-error --fail-with-body "${server%/}/api/rooms/main/commands" \
  --data '{"type": "firework", "at": [16, 12], "shell": "heart", "color": "hotpink"}'
