#!/bin/sh
# Names what to install when something that installs Parlour is missing. The argument is a Python.
python=$1

missing() {
    echo "Parlour needs $1. On Debian or Ubuntu: sudo apt-get install $2. On macOS: $3." >&2
    exit 1
}

[ -n "$python" ] && "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
    missing "Python 3.11 or later" "python3 python3-venv" "brew install python"
version=$("$python" -c 'import sysconfig; print(sysconfig.get_python_version())')
"$python" -c 'import ensurepip, venv' 2>/dev/null ||
    missing "Python's venv module" "python$version-venv" "brew install python"
