#!/bin/bash
# A hook that posts a failed job or nightly run to a chat's webhook. It needs jq and curl.
#
#   on_failure = ["/usr/share/sudokud/chat-alert.sh", "https://chat.example.org/hooks/KEY"]
#
# It posts {"text": "..."}, as Slack and Mattermost take it. Put --discord or --teams first for those chats.
# In Teams, make the webhook with the Workflows app, and let anyone trigger it.
# The other arguments go to curl. To keep the address out of the settings, use "--config", FILE in its place.
set -euo pipefail

chat=plain
case ${1-} in
  --discord | --teams) chat=${1#--} && shift ;;
esac

# Users choose the names. So no chat may take them for a mention, a link or other markup.
jq --arg chat "$chat" '
  def in_code_block: "```\n\(gsub("`"; "\u0027"))\n```";
  def escaped: gsub("&"; "&amp;") | gsub("<"; "&lt;") | gsub(">"; "&gt;");
  # A text run is the one element of a card that has no Markdown.
  def paragraph: {type: "RichTextBlock", inlines: [{type: "TextRun", text: .}]};

  "A Sudoku check failed:" as $title |
  (.reason // (.problems | map(select(.severity == "error")) + . | .[0].message) // "") as $problem |
  # Discord refuses a message of over 2,000 characters.
  [env.JOB_INPUT[:300], $problem[:600]] as $lines |
  if $chat == "discord" then
    {content: "\($title)\n\($lines | join("\n") | in_code_block)", allowed_mentions: {parse: []}}
  elif $chat == "teams" then
    {type: "message", attachments: [{
      contentType: "application/vnd.microsoft.card.adaptive",
      content: {type: "AdaptiveCard", version: "1.2", body: [$title, $lines[] | paragraph]}
    }]}
  else
    {text: "\($title)\n\($lines | join("\n") | escaped | in_code_block)"}
  end' "$JOB_REPORT" |
  curl --silent --show-error --fail --retry 3 --output /dev/null \
    --header 'Content-Type: application/json' --data-binary @- "$@"
