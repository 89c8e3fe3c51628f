//! Decides who may ask: it checks the host, the origin and the token.
//!
//! The daemon refuses to start if it could be reached from another machine without a token.

use std::net::{IpAddr, SocketAddr};

use anyhow::ensure;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use subtle::ConstantTimeEq;

use super::reply::ApiError;
use crate::config::Settings;

const COOKIE: &str = "sudokud_token=";

pub struct Guard {
    address: IpAddr,
    token: Option<String>,
    allowed_hosts: Vec<String>,
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| str::from_utf8(value.as_bytes()).unwrap_or("?"))
}

fn without_port(host: &str) -> &str {
    host.rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name)
        .trim_matches(['[', ']'])
}

fn is_local(name: &str) -> bool {
    name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

impl Guard {
    pub fn new(address: SocketAddr, settings: &Settings) -> anyhow::Result<Self> {
        let allowed_hosts: Vec<String> =
            settings.allowed_hosts.iter().map(|host| without_port(host).into()).collect();
        let is_private = address.ip().is_loopback() && allowed_hosts.iter().all(|host| is_local(host));
        ensure!(
            is_private || settings.token.is_some(),
            "listening beyond loopback, or allowing a host that is not local, needs a token; set `token` in the settings, or SUDOKUD_TOKEN"
        );
        Ok(Self { address: address.ip(), token: settings.token.clone(), allowed_hosts })
    }

    /// Refuses requests that another site could make a browser send. That includes unknown host names,
    /// since a site can point its own name at this address (DNS rebinding).
    pub fn check_origin(&self, request: &Request) -> Result<(), ApiError> {
        let headers = request.headers();
        let host = header(headers, "host").unwrap_or("").to_lowercase();
        let name = without_port(&host);
        let is_own_address = name
            .parse::<IpAddr>()
            .is_ok_and(|address| address == self.address || self.address.is_unspecified());
        if !(is_local(name) || is_own_address || self.allowed_hosts.iter().any(|allowed| allowed == name)) {
            return Err(ApiError::new(
                StatusCode::FORBIDDEN,
                "This host name is not expected. Add it to allowed_hosts.",
            ));
        }
        let is_other = |origin: &str| {
            ["http://", "https://"]
                .iter()
                .all(|scheme| origin.to_lowercase().strip_prefix(scheme) != Some(&host))
        };
        // A link from elsewhere may open the page itself.
        let is_from_elsewhere = matches!(header(headers, "sec-fetch-site"), Some("cross-site" | "same-site"))
            && request.uri().path() != "/";
        if header(headers, "origin").is_some_and(is_other) || is_from_elsewhere {
            return Err(ApiError::new(StatusCode::FORBIDDEN, "Requests from another origin are refused."));
        }
        Ok(())
    }

    pub fn check_token(&self, headers: &HeaderMap) -> Result<(), ApiError> {
        let Some(token) = &self.token else { return Ok(()) };
        let bearer = header(headers, "authorization")
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let cookie = header(headers, "cookie")
            .and_then(|cookies| cookies.split(';').find_map(|cookie| cookie.trim().strip_prefix(COOKIE)));
        let offered = bearer
            .map(|(_, token)| token.trim().as_bytes().to_vec())
            .or(cookie.map(|cookie| percent_decode_str(cookie).collect()));
        match offered.is_some_and(|offered| offered.ct_eq(token.as_bytes()).into()) {
            true => Ok(()),
            false => Err(ApiError::new(
                StatusCode::UNAUTHORIZED,
                "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`.",
            )),
        }
    }

    /// The cookie that a client with the right token gets. Scripts cannot read it, and download links can use it.
    pub fn cookie(&self, headers: &HeaderMap) -> String {
        let is_secure = header(headers, "origin").is_some_and(|origin| origin.starts_with("https:"));
        let secure = if is_secure { "; Secure" } else { "" };
        let value = utf8_percent_encode(self.token.as_deref().unwrap_or(""), NON_ALPHANUMERIC);
        format!("{COOKIE}{value}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Strict{secure}")
    }
}
