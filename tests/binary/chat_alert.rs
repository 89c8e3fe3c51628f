//! What `recipes/chat-alert.sh` posts to each kind of chat.

use serde_json::{Value, json};

use crate::support::*;

/// Runs a command with the recipe as its hook. A stand-in for curl keeps what it is given.
fn posted(command: &str, option: &[&str]) -> Value {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/recipes/chat-alert.sh");
    let hook = json!([&[script], option, &["http://127.0.0.1:9/hook"]].concat());
    let scratch = Scratch::with(&[
        ("inbox/@everyone `<b>`.txt", BROKEN),
        ("s.toml", &format!("on_failure = {hook}")),
        ("bin/curl", "#!/bin/sh\ncat >\"$0.body\"\n"),
    ]);
    scratch.shell("chmod +x bin/curl");
    let path = format!("{}:/usr/bin:/bin", scratch.path("bin").display());
    assert_eq!(scratch.run(&format!("PATH={path} {command} --config s.toml")).code, 1);
    serde_json::from_str(&scratch.read("bin/curl.body")).unwrap()
}

#[test]
#[ignore = "needs jq"]
fn each_chat_gets_its_own_form_and_a_name_stays_text() {
    let plain = posted("watch --once", &[]);
    assert!(plain["text"].as_str().unwrap().contains("```\n@everyone '&lt;b&gt;'.txt\n"), "{plain}");

    let discord = posted("watch --once", &["--discord"]);
    assert!(discord["content"].as_str().unwrap().contains("```\n@everyone '<b>'.txt\n"), "{discord}");
    assert_eq!(discord["allowed_mentions"], json!({"parse": []}));

    let teams = posted("watch --once", &["--teams"]);
    let name = &teams["attachments"][0]["content"]["body"][1]["inlines"][0];
    assert_eq!(*name, json!({"type": "TextRun", "text": "@everyone `<b>`.txt"}), "{teams}");
}

#[test]
#[ignore = "needs jq"]
fn a_nightly_alert_names_the_collections_and_the_reason() {
    let alert = posted("nightly --collections inbox --reports reports", &[]);
    assert!(alert["text"].as_str().unwrap().contains("```\ninbox\n1 puzzle: 1 invalid"), "{alert}");
}
