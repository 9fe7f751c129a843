# Sourced by the other scripts. `use_venv FILE` makes .venv if need be, installs that
# requirements file at the locked versions unless that is done, and puts the environment on PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

fail() {
    echo "$*" >&2
    exit 1
}

find_python() {
    local name
    for name in ${PYTHON:-python3 python python3.14 python3.13 python3.12 python3.11}; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    fail "Python 3.11 or newer was not found. Install it, or set PYTHON to its path."
}

make_venv() {
    local python
    python=$(find_python) || exit 1
    echo "Making a virtual environment in $venv" >&2
    if ! "$python" -m venv --clear "$venv" >/dev/null; then
        fail "Could not make $venv. On Debian or Ubuntu, run: sudo apt install python3-venv"
    fi
    echo "$root" >"$venv/made-in"
}

use_venv() {
    local stamp=$venv/installed-$1 wanted
    # An environment breaks when its folder moves or its Python is removed.
    if [ -f "$venv/made-in" ]; then
        [ -x "$venv/bin/python" ] && [ "$(cat "$venv/made-in")" = "$root" ] || make_venv
    elif [ ! -x "$venv/bin/pip" ]; then
        make_venv
    fi
    wanted=$(cat "$root/constraints.txt" "$root/requirements.txt" "$root/$1" | cksum)
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing $1. This takes a minute or two, once." >&2
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            -r "$root/$1" -c "$root/constraints.txt" ||
            fail "The packages could not be installed. Check the network and run this again."
        echo "$wanted" >"$stamp"
    fi
    export PATH=$venv/bin:$PATH
}
