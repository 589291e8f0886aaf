# shellcheck shell=bash
# What every script in contrib/ starts with.

set -euo pipefail

# shellcheck disable=SC2034
top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# Debian keeps the servers in sbin, which an ordinary user's PATH lacks.
PATH=$PATH:/usr/sbin:/sbin

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Prints the comment at the head of the running script.
usage() {
    sed -n '2,/^$/s/^# \?//p' "$0"
}

# Waits for every background job named, and fails if any did.
wait_for_jobs() {
    local job status=0
    for job; do
        wait "$job" || status=1
    done
    return $status
}

# in_parallel FUNCTION ITEM...: calls FUNCTION on each ITEM at once.
in_parallel() {
    local function=$1 item jobs=()
    shift
    for item; do
        "$function" "$item" &
        jobs+=($!)
    done
    wait_for_jobs "${jobs[@]}"
}
