# shellcheck shell=bash
# Read by Galera's state transfer script, through BASH_ENV. Under root its receiving daemon would
# become nobody, who cannot write to the stack's private directory.

rsync() {
    if [[ $1 == --daemon ]] && ((EUID == 0)); then
        exec rsync "$@" --dparam=uid=0 --dparam=gid=0
    fi
    command rsync "$@"
}
