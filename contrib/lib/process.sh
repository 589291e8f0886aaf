# shellcheck shell=bash disable=SC2154
# The processes of a stack. Each part leads a process group, and is known by D/run/PART.pid and by
# its start time in D/run/PART.born, so a pid that another process has since taken is left alone.

readonly START_SECONDS=120 STOP_SECONDS=30
read -r boot_id </proc/sys/kernel/random/boot_id

# Sets process_born, and process_ended for one that only waits to be reaped.
inspect_process() {
    local stat fields
    { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
    read -ra fields <<<"${stat##*) }"
    process_born="$boot_id ${fields[19]}"
    process_ended=false
    # A killed server keeps its files locked until its last thread has gone.
    if [[ ${fields[0]} == Z && ${fields[17]} -le 1 ]]; then
        process_ended=true
    fi
}

process_is_alive() {
    inspect_process "$1" && ! $process_ended
}

# Sets part_pid, unless that number may now be a stranger's.
find_part() {
    local born
    { read -r part_pid <"$dir/run/$1.pid" && read -r born <"$dir/run/$1.born"; } 2>/dev/null ||
        return 1
    if inspect_process "$part_pid"; then
        [[ $process_born == "$born" ]]
    else
        [[ $born == "$boot_id "* ]]
    fi
}

is_running() {
    find_part "$1" && process_is_alive "$part_pid"
}

# within SECONDS COMMAND...: repeats COMMAND until it succeeds.
within() {
    local deadline=$((SECONDS + $1)) tries=0
    shift
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        if ((tries++ < 10)); then sleep 0.02; else sleep 0.1; fi
    done
}

fail_with_log() {
    echo "${0##*/}: $1 $2. The end of $dir/log/$1.log:" >&2
    tail -n 20 "$dir/log/$1.log" >&2
    exit 1
}

passes_or_has_died() {
    local part=$1
    shift
    "$@" >/dev/null 2>&1 || { is_running "$part" && return 1; } || fail_with_log "$part" "has ended"
}

# await PART COMMAND...: waits until COMMAND succeeds, and gives up at once if PART dies.
await() {
    within $START_SECONDS passes_or_has_died "$@" || fail_with_log "$1" "is not ready in time"
}

# launch PART COMMAND...
launch() {
    local part=$1 pid
    shift
    # The children of a killed master may still hold its port.
    kill_remains "$part"
    # The shell starts background jobs with SIGINT ignored, and descriptor 9 is the stack's lock.
    env --default-signal=INT,QUIT setsid "$@" </dev/null >>"$dir/log/$part.log" 2>&1 9>&- &
    pid=$!
    disown "$pid"
    inspect_process "$pid" || fail_with_log "$part" "has ended"
    echo "$process_born" >"$dir/run/$part.born"
    echo "$pid" >"$dir/run/$part.pid"
}

group_has_ended() {
    local member
    for member in $(pgrep --pgroup "$1"); do
        has_ended "$member" || return 1
    done
}

kill_remains() {
    if find_part "$1" && kill -KILL -- "-$part_pid" 2>/dev/null; then
        within $STOP_SECONDS group_has_ended "$part_pid" || die "$1 cannot be killed"
    fi
    rm -f "$dir/run/$1.pid" "$dir/run/$1.born"
}

has_ended() {
    ! process_is_alive "$1"
}

stop_part() {
    if is_running "$1"; then
        local pid=$part_pid
        kill -TERM "$pid" 2>/dev/null || true
        kill -CONT -- "-$pid" 2>/dev/null || true
        within $STOP_SECONDS has_ended "$pid" || echo "${0##*/}: killing $1, which did not stop" >&2
    fi
    kill_remains "$1"
}
