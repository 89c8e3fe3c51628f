#!/bin/bash
# Runs as root inside a throw-away systemd that has the package's files.
set -euo pipefail
trap 'echo "failed at line $LINENO"; journalctl --no-pager -n 40' ERR

until_true() {
  for _ in $(seq 300); do "$@" && return; sleep 0.1; done
  return 1
}
as_member() { setpriv --reuid 4000 --regid 4000 --groups "$(getent group sudokud | cut -d: -f3)" "$@"; }
pid() { systemctl show --value -p MainPID sudokud; }
has() { grep -qs "$1" "$2"; }
logged() { [ -n "$(journalctl --quiet -u sudokud "$@")" ]; }

systemd-sysusers
systemd-tmpfiles --create sudokud.conf
cd /srv/sudokud
puzzle='1--4\n-4-2\n-1--\n4--1\n'

for unit in sudokud sudokud-nightly; do
  systemd-analyze security --threshold=5 --no-pager $unit.service | tail -n 1
done
test -s /usr/share/man/man1/sudokud.1.gz -a -s /usr/share/bash-completion/completions/sudokud

# A short watchdog, so that the test need not wait for the real one.
mkdir /etc/systemd/system/sudokud.service.d
printf '[Service]\nWatchdogSec=2\nRestartSec=0\nTimeoutAbortSec=1\n' >/etc/systemd/system/sudokud.service.d/test.conf
systemctl daemon-reload
systemctl start sudokud

as_member sh -c "mkdir inbox/mine && umask 007 && chmod 2770 inbox/mine && printf '$puzzle' >inbox/mine/p.txt"
until_true test -e outbox/mine/p.txt.report.json
as_member grep -q SUCCESS outbox/mine/p.txt.solution.txt
as_member rm outbox/mine/p.txt.report.json
until_true test -e outbox/mine/p.txt.report.json
as_member sudokud status | grep 'is running'
until_true logged INPUT=mine/p.txt STATUS=ok PRIORITY=6
until_true sh -c 'systemctl show -p StatusText sudokud | grep -q "1 done"'

# Poppler must work in the sandbox.
as_member cp /usr/share/sudokud/book.pdf inbox/
until_true test -e outbox/book.pdf.report.json
has '4 with one solution' outbox/book.pdf.solution.txt

first=$(pid)
printf 'after = "archive"\narchive_after = 0\n' >>/etc/sudokud/sudokud.toml
systemctl reload sudokud
until_true test -e archive/mine/p.txt
sleep 3
test "$(pid)" = "$first"

kill -STOP "$first"
restarted() { [ "$(pid)" != "$first" ] && systemctl is-active --quiet sudokud; }
until_true restarted
as_member sh -c "echo 11 >inbox/bad.txt"
until_true logged INPUT=bad.txt PRIORITY=4

# The alert of the manual, with its drop-in, against a chat server that only records what it gets.
cat >/tmp/chat <<'SERVER'
printf 'HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n'
cat >>/tmp/posted
SERVER
systemd-socket-activate --listen 127.0.0.1:8099 --inetd --accept sh /tmp/chat &
echo 'on_failure = ["/usr/share/sudokud/chat-alert.sh", "http://127.0.0.1:8099/hook"]' >>/etc/sudokud/sudokud.toml
sed -n '/^### An alert/,/^## /p' /usr/share/doc/sudokud/docs/daemon.md | sed -n '/^\[Service\]/,/^```/p' | grep -v '```' \
  >/etc/systemd/system/sudokud.service.d/alert.conf
systemctl daemon-reload
systemctl restart sudokud
as_member sh -c "echo 11 >'inbox/<!channel>.txt'"
until_true has '&lt;!channel&gt;.txt' /tmp/posted
test "$(systemctl show --value -p MemoryMax sudokud)" -gt $((2 << 30))

# Syncthing makes its marker in the top folder, but no member may rename the daemon's folders.
as_member mkdir .stfolder
if as_member mv inbox mine; then false; fi

systemctl start sudokud-nightly.timer
systemctl start sudokud-nightly
as_member sh -c "printf '$puzzle' >collections/good.txt; cp /usr/share/sudokud/book.pdf collections/"
systemctl start sudokud-nightly
as_member grep -q '5 with one solution' reports/latest/report.txt
as_member sh -c "echo 11 >collections/bad.txt"
if systemctl start sudokud-nightly; then false; fi
has malformed reports/latest/report.txt

systemctl stop sudokud
test "$(systemctl show --value -p Result sudokud)" = success
if sudokud status; then false; fi
