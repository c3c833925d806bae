#!/usr/bin/env bash
# Install peers where race.py looks for them: setup.sh [embree] [mitsuba] [ospray] [cycles]
set -euo pipefail
home=${RACE_HOME:-$HOME/.cache/spherule-race}
conda() { micromamba create -q -y -p "$home/$peer" -c conda-forge "$@" >/dev/null; }
pip() { "$home/$peer/bin/python" -m pip install -q --root-user-action ignore "$@"; }
debian() { dpkg -s "$@" >/dev/null 2>&1 || { apt-get update -qq && apt-get install -y -qq "$@" >/dev/null; }; }

for peer in "${@:-embree}"; do
  [[ -e $home/$peer/ready ]] && continue
  case $peer in
    embree) conda embree=4.4 python=3.12 numpy ;;
    ospray) conda ospray=3.2 python=3.12 numpy ;;
    mitsuba) debian libllvm19 && conda python=3.12 pip && pip 'mitsuba==3.9.*' numpy ;;
    cycles) debian libxrender1 libxi6 libxkbcommon0 libxfixes3 libsm6 libgl1 && conda python=3.13 pip && pip 'bpy==5.3.*' ;;
    *) echo "unknown peer: $peer" >&2 && exit 2 ;;
  esac
  touch "$home/$peer/ready"
done
