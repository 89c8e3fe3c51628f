//! Tells systemd how the daemon is doing.
//!
//! `sd_notify` words the messages, but cannot send them to an abstract socket, as containers often have.

use std::ffi::OsStr;
use std::io;
use std::os::unix::net::{SocketAddr, UnixDatagram};

use sd_notify::NotifyState;

pub fn tell_systemd(state: &NotifyState) {
    let Some(socket) = std::env::var_os("NOTIFY_SOCKET") else { return };
    if let Err(error) = send(&socket, &format!("{state}\n")) {
        tracing::debug!(%error, "cannot notify systemd");
    }
}

fn send(socket: &OsStr, message: &str) -> io::Result<usize> {
    let address = match socket.as_encoded_bytes() {
        #[cfg(target_os = "linux")]
        [b'@', name @ ..] => <SocketAddr as std::os::linux::net::SocketAddrExt>::from_abstract_name(name)?,
        _ => SocketAddr::from_pathname(socket)?,
    };
    UnixDatagram::unbound()?.send_to_addr(message.as_bytes(), &address)
}
