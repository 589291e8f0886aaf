# shellcheck shell=bash disable=SC2154
# A stack's web server, which runs the file from conf/ with private paths, on loopback.

# Lays out D/share as `make install` lays out the data directory.
link_shared_files() {
    local chart=/usr/share/javascript/chart.js/chart.min.js
    rm -rf "$dir/share"
    mkdir -p "$dir/share/console"
    ln -s "$top/conf/lighttpd-errors.lua" "$dir/share/"
    ln -s "$chart" "$dir/share/console/chart.js"
    [[ ! -d $top/src/console ]] || cp -Rs "$top/src/console/." "$dir/share/console/"
}

write_nginx_config() {
    local kind
    adapt nginx.conf \
        /run/brevis/ "${state[sockets]}/" \
        "listen 80;" "listen 127.0.0.1:${state[port]} backlog=4096;" \
        "listen [::]:80;" "" \
        "#set_real_ip_from 192.0.2.0/24" "set_real_ip_from 127.0.0.1" \
        "#real_ip_header" real_ip_header \
        /var/log/nginx/brevis.log log/access.log \
        /var/www/html share \
        /usr/share/brevis/ share/ >"$dir/etc/nginx-site.conf"
    {
        ((EUID != 0)) || echo "user root;"
        echo "daemon off; pid tmp/nginx.pid; error_log stderr;"
        echo "worker_processes auto; worker_rlimit_nofile $(open_files_limit);"
        echo "events { worker_connections $(($(open_files_limit) / 2)); }"
        echo "http {"
        for kind in client_body fastcgi proxy scgi uwsgi; do
            echo "    ${kind}_temp_path tmp/nginx-$kind;"
        done
        echo "    access_log off;"
        echo "    include nginx-site.conf;"
        echo "}"
    } >"$dir/etc/nginx.conf"
}

write_lighttpd_config() {
    adapt lighttpd.conf \
        /run/brevis/ "${state[sockets]}/" \
        "server.port = 80" "server.port = ${state[port]}" \
        "\$SERVER[\"socket\"] == \"[::]:80\" { }" 'server.bind = "127.0.0.1"' \
        server.username "#server.username" \
        server.groupname "#server.groupname" \
        server.pid-file "#server.pid-file" \
        "max-fds = 16384" "max-fds = $(open_files_limit)" \
        '#"mod_extforward"' '"mod_extforward"' \
        "#extforward." extforward. \
        192.0.2.0/24 127.0.0.1 \
        /var/cache/lighttpd/uploads "$dir/tmp" \
        /var/log/lighttpd/brevis.log "$dir/log/access.log" \
        /var/www/html "$dir/share" \
        /usr/share/brevis "$dir/share" >"$dir/etc/lighttpd.conf"
}

open_files_limit() {
    local hard
    hard=$(ulimit -Hn)
    echo $((hard < 16384 ? hard : 16384))
}

port_is_taken() {
    ! port_is_free "${state[port]}"
}

start_web() {
    ! is_running web || return 0
    kill_remains web
    port_is_free "${state[port]}" || die "port ${state[port]} is in use: choose another with --port"
    link_shared_files
    case ${state[web]} in
    nginx)
        write_nginx_config
        launch web nginx -e stderr -p "$dir/" -c etc/nginx.conf
        ;;
    lighttpd)
        write_lighttpd_config
        launch web lighttpd -D -f "$dir/etc/lighttpd.conf"
        ;;
    esac
    await web port_is_taken
}
