# shellcheck shell=bash disable=SC2034
# What ./dev needs, and how it gets it.

build_packages=(
    g++ cmake ninja-build ccache pkg-config
    qt6-base-dev qt6-charts-dev libqt6opengl6-dev libgl-dev qt6-qpa-plugins qtkeychain-qt6-dev
    qt6-svg-dev qt6-websockets-dev libqt6sql6-sqlite prometheus-cpp-dev libzstd-dev
    libprotozero-dev libsimdjson-dev libyaml-cpp-dev libssl-dev libexpected-dev libcpp-httplib-dev zlib1g-dev libbrotli-dev
    # Loaded at run time.
    libsecret-1-0 ca-certificates fonts-inter fonts-dejavu-core
)
test_packages=(python3 dbus-daemon dbus-bin gnome-keyring libsecret-tools tzdata openssl iproute2 tinyproxy-bin microsocks)
lint_packages=(clang-format-19 clang-tidy-19 clang-19 python3 python3-flake8 python3-mypy shellcheck)
package_packages=(dpkg-dev file lintian desktop-file-utils appstream)
picture_packages=(xvfb openbox xdotool imagemagick poppler-utils)

kubernetes_version=1.34.3
cluster_tools=${XDG_CACHE_HOME:-$HOME/.cache}/batchscope/kubernetes-$kubernetes_version

as_root() {
    if [[ $EUID == 0 ]]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "This needs root, and there is no sudo: $*" >&2
        return 1
    fi
}

install_packages() {
    # Elsewhere than on Debian, CMake names what is missing.
    command -v dpkg-query >/dev/null || return 0
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    echo "Installing ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Whatever stays missing is reported by tests/cluster/isolated.
install_cluster_tools() {
    if [[ ! -x $cluster_tools/bin/kube-apiserver ]]; then
        command -v micromamba >/dev/null || return 0
        micromamba create -y -q -p "$cluster_tools" --override-channels -c conda-forge \
            "kubernetes-server=$kubernetes_version" "kubernetes-client=$kubernetes_version" || return 0
    fi
    unpack_programs etcd-server etcd
    unpack_programs prometheus prometheus promtool
    unpack_programs victoria-metrics victoria-metrics
}

# unpack_programs PACKAGE PROGRAM...: unpacked rather than installed, since the package starts a service.
unpack_programs() {
    if PATH=$cluster_tools/bin:$PATH command -v "$2" >/dev/null || ! command -v apt-get >/dev/null; then
        return 0
    fi
    local scratch program
    scratch=$(mktemp -d)
    (cd "$scratch" && { apt-get download -qq "$1" 2>/dev/null ||
        { as_root apt-get update -qq && apt-get download -qq "$1"; }; })
    dpkg-deb -x "$scratch"/*.deb "$scratch"
    for program in "${@:2}"; do
        mv "$scratch/usr/bin/$program" "$cluster_tools/bin/"
    done
    rm -r "$scratch"
}
