# shellcheck shell=bash disable=SC2154
# A replicated shard: three Galera nodes on loopback, named SHARD-0 to SHARD-2.

galera_nodes() {
    echo "$1-0" "$1-1" "$1-2"
}

assign_galera_ports() {
    local node use
    for node in $(galera_nodes "$1"); do
        for use in group ist sst; do
            assign_port "port.$node.$use"
        done
    done
}

prepare_galera_node() {
    local node=$1 shard=${1%-*} peer peers=
    local group=127.0.0.1:${state[port.$node.group]} ist=127.0.0.1:${state[port.$node.ist]}
    local options="gmcast.listen_addr=tcp://$group;ist.recv_addr=$ist;ist.recv_bind=$ist"
    # Saving its view on a busy disk would keep a node silent until the others gave it up. Without
    # that file it also joins the cluster as it is now, and waits for no members that it last saw.
    options+=";pc.recovery=false"
    for peer in $(galera_nodes "$shard"); do
        peers+=${peers:+,}127.0.0.1:${state[port.$peer.group]}
    done
    make_data_directory "$node"
    {
        print_mysqld_config "$node"
        adapt galera.cnf brevis-shard0 "brevis-$shard" 192.0.2.1,192.0.2.2,192.0.2.3 "$peers" \
            192.0.2.1 "$group" 'options = "' "options = \"$options;gcache.size=32M;"
        echo "wsrep_node_name = $node"
        echo "wsrep_sst_receive_address = 127.0.0.1:${state[port.$node.sst]}"
    } >"$dir/etc/$node.cnf"
    recover_position "$node" >"$dir/tmp/$node/position"
}

# Prints UUID:NUMBER, the last write that a stopped node holds. After a crash only InnoDB knows it.
recover_position() {
    local saved=$dir/data/$1/grastate.dat log=$dir/tmp/$1/recovery.log position
    if [[ ! -f $saved ]]; then
        echo 00000000-0000-0000-0000-000000000000:-1
        return
    fi
    position=$(awk '/^uuid:/ { uuid = $2 } /^seqno:/ { print uuid ":" $2 }' "$saved")
    if [[ $position == *:-1 || -z $position ]]; then
        "${state[mysqld]}" --defaults-file="$dir/etc/$1.cnf" --wsrep-recover >"$log" 2>&1 || true
        position=$(sed -n 's/.*Recovered position: \([^,]*\).*/\1/p' "$log")
    fi
    [[ -n $position ]] || die "cannot recover the position of $1: see $log"
    echo "$position"
}

# galera_status_is NODE VARIABLE VALUE
galera_status_is() {
    [[ $(sql "$1" "SET wsrep_sync_wait = 0; SHOW STATUS LIKE '$2'" 2>/dev/null) == *$'\t'"$3" ]]
}

# launch_galera_node NODE [OPTION]...
launch_galera_node() {
    BASH_ENV=$top/contrib/lib/galera-rsync.sh \
        launch_mysqld "$@" --wsrep-start-position="$(<"$dir/tmp/$1/position")"
}

await_galera_node() {
    await "$1" galera_status_is "$1" wsrep_local_state_comment Synced
}

# Starts a cluster in which no node runs, from the node that has the most.
bootstrap_galera() {
    local nodes node first best=-2 position
    read -ra nodes <<<"$(galera_nodes "$1")"
    in_parallel prepare_galera_node "${nodes[@]}"
    for node in "${nodes[@]}"; do
        position=$(<"$dir/tmp/$node/position")
        if ((${position##*:} > best)); then
            first=$node best=${position##*:}
        fi
    done
    if [[ -f $dir/data/$first/grastate.dat ]]; then
        sed -i 's/^safe_to_bootstrap:.*/safe_to_bootstrap: 1/' "$dir/data/$first/grastate.dat"
    fi
    launch_galera_node "$first" --wsrep-new-cluster
    await_galera_node "$first"
    create_account "$first"
    # One at a time: a node that arrives while another is being sent the data can split the group,
    # and the donor then keeps its lock on writes for good.
    for node in "${nodes[@]}"; do
        [[ $node != "$first" ]] || continue
        launch_galera_node "$node"
        await_galera_node "$node"
    done
    in_parallel await_galera_node "${nodes[@]}"
}

# A node whose peers have both died has lost its quorum, but has every acknowledged write.
revive_lone_node() {
    await "$1" galera_status_is "$1" wsrep_cluster_size 1
    galera_status_is "$1" wsrep_cluster_status Primary ||
        sql "$1" "SET wsrep_sync_wait = 0; SET GLOBAL wsrep_provider_options = 'pc.bootstrap=yes'"
}

join_galera() {
    ! is_running "$1" || return 0
    prepare_galera_node "$1"
    launch_galera_node "$1"
    await_galera_node "$1"
}

# start_galera SHARD NODE...: starts those nodes, or all three if none is running.
start_galera() {
    local shard=$1 node running=() wanted=()
    shift
    for node in $(galera_nodes "$shard"); do
        if is_running "$node"; then
            running+=("$node")
        elif [[ " $* " == *" $node "* ]]; then
            wanted+=("$node")
        fi
    done
    if ((${#running[@]} == 0)); then
        bootstrap_galera "$shard"
    elif ((${#wanted[@]})); then
        ((${#running[@]} > 1)) || revive_lone_node "${running[0]}"
        for node in "${wanted[@]}"; do
            join_galera "$node"
        done
    fi
}
