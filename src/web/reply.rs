//! Responses. All are made here, so that none lacks the security headers.

use std::io;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::HeaderValue;

pub type Reply = hyper::Response<BoxBody<Bytes, io::Error>>;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub fn streamed(content_type: &'static str, body: BoxBody<Bytes, io::Error>) -> Reply {
    let mut reply = Reply::new(body);
    let headers = [
        ("content-type", content_type),
        ("content-security-policy", POLICY),
        ("x-content-type-options", "nosniff"),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "same-origin"),
        ("cache-control", "no-store"),
    ];
    for (name, value) in headers {
        reply.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    reply
}

pub fn whole(content_type: &'static str, body: impl Into<Bytes>) -> Reply {
    streamed(content_type, Full::new(body.into()).map_err(|never| match never {}).boxed())
}

pub fn json(status: StatusCode, document: &impl serde::Serialize) -> Reply {
    let mut reply = whole("application/json", crate::report::json::pretty(document));
    *reply.status_mut() = status;
    reply
}

#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn into_reply(self) -> Reply {
        let mut reply = json(self.status, &serde_json::json!({ "error": self.message }));
        if self.status == StatusCode::UNAUTHORIZED {
            reply.headers_mut().insert("www-authenticate", HeaderValue::from_static("Bearer"));
        }
        reply
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        let is_full = matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded);
        let status =
            if is_full { StatusCode::INSUFFICIENT_STORAGE } else { StatusCode::INTERNAL_SERVER_ERROR };
        Self::new(status, format!("The folder cannot be used: {error}. Tell whoever runs the daemon."))
    }
}
