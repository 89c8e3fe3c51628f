//! Decides who may ask: it checks the host, the origin and the token.
//!
//! The daemon refuses to start if it could be reached from another machine without a token.

use std::net::{IpAddr, SocketAddr};

use anyhow::ensure;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode, utf8_percent_encode};
use subtle::ConstantTimeEq;

use super::reply::ApiError;
use crate::config::Settings;

/// What a request offers as the token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    Right,
    Wrong,
    Nothing,
}

pub struct Guard {
    address: SocketAddr,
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
        ensure!(
            settings.token.iter().all(|token| token.trim() == token && !token.contains(char::is_control)),
            "no client could send this token; remove its control characters, and the spaces at its ends"
        );
        Ok(Self { address, token: settings.token.clone(), allowed_hosts })
    }

    /// Refuses requests that another site could make a browser send. That includes unknown host names,
    /// since a site can point its own name at this address (DNS rebinding).
    pub fn check_origin(&self, request: &Request) -> Result<(), ApiError> {
        let headers = request.headers();
        let host = header(headers, "host").unwrap_or("").to_lowercase();
        let name = without_port(&host);
        let is_own_address = name
            .parse::<IpAddr>()
            .is_ok_and(|address| address == self.address.ip() || self.address.ip().is_unspecified());
        if !(is_local(name) || is_own_address || self.allowed_hosts.iter().any(|allowed| allowed == name)) {
            return Err(ApiError::new(
                StatusCode::FORBIDDEN,
                "This host name is not expected. Add it to allowed_hosts.",
            ));
        }
        let site = header(headers, "sec-fetch-site");
        let is_other = |origin: &str| {
            let origin = origin.to_lowercase();
            let Some((authority, usual_port)) = [("http://", 80), ("https://", 443)]
                .into_iter()
                .find_map(|(scheme, port)| Some((origin.strip_prefix(scheme)?, port)))
            else {
                return true;
            };
            // A proxy may spell the usual port, or be reached by a port that it does not know of.
            let is_vouched_for = site == Some("same-origin") && without_port(authority) == name;
            !(host == authority || host == format!("{authority}:{usual_port}") || is_vouched_for)
        };
        // A link from elsewhere may open the page itself.
        let is_from_elsewhere =
            matches!(site, Some("cross-site" | "same-site")) && request.uri().path() != "/";
        if header(headers, "origin").is_some_and(is_other) || is_from_elsewhere {
            return Err(ApiError::new(StatusCode::FORBIDDEN, "Requests from another origin are refused."));
        }
        Ok(())
    }

    pub fn offer_in(&self, headers: &HeaderMap) -> Offer {
        let Some(token) = &self.token else { return Offer::Right };
        let bearer = header(headers, "authorization")
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let start = format!("{}=", self.cookie_name(headers));
        // HTTP/2 and HTTP/3 may send each cookie in a header of its own.
        let mut cookies =
            headers.get_all("cookie").iter().flat_map(|value| value.as_bytes().split(|&byte| byte == b';'));
        // Only one is looked at, or a request could hold a thousand guesses.
        let cookie = cookies.find_map(|cookie| cookie.trim_ascii().strip_prefix(start.as_bytes()));
        let offered = bearer
            .map(|(_, offered)| offered.trim().as_bytes().to_vec())
            .or_else(|| Some(percent_decode(cookie?).collect()));
        match offered {
            None => Offer::Nothing,
            Some(offered) if bool::from(offered.ct_eq(token.as_bytes())) => Offer::Right,
            Some(_) => Offer::Wrong,
        }
    }

    /// The cookie that a client with the right token gets. Scripts cannot read it, and download links can use it.
    pub fn cookie(&self, headers: &HeaderMap) -> String {
        let is_secure = header(headers, "origin").is_some_and(|origin| origin.starts_with("https:"));
        let secure = if is_secure { "; Secure" } else { "" };
        let value = utf8_percent_encode(self.token.as_deref().unwrap_or(""), NON_ALPHANUMERIC);
        let name = self.cookie_name(headers);
        format!("{name}={value}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Strict{secure}")
    }

    /// The cookie that signs a browser out.
    pub fn expired_cookie(&self, headers: &HeaderMap) -> String {
        format!("{}=; Path=/; Max-Age=0; HttpOnly; SameSite=Strict", self.cookie_name(headers))
    }

    /// A browser shares its cookies among the ports of a host, so each daemon needs a name of its own.
    fn cookie_name(&self, headers: &HeaderMap) -> String {
        let daemon = format!("{} {}", self.address, header(headers, "host").unwrap_or(""));
        format!("sudokud_token_{:08x}", xxhash_rust::xxh3::xxh3_64(daemon.as_bytes()) as u32)
    }
}
