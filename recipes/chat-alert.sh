#!/bin/bash
# A hook that posts a failed job to a chat's incoming webhook, as {"text": "..."}. It needs jq and curl.
#
#   on_failure = ["/usr/share/sudokud/chat-alert.sh", "https://chat.example.org/hooks/KEY"]
#
# Its arguments go to curl. To keep the address out of the settings, use "--config", FILE in its place.
set -euo pipefail

# Users choose the names. So they go in a code block, and cannot mention a channel or make a link.
jq 'def quoted: gsub("`"; "\u0027") | gsub("&"; "&amp;") | gsub("<"; "&lt;") | gsub(">"; "&gt;");
    (.problems | map(select(.severity == "error")) + . | .[0].message // "") as $problem |
    {text: "A Sudoku file failed:\n```\n\(.input | quoted)\n\($problem | quoted)\n```"}' "$JOB_REPORT" |
  curl --silent --show-error --fail --retry 3 --output /dev/null \
    --header 'Content-Type: application/json' --data-binary @- "$@"
