//! The page's own files, which are built into the program. They hold no secrets, and need no token.

use crate::report::html;

pub struct Asset {
    pub path: &'static str,
    pub content_type: &'static str,
    pub bytes: &'static [u8],
}

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLES: &str = "text/css; charset=utf-8";

macro_rules! asset {
    ($name:literal, $content_type:expr) => {
        Asset {
            path: concat!("/", $name),
            content_type: $content_type,
            bytes: include_bytes!(concat!("assets/", $name)),
        }
    };
}

pub static ASSETS: &[Asset] = &[
    Asset { path: "/", ..asset!("index.html", "text/html; charset=utf-8") },
    Asset { path: "/report.css", content_type: STYLES, bytes: html::STYLE.as_bytes() },
    asset!("app.css", STYLES),
    asset!("api.js", SCRIPT),
    asset!("app.js", SCRIPT),
    asset!("dom.js", SCRIPT),
    asset!("draft.js", SCRIPT),
    asset!("editor.js", SCRIPT),
    asset!("forms.js", SCRIPT),
    asset!("grid.js", SCRIPT),
    asset!("job.js", SCRIPT),
    asset!("list.js", SCRIPT),
    asset!("puzzle.js", SCRIPT),
    asset!("rules.js", SCRIPT),
    asset!("send.js", SCRIPT),
    asset!("unsent.js", SCRIPT),
    asset!("manifest.webmanifest", "application/manifest+json"),
    asset!("icon-192.png", "image/png"),
    asset!("icon-512.png", "image/png"),
];

pub fn is_asset(path: &str) -> bool {
    ASSETS.iter().any(|asset| asset.path == path)
}
