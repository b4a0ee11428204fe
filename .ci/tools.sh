# Sourced by the scripts beside it, which run from the checkout's root. Each function installs a tool unless it is there.
# shellcheck shell=bash

tools=${XDG_CACHE_HOME:-$HOME/.cache}/glasswing-ci
mkdir -p "$tools"

# A folder that is removed at the end, after the commands that `at_exit` was given.
scratch=$(mktemp -d)
exit_commands=()
at_exit() { exit_commands=("$1" "${exit_commands[@]}"); }
finish() {
    for command in "${exit_commands[@]}"; do eval "$command" || true; done
    rm -rf "$scratch"
}
trap finish EXIT

fail() {
    echo "$0: $*" >&2
    exit 1
}

from_debian() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "$@" >/dev/null
}

# install_once NAME FUNCTION ARGUMENT...: has FUNCTION fill a folder, and puts its programs first on the PATH.
install_once() {
    local prefix=$tools/$1 install=$2
    shift 2
    if [ "$(cat "$prefix/installed" 2>/dev/null)" != "$*" ]; then
        rm -rf "$prefix"
        "$install" "$prefix" "$@"
        echo "$*" >"$prefix/installed"
    fi
    PATH=$prefix/bin:$PATH
}

create_with_conda() { micromamba create -y -q -c conda-forge -p "$@"; }
create_with_pip() { python3 -m venv "$1" && "$1/bin/pip" install -q "${@:2}"; }

# from_conda NAME PACKAGE..., from_pypi NAME PACKAGE...
from_conda() { install_once "$1" create_with_conda "${@:2}"; }
from_pypi() { install_once "$1" create_with_pip "${@:2}"; }

use_python_tools() { from_pypi python-tools ruff==0.17.8 mypy==2.5.0 pytest==9.2.0; }

# A Rust with the libraries of other targets. It builds in a folder of its own, so that it outdates nothing of the host's.
use_cross_rust() {
    from_conda rust-1.96 {rust,rust-src,rust-std-{wasm32-unknown-unknown,x86_64-pc-windows-msvc,aarch64-apple-darwin}}=1.96.0
    export CARGO_TARGET_DIR=$PWD/target/cross CARGO_INCREMENTAL=0
}

# run_page PAGE: runs the `sh` blocks of a page of the docs, in one shell.
run_page() {
    # shellcheck disable=SC2016
    bash -euo pipefail -c "$(sed -n '/^```sh$/,/^```$/{/^```/d;p}' "$1")"
}

# page_code PAGE LANGUAGE: prints the page's blocks in that language.
page_code() { sed -n "/^\`\`\`$2\$/,/^\`\`\`\$/{/^\`\`\`/d;p}" "$1"; }

free_port() { python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }

# wait_for_port PORT: gives a server of ours two minutes to start.
wait_for_port() {
    for _ in {1..240}; do
        (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null && return
        sleep 0.5
    done
    return 1
}
