#!/usr/bin/env bash
# Makes the manual's pictures. It follows each how-to on the demo, in the real window under a window manager.
#
#   pictures.sh PROGRAM FOLDER [light|dark]
#
# The demo plays the same story after each start, so the names below exist. It needs an otherwise idle machine, since
# it waits for fixed times. Look at the pictures before you commit them.
set -euo pipefail

program=$(realpath "$1")
folder=$(realpath "$2")
theme=${3:-light}

scratch=$(mktemp -d)
export HOME=$scratch XDG_RUNTIME_DIR=$scratch QT_QPA_PLATFORM=xcb TZ=UTC LC_ALL=C.UTF-8
unset XDG_CONFIG_HOME XDG_DATA_HOME KUBECONFIG DBUS_SESSION_BUS_ADDRESS WAYLAND_DISPLAY
# shellcheck disable=SC2046
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -r "$scratch"' EXIT

press() {
    xdotool key --delay 300 "$@"
    sleep 1
}

# Opens the first hit of Ctrl+L.
search() {
    press ctrl+l
    xdotool type "$1"
    sleep 2
    press Return
    sleep 2
}

# With few colours, the pictures stay small enough to be built into the program.
save() {
    convert "$scratch/$1.png" -strip +dither -colors 255 "PNG8:$folder/$1.png"
}

# shoot NAME [HEIGHT]
shoot() {
    import -screen -window root -crop "1280x${2:-800}+0+0" +repage "$scratch/$1.png"
    save "$1"
}

mkfifo "$scratch/display"
Xvfb -displayfd 3 -screen 0 1280x800x24 3>"$scratch/display" 2>/dev/null &
DISPLAY=:$(head -n 1 "$scratch/display")
export DISPLAY
openbox >/dev/null 2>&1 &
"$program" --demo --theme "$theme" &
window=$!
sleep 30
press F11
xdotool mousemove 60 780
sleep 2

shoot overview

search protein-fold-1229
sleep 3
shoot job-waits 545

search asr-conformer-1018
sleep 3
shoot job-failed 545
press ctrl+e
sleep 3
shoot failures

search gke-prod-eu-a100-pool-7c1e9f3a-00
search "Drain this node"
sleep 3
shoot drain
search "Remove all"

search sandbox/big-sweep
sleep 3
shoot remedy 545

search sandbox
search "Change quota"
xdotool type 17
shoot quota
press Return
sleep 3
shoot quota-outcome

press ctrl+g
xdotool type 03:00
press Return ctrl+1
sleep 5
shoot past
press F5

search "Contexts…"
shoot contexts
press Escape ctrl+q
wait "$window"

"$program" export adoption --demo --all-contexts --theme "$theme" --size 1280x720 --file "$scratch/adoption.png"
save adoption

"$program" export digest --demo --all-contexts --since 7d --file "$scratch/week.pdf"
pdftoppm -png -singlefile -r 110 -H 760 "$scratch/week.pdf" "$scratch/digest"
save digest
