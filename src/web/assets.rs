//! The page's own files, which are built into the program. They hold no secrets, and need no token.

use crate::report::html;

pub struct Asset {
    pub path: &'static str,
    pub content_type: &'static str,
    pub bytes: &'static [u8],
}

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLES: &str = "text/css; charset=utf-8";

pub static ASSETS: &[Asset] = &[
    Asset { path: "/", content_type: "text/html; charset=utf-8", bytes: include_bytes!("assets/index.html") },
    Asset { path: "/report.css", content_type: STYLES, bytes: html::STYLE.as_bytes() },
    Asset { path: "/app.css", content_type: STYLES, bytes: include_bytes!("assets/app.css") },
    Asset { path: "/app.js", content_type: SCRIPT, bytes: include_bytes!("assets/app.js") },
    Asset { path: "/editor.js", content_type: SCRIPT, bytes: include_bytes!("assets/editor.js") },
    Asset {
        path: "/manifest.webmanifest",
        content_type: "application/manifest+json",
        bytes: include_bytes!("assets/manifest.webmanifest"),
    },
    Asset { path: "/icon-192.png", content_type: "image/png", bytes: include_bytes!("assets/icon-192.png") },
    Asset { path: "/icon-512.png", content_type: "image/png", bytes: include_bytes!("assets/icon-512.png") },
];

pub fn is_asset(path: &str) -> bool {
    ASSETS.iter().any(|asset| asset.path == path)
}
