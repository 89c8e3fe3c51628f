//! The page's own files. They hold no secrets, and need no token.

use super::reply::{self, Reply};

const SCRIPT: &str = "text/javascript; charset=utf-8";

pub fn get(path: &str) -> Option<Reply> {
    let (content_type, bytes): (_, &'static [u8]) = match path {
        "/" => ("text/html; charset=utf-8", include_bytes!("assets/index.html")),
        "/report.css" => ("text/css; charset=utf-8", crate::report::html::STYLE.as_bytes()),
        "/app.css" => ("text/css; charset=utf-8", include_bytes!("assets/app.css")),
        "/app.js" => (SCRIPT, include_bytes!("assets/app.js")),
        "/editor.js" => (SCRIPT, include_bytes!("assets/editor.js")),
        "/manifest.webmanifest" => {
            ("application/manifest+json", include_bytes!("assets/manifest.webmanifest"))
        }
        "/icon-192.png" => ("image/png", include_bytes!("assets/icon-192.png")),
        "/icon-512.png" => ("image/png", include_bytes!("assets/icon-512.png")),
        _ => return None,
    };
    Some(reply::whole(content_type, bytes))
}
