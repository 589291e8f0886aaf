# shellcheck shell=bash disable=SC2154
# Brevis's own part of a stack: its settings, the admin, brevisd and the aggregator.

readonly ADMIN_EMAIL=admin@example.com

site_url() {
    echo "http://127.0.0.1:${state[port]}"
}

brevisctl() {
    "${state[bin]}/brevisctl" --config "$dir/etc/brevis.conf" "$@"
}

# Prints SECTION.KEY=VALUE lines.
print_stack_settings() {
    local shard server addresses
    echo "site.url=$(site_url)"
    echo "server.listen=${state[sockets]}/brevis.sock"
    echo "server.user=$(id -un)"
    echo "server.state_directory=$dir/data/brevis"
    echo "mysql.password=${state[mysql_password]}"
    for shard in $(shard_names); do
        addresses=
        for server in $(shard_servers "$shard"); do
            addresses+=${addresses:+, }${state[sockets]}/$server.sock
        done
        echo "shard $shard.hosts=$addresses"
    done
    echo "redis.password=${state[redis_password]}"
    if is_replicated; then
        addresses=
        for server in "${SENTINELS[@]}"; do
            addresses+=${addresses:+, }127.0.0.1:${state[port.$server]}
        done
        echo "redis.sentinels=$addresses"
        echo "redis.sentinel_password=${state[redis_password]}"
    else
        echo "redis.address=${state[sockets]}/redis.sock"
    fi
}

# Turns SECTION.KEY=VALUE lines into an INI file. The last value of a setting wins.
format_settings() {
    local line name section sections=() names=()
    local -A values=() seen=()
    while IFS= read -r line; do
        name=${line%%=*} section=${name%.*}
        [[ -v seen[$section] ]] || sections+=("$section")
        [[ -v values[$name] ]] || names+=("$name")
        seen[$section]=1 values[$name]=${line#*=}
    done
    echo "# Written by contrib/stack at each \`up\`. Change it with --set."
    for section in "${sections[@]}"; do
        printf '\n[%s]\n' "$section"
        for name in "${names[@]}"; do
            [[ ${name%.*} != "$section" ]] || echo "${name##*.} = ${values[$name]}"
        done
    done
}

# Writes the settings to brevis.conf.new and checks them. The arguments are new --set values.
propose_settings() {
    touch "$dir/settings"
    { cat "$dir/settings" && (($# == 0)) || printf '%s\n' "$@"; } >"$dir/settings.new"
    mkdir -p "$dir/data/brevis"
    { print_stack_settings && cat "$dir/settings.new"; } | format_settings >"$dir/etc/brevis.conf.new"
    "${state[bin]}/brevisd" --config "$dir/etc/brevis.conf.new" --check >/dev/null
}

accept_settings() {
    mv "$dir/settings.new" "$dir/settings"
    mv "$dir/etc/brevis.conf.new" "$dir/etc/brevis.conf"
}

create_admin() {
    [[ -z ${state[api_key]:-} ]] || return 0
    # An earlier `up` may have been interrupted here.
    [[ $(brevisctl user list) == *$ADMIN_EMAIL* ]] ||
        brevisctl user add admin --email $ADMIN_EMAIL --admin --rate unlimited >/dev/null
    brevisctl user passwd admin <<<"${state[admin_password]}" >/dev/null
    state[api_key]=$(brevisctl key create admin)
    save_state
}

write_env() {
    cat >"$dir/env" <<ENV
BREVIS_URL=$(site_url)
BREVIS_API_KEY=${state[api_key]}
BREVIS_CONFIG=$dir/etc/brevis.conf
BREVIS_BIN=${state[bin]}
BREVIS_ADMIN_EMAIL=$ADMIN_EMAIL
BREVIS_ADMIN_PASSWORD=${state[admin_password]}
ENV
}

start_brevisd() {
    ! is_running brevisd || return 0
    rm -f "${state[sockets]}/brevis.sock"
    launch brevisd "${state[bin]}/brevisd" --config "$dir/etc/brevis.conf"
    await brevisd test -S "${state[sockets]}/brevis.sock"
}

# Returns when every request will meet the new settings.
reload_brevisd() {
    local master child children
    find_part brevisd
    master=$part_pid
    children=$(ps -o pid= --ppid "$master" || true)
    kill -HUP "$master"
    for child in $children; do
        await brevisd has_ended "$child"
    done
}

start_aggregate() {
    ! is_running aggregate || return 0
    launch aggregate "${state[bin]}/brevis-aggregate" --config "$dir/etc/brevis.conf" --follow
}

site_is_ready() {
    curl --disable --silent --fail --noproxy '*' --max-time 5 "$(site_url)/api/ready"
}
