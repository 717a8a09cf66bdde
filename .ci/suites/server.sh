#!/usr/bin/env bash
# Kills the server under load, on SQLite and on a PostgreSQL of its own, and follows the Dockerfile's steps.
set -euo pipefail
cd "$(dirname "$0")/../.."

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }
# PostgreSQL refuses to run as root.
as_owner() { if ((EUID == 0)); then (cd / && runuser -u postgres -- "$@"); else "$@"; fi; }

if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes postgresql >/dev/null
fi
bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)

cluster=$(as_owner mktemp -d /tmp/docsbot-postgresql.XXXXXX)
trap 'as_owner "$bin/pg_ctl" -D "$cluster/data" -m immediate stop >/dev/null || true; rm -rf "$cluster"' EXIT
port=$(.venv/bin/python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
password=$(.venv/bin/python -c 'import secrets; print(secrets.token_hex())')
as_owner tee "$cluster/password" <<<"$password" >/dev/null
as_owner env LC_ALL=C "$bin/initdb" -D "$cluster/data" -U docsbot -E UTF8 -A scram-sha-256 \
    --pwfile "$cluster/password" --no-sync >/dev/null
as_owner "$bin/pg_ctl" -D "$cluster/data" -l "$cluster/log" -o "-h 127.0.0.1 -p $port -k $cluster" -w start >/dev/null

export DOCSBOT_TEST_POSTGRESQL=postgresql://docsbot:$password@127.0.0.1:$port
# GitCode's recorded deliveries belong to their authors, so they are used only where a copy lies beside the project.
export DOCSBOT_TEST_GITCODE_SAMPLES=${DOCSBOT_TEST_GITCODE_SAMPLES:-../shared/reference/gitcode-samples}
.venv/bin/pytest -q -m slow tests/server tests/e2e/test_serve_crashes.py "$@"
# Fails if memory still grows between 2,000 and 8,000 deliveries.
.venv/bin/python -m benchmarks.memory
